package search

import (
	"fmt"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

// everywhere asks on air, in the tail and on disk. The songs are played ever less often.
func everywhere(t *testing.T, songs []string, cases map[string][]string) {
	t.Helper()
	w := newWorld(t)
	for i, song := range songs {
		w.play(song, len(songs)-i)
		w.record(w.add(store.Details{ID: fmt.Sprint(i)})[0], titleOf(song), time.Now())
	}
	w.must(w.store.Flush())
	for typed, want := range cases {
		w.expect("on air "+typed, w.onAir(OnAirQuery{Text: typed}), want...)
		w.expect("in the tail "+typed, w.tracks(typed, 10), want...)
	}
	w.write()
	for typed, want := range cases {
		w.expect("on disk "+typed, w.tracks(typed, 10), want...)
	}
}

func TestWordsThatATrackLacks(t *testing.T) {
	const (
		limit, hotel, boxer = "Eagles - Take It to the Limit", "Eagles - Hotel California", "Simon & Garfunkel - The Boxer"
		gaga, flash, party  = "Queen - Radio Ga Ga", "Queen - Flash", "Prince - 1999"
		umbrella, remix, so = "Rihanna feat. Jay-Z - Umbrella", "Rihanna - Umbrella (Tern Remix)", "P!nk - So What"
		rock, lovecats, cat = "Salt and Wren - Rock and Roll", "The Cure - The Lovecats", "Tern - Love"
	)
	everywhere(t, []string{hotel, limit, boxer, flash, gaga, party, remix, umbrella, so, rock, lovecats, cat}, map[string][]string{
		"the eagles": {hotel, limit}, "the eagles hot": {hotel}, "The Eagles - Hotel California": {hotel}, "the eagels hotel california": {hotel},
		"simon and garfunkel": {boxer}, "simon and gar": {boxer}, "simon garfunkel boxer": {boxer}, "salt & wren rock & roll": {rock},
		"eagles hotel california radio edit": {hotel}, "hotel california (2013 Remaster)": {hotel}, "hotel california remastered eagles": {hotel},
		"california remastered": {hotel}, "eagles hotel calfiornia radio edit": {hotel}, "queen radio ga ga radio edit": {gaga},
		"queen radio": {gaga}, "prince 1999 remastered": {party}, "eagles hotel california remix": nil,
		"rihanna umbrella": {umbrella, remix}, "rihanna ft jay z umbrella": {umbrella}, "rihanna umbrella featuring jay-z": {umbrella},
		"queen feat. Mira Voss flash": {flash}, "queen flash (feat. Mira Voss) [Radio Edit]": {flash}, "flash ft voss": {flash},
		"rihanna, jay-z umbrella (with Jay-Z)": {umbrella}, "rihanna featurign jay-z umbrella": {umbrella},
		"pink": {so}, "p!nk so what": {so}, "the love": {lovecats, cat},
	})
}

func TestATypoThatSpellsAnotherSongHidesNothing(t *testing.T) {
	const hell, hello, bells, five, six = "Wren - Hell", "Wren - Hello", "Wren - Hello Hells Bells", "Tern - Opus 5", "Tern - Opus 6"
	everywhere(t, []string{hello, bells, hell, five, six}, map[string][]string{
		"wren hello": {hello, bells, hell}, "wren hells": {bells, hello, hell}, "tern opus 5": {five},
		"wrenxhello": {hello}, "wre hello": {hello}, "w renhello": {hello, hell}, "wreh nello": {hello},
	})
}

func TestWhatIsOnAirComesBeforeWhatIsPopular(t *testing.T) {
	w := newWorld(t)
	w.play("A - Blue", 1)
	w.play("B - Blue Hit", 9)
	w.play("C - Blue Yesterday", 4)
	stations := w.add(store.Details{ID: "now"}, store.Details{ID: "stale"})
	w.write()
	w.expect("none on air", w.tracks("blue", 2), "A - Blue", "B - Blue Hit")
	w.record(stations[0], titleOf("D - Blue Rarity"), time.Now())
	w.record(stations[1], titleOf("C - Blue Yesterday"), time.Now().Add(-time.Hour))
	w.must(w.store.Flush())
	w.expect("in the tail", w.tracks("blue", 4), "A - Blue", "D - Blue Rarity", "B - Blue Hit", "C - Blue Yesterday")
	w.write()
	w.expect("on disk", w.tracks("blue", 2), "A - Blue", "D - Blue Rarity")
}

func TestARespellingIsFollowed(t *testing.T) {
	w := newWorld(t)
	w.putOnAir([]song{{artist: "Tern", name: "Harbour"}, {artist: "Tern", name: "Pier"}})
	for i, name := range []string{"Harbour", "Pier"} {
		guest := []string{"Voss", "Wren"}[i]
		w.expect("before", w.onAir(OnAirQuery{Text: guest}))
		w.expect("before", w.tracks(guest, 5))
		credit := "Tern feat. " + guest
		// The first is respelled in the tail, and the second on disk.
		w.must(w.store.PutMatches([]store.Match{
			{Track: store.TrackNum(i + 1), MBID: "89d8f933-7c31-47c6-8f80-4927e93e7896", Artist: credit, Name: name, Lead: "Tern"},
		}))
		w.expect("on air", w.onAir(OnAirQuery{Text: guest}), "Tern - "+name)
		for _, then := range []func(){w.reopen, w.write, w.reopen, w.write} {
			w.expect("by the guest", w.tracks(guest, 5), credit+" - "+name)
			w.expect("once", w.tracks(name, 5), credit+" - "+name)
			then()
		}
	}
	if w.rebuilds() != 0 || len(w.index.tail.tracks) != 0 {
		t.Errorf("%d rebuilds, %d in the tail", w.rebuilds(), len(w.index.tail.tracks))
	}
}

func TestRebuild(t *testing.T) {
	w := settled(t)
	old := w.index.disk.Load()
	w.play("Band - Song After", 1)
	w.must(w.store.Flush())
	w.must(w.index.Rebuild(t.Context()))
	if d := w.index.disk.Load(); d == old || d.cursor().track != damageTracks+1 {
		t.Errorf("the index is the old one, or ends at %v", d.cursor())
	}
	w.expectAll(damageTracks + 1)
}
