package search

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

func TestWhatIsTypedFindsWhatWasMeant(t *testing.T) {
	const (
		who, whoAreYou, guess = "The Who - My Generation", "The Who - Who Are You", "The Guess Who - American Woman"
		halo, acdc, rem, inxs = "Beyoncé - Halo", "AC/DC - Thunderstruck", "R.E.M. - Losing My Religion", "INXS - Mystify"
		kino, tarkan, bts     = "Кино - Группа крови", "Tarkan - Şımarık", "방탄소년단 - 봄날"
		utada, chou, chk      = "宇多田ヒカル - First Love", "周杰倫 - 七里香", "!!! - Myth Takes"
		queen, help, blink    = "Queen - Bohemian Rhapsody", "Beatles - Help!", "blink-182 - What's My Age Again?"
	)
	songs := []string{guess, who, whoAreYou, halo, acdc, rem, inxs, kino, tarkan, bts, utada, chou, chk, queen, help, blink}
	cases := map[string][]string{
		"The Who": {who, whoAreYou, guess}, "generation who the": {who}, "who gen": {who}, "who generat": {who}, "q": {queen},
		"gen who": nil, "BEYONCE": {halo}, "halo beyoncé": {halo}, "whats my age": {blink}, "blink182": {blink}, "blink 183": nil,
		"acdc": {acdc}, "ac dc": {acdc}, "AC/DC thunder": {acdc}, "acdc thun": {acdc}, "rem losing": {rem}, "in xs myst": {inxs},
		"группа кино": {kino}, "КРОВ": {kino}, "група крови": {kino}, "simarik": {tarkan}, "ŞIMARIK": {tarkan},
		"소년": {bts}, "봄": {bts}, "ヒカル": {utada}, "多田 love": {utada}, "宇多田ヒカルfirst": {utada}, "七里香": {chou}, "香里": nil,
		"!!!": {chk}, "help by the beatles": {help}, "bohemianrhapsody": {queen},
		"bohemain rhapsody": {queen}, "qeen rapsodie": nil, "queen rapsody": {queen}, "thundrstruk": {acdc}, "thr who gen": {who},
		"+halo -beyonce": {halo}, `"halo`: {halo}, "halo^2": nil, "w:halo": nil, "halo OR queen": nil, "*": nil, "/.*/": nil,
		"\x00": nil, "\xff\xfe": nil, strings.Repeat("ab ", 500): nil, strings.Repeat("x", 5000): nil,
	}
	everywhere(t, songs, cases)
}

func TestTheExactSongIsFirstHoweverRare(t *testing.T) {
	w := newWorld(t)
	for i := range 300 {
		w.play(fmt.Sprintf("Love - You and Number %d", i), 2)
	}
	w.play("Love - You", 1)
	w.play("Vole - Uoy", 9) // the same letters
	w.play("Somebody - I Love Your Smile", 5)
	w.play("Nobody - Love You", 1)
	w.write()
	w.play("Newcomer - You Love Me", 3)
	w.must(w.store.Flush())
	w.expect("ranks", w.tracks("love you", 4), "Love - You", "Nobody - Love You", "Somebody - I Love Your Smile", "Newcomer - You Love Me")
}

func TestAPrefixOfVeryManyWordsMissesNone(t *testing.T) {
	w := newWorld(t)
	w.playNumbered("A - Words%d", 2*maxExpansion)
	for i := range 50 {
		w.play(fmt.Sprintf("B - Wordy %d", i), 3)
	}
	w.play("A - Wordszzz", 2)
	w.write()
	w.expect("first", w.tracks("words", 2), "A - Wordszzz", "A - Words0")
	if n := len(w.tracks("words", 5000)); n != 2*maxExpansion+1 {
		t.Errorf("found %d", n)
	}
}

func TestTracksOfAnOptedOutStationAreNotFound(t *testing.T) {
	w := newWorld(t)
	w.play("Secret - Written", 5)
	w.record(w.add(store.Details{ID: "other"})[0], titleOf("Open - Secret"), time.Now().Add(-time.Hour))
	w.write()
	w.play("Secret - Tail", 4)
	w.must(w.store.Flush())
	w.expect("before", w.tracks("secret", 1), "Secret - Written")
	key := w.optOut(w.radio)
	w.expect("opted out", w.tracks("secret", 1), "Open - Secret")
	_, err := w.store.RemoveExclusions(key)
	w.must(err)
	w.expect("back", w.tracks("secret", 5), "Secret - Written", "Secret - Tail", "Open - Secret")
}

func TestOnlyASearchForTracksOpensTheFiles(t *testing.T) {
	w := newWorld(t)
	w.playNumbered("A - Song %d", maxTail+1)
	w.onAir(OnAirQuery{Text: "song"})
	w.stations(StationQuery{Text: "archive"})
	if _, err := os.Stat(w.index.dir); !os.IsNotExist(err) {
		t.Fatalf("the index was made: %v", err)
	}
	w.expect("without Run", w.tracks("song 4096", 5), "A - Song 4096")
	if n := len(w.index.tail.tracks); n != 0 {
		t.Errorf("%d tracks are scanned in memory", n)
	}
	w.must(w.index.Close())
	if _, err := w.index.Tracks("song", 1); err == nil {
		t.Error("a closed index answered")
	}
}

func TestRunFollowsTheStoreAndKeepsItsCursor(t *testing.T) {
	w := newWorld(t)
	w.playNumbered("A - Song %d", 100)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- w.index.Run(ctx) }()
	w.await("Run to write", func() bool { d := w.index.disk.Load(); return d != nil && d.cursor().track == 100 })
	stop()
	w.must(<-done)
	w.reopen()
	w.expect("reopened", w.tracks("song 99", 5), "A - Song 99")
	if cursor := w.index.disk.Load().cursor().track; cursor != 100 || w.rebuilds() != 0 {
		t.Errorf("cursor %d after %d rebuilds", cursor, w.rebuilds())
	}
}

func TestNoTrackFallsBetweenTheTailAndTheDisk(t *testing.T) {
	w := newWorld(t)
	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() {
			for ctx.Err() == nil {
				want := int(w.store.LastTrack())
				if got, err := w.index.Tracks("song", 1000); err != nil || len(got) < want {
					t.Errorf("found %d of %d: %v", len(got), want, err)
				}
			}
		})
	}
	for i := range 20 {
		w.playNumbered(fmt.Sprint("A", i, " - Song %d"), 5)
		w.write()
	}
	stop()
	wg.Wait()
	if got := w.tracks("song", 1000); len(got) != 100 || len(slices.Compact(got)) != 100 || w.rebuilds() != 0 {
		t.Errorf("found %d after %d rebuilds", len(got), w.rebuilds())
	}
}

func (w *world) await(what string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatal("gave up waiting for", what)
		}
	}
}
