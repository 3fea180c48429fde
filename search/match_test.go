package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/store"
)

func TestDistance(t *testing.T) {
	for pair, want := range map[[2]string]int{
		{"love", "love"}: 0, {"love", "olve"}: 1, {"love", "glove"}: 1, {"love", "lov"}: 1, {"love", "live"}: 1,
		{"kitten", "sitting"}: 3, {"кино", "кнои"}: 2, {"ab", ""}: 2,
	} {
		a, b := []rune(pair[0]), []rune(pair[1])
		if there, back := distance(a, b), distance(b, a); there != want || back != want {
			t.Errorf("%q: %d and %d, want %d", pair, there, back, want)
		}
	}
}

func TestBestIsTheStartOfTheSortedList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		top, all := best[int]{limit: 1 + random.IntN(9), compare: func(a, b int) int { return a - b }}, random.Perm(random.IntN(60))
		for _, v := range all {
			top.offer(v)
		}
		if slices.Sort(all); !slices.Equal(top.sorted(), all[:min(top.limit, len(all))]) || top.truncated() != (len(all) > top.limit) {
			t.Fatalf("the best %d of %d are %v", top.limit, len(all), top.sorted())
		}
	}
}

// The tail is a plain scan with the matcher, so any difference is a track that Bleve's terms lose.
func TestTheDiskAnswersAsTheTailDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "b", "lo", "ve", "the", "É", "ж", "ı", "7", "東", "京", "봄", "ー", "ก", "ั", "/", ".", "'", "!", " ", " ", " "}
	phrase := func(most int) string {
		var s strings.Builder
		for range 1 + random.IntN(most) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		return s.String()
	}
	w := newWorld(t)
	var typed []string
	for range 300 {
		artist, name := phrase(6), phrase(8)
		w.play(artist+" - "+name, 1+random.IntN(3))
		slip := []rune(artist + " " + name)
		at := random.IntN(len(slip))
		typed = append(typed, phrase(4), name+" "+artist, string(slip[:at]), string(slices.Delete(slip, at, at+1)))
	}
	w.must(w.store.Flush())
	answers, found := map[string][]string{}, 0
	for _, text := range typed {
		answers[text] = w.tracks(text, 5)
		found += min(len(answers[text]), 1)
	}
	if tail := store.TrackNum(len(w.index.tail.tracks)); tail != w.store.LastTrack() || found < len(typed)/2 {
		t.Fatalf("%d tracks in the tail answered %d queries", tail, found)
	}
	w.write()
	for text, want := range answers {
		w.expect(text, w.tracks(text, 5), want...)
	}
}

func TestIsSlipAgreesWithDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	some := func() []rune {
		runes := make([]rune, random.IntN(6))
		for i := range runes {
			runes[i] = []rune("abжз東")[random.IntN(5)]
		}
		return runes
	}
	for range 20_000 {
		if a, b := some(), some(); isSlip(string(a), string(b)) != (distance(a, b) == 1) {
			t.Fatalf("%q and %q are %d apart", string(a), string(b), distance(a, b))
		}
	}
}

func TestASketchTurnsNoMatchAway(t *testing.T) {
	random, found := rand.New(rand.NewPCG(15, 16)), 0
	pieces := strings.Split("the |and |ft |lo|ve|sea|ж|東京|/|7| | | ", "|")
	some := func() (s string) {
		for range 2 + random.IntN(5) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 3000 {
		s := song{artist: some(), name: some()}
		text := subjectOf(s.title()).text
		open := text
		open.sketch = sketch{^bitSet(0), ^bitSet(0), ^bitSet(0), ^bitSet(0)}
		for _, typed := range []string{s.typed(), s.name, withTypo(random, s.typed()), withTypo(random, s.artist)} {
			for _, r := range interpret(typed).forSongs() {
				got, _ := r.match(&text)
				want, ok := r.match(&open)
				if got != want {
					t.Fatalf("%q in %q has rank %d, and %d without the sketch", typed, s, got, want)
				} else if ok {
					found++
				}
			}
		}
	}
	if found < 10_000 {
		t.Errorf("only %d matches were tried", found)
	}
}
