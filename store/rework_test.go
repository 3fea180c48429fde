package store

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func asWritten(_ *Station, raw string, _ bool) Title { return song(raw) }

func inBatches(size int, plays []PastPlay) iter.Seq2[[]PastPlay, error] {
	return func(yield func([]PastPlay, error) bool) {
		for batch := range slices.Chunk(slices.Clone(plays), size) {
			if !yield(batch, nil) {
				return
			}
		}
	}
}

func (f *fixture) importPast(plays ...PastPlay) int {
	f.t.Helper()
	added, err := f.Import(inBatches(1<<20, plays), asWritten)
	f.check(err)
	return added
}

func past(st *Station, first, last int, text string) PastPlay {
	return PastPlay{Station: st.Num, First: uint32(t0().Unix()) + uint32(first), Last: uint32(t0().Unix()) + uint32(last), Raw: text}
}

func (f *fixture) plays(text string) int {
	title := song(text)
	return f.SongPlays(title.ArtistKey, title.NameKey)
}

func TestImportWeavesPlaysIntoHistory(t *testing.T) {
	f := newFixture(t)
	a := f.add("a", "http://a.example/")
	f.hear(a, 1000, "A - Live")
	f.hear(a, 1100, "A - Live")
	f.hear(a, 2000, "A - Later")
	plays := []PastPlay{
		past(a, 3000, 3050, "A - Newest"), past(a, 10, 20, "A - Oldest"), past(a, 1500, 1500, "A - Between"), past(a, 1500, 1500, "A - Between"),
		past(a, 1500, 1500, "A - Same second"), past(a, 1030, 1090, "A - Live"),
	}
	expect(t, "added", f.importPast(plays...), 4)
	expect(t, "added again", f.importPast(plays...), 0)
	now, err := f.NowPlaying(a.Num)
	f.check(err)
	expect(t, "an imported play is stale", now[0].Stale(now[0].Last), true)
	f.hear(a, 4000, "A - Oldest")
	f.crash()
	expect(t, "history", f.history(a), "a A - Oldest 4000-4000, a A - Newest 3000-3050, a A - Later 2000-2000, "+
		"a A - Same second 1501-1501, a A - Between 1500-1500, a A - Live 1000-1100, a A - Oldest 10-20")
	expect(t, "plays", f.plays("A - Oldest"), 2)
}

// Whatever the order and the batches, what is exported is what was imported, and the counts agree.
func TestImportAndExportRoundTrip(t *testing.T) {
	for seed := range uint64(8) {
		random, f := rand.New(rand.NewPCG(seed, 1)), newFixture(t)
		var plays []PastPlay
		var want []string
		counts := map[string]int{}
		for _, id := range []string{"a", "b", "c"} {
			st := f.add(id, "http://"+id+".example/")
			for at := 0; at < 3*day; at += 1 + random.IntN(3*hour) {
				first, text := at, fmt.Sprint("A - ", random.IntN(9))
				at += random.IntN(600)
				plays, want = append(plays, past(st, first, at, text)), append(want, fmt.Sprintf("%s %s %d-%d", id, text, first, at))
				counts[text]++
			}
		}
		random.Shuffle(len(plays), func(i, j int) { plays[i], plays[j] = plays[j], plays[i] })
		added, err := f.Import(inBatches(10+random.IntN(40), plays), asWritten)
		f.check(err)
		f.crash()
		var got []string
		f.check(f.Export(f.Stations(), Window{}, func(plays []Play) error {
			for _, p := range plays {
				got = append(got, brief(p))
			}
			return nil
		}))
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) || added != len(want) {
			t.Fatalf("seed %d added %d:\n got %q\nwant %q", seed, added, got, want)
		}
		for text, n := range counts {
			expect(t, text, f.plays(text), n)
		}
	}
}

func TestCountsAreRightAfterACrashInAnImport(t *testing.T) {
	f := newFixture(t)
	a := f.add("a", "http://a.example/")
	f.hear(a, 100, "A - B")
	f.check(f.beginRework())
	_, err := f.importBatch([]PastPlay{past(a, 1, 1, "A - B")}, asWritten)
	f.check(err)
	f.hear(a, 200, "A - C")
	expect(t, "before the crash", f.plays("A - B"), 1)
	f.crash()
	expect(t, "after it", fmt.Sprint(f.plays("A - B"), f.plays("A - C")), "2 1")

	broken := errors.New("broken")
	_, err = f.Import(func(yield func([]PastPlay, error) bool) {
		_ = yield([]PastPlay{past(a, 9, 9, "A - C")}, nil) && yield(nil, broken)
	}, asWritten)
	expect(t, "the error", errors.Is(err, broken), true)
	expect(t, "after an error", f.plays("A - C"), 2)
}

func TestRereadChangesOneStationsMeaningOfASharedTitle(t *testing.T) {
	f := newFixture(t)
	plain, backwards := f.add("plain", "http://plain.example/"), f.add("backwards", "http://backwards.example/")
	for i, at := range []int{0, day, 2 * day} {
		f.hear(plain, at, "X - Y")
		f.hear(plain, at+1, "ident")
		f.hear(backwards, at, "Kiln - Oska")
		f.hear(backwards, at+1, "X - Y")
		if i < 2 {
			f.check(f.Seal(t0().Add(time.Duration(at+2*hour) * time.Second)))
		}
	}
	before := f.history(backwards)
	parse := func(st *Station, raw string, _ bool) Title {
		t := song(raw)
		if st.Num == backwards.Num {
			t.Artist, t.Name, t.ArtistKey, t.NameKey = t.Name, t.Artist, t.NameKey, t.ArtistKey
		}
		return t
	}
	for _, want := range []int{6, 0} {
		changed, err := f.Reread(t.Context(), nil, parse)
		f.check(err)
		expect(t, "changed", changed, want)
		counts := map[string]int{}
		for _, text := range []string{"X - Y", "Y - X", "Kiln - Oska", "Oska - Kiln"} {
			if track, found := f.track(text); found {
				counts[text] = track.Plays + len(f.all(Window{Limit: 2}, func(w Window) (Page, error) { return f.TrackPlays(track.Num, w) }))
			}
		}
		if !maps.Equal(counts, map[string]int{"X - Y": 6, "Y - X": 6, "Oska - Kiln": 6}) {
			t.Errorf("counted and listed plays are %v", counts)
		}
		now, err := f.NowPlaying(backwards.Num)
		f.check(err)
		fed, _, err := f.PlaysAfter(f.Seq()-1, 1)
		f.check(err)
		expect(t, "on air and in the feed", now[0].Track.Artist+fed[0].Track.Artist, "YY")
		f.EachStanding([]StationNum{backwards.Num}, func(_ StationNum, st *Standing) { expect(t, "in a scan", st.Track, now[0].Track.Num) })
		expect(t, "history", f.history(backwards), before)
		f.crash()
	}
	tracks, err := f.UnfilteredTracks(1, f.LastTrack())
	f.check(err)
	if slices.ContainsFunc(tracks, func(t *Track) bool { return strings.HasPrefix(t.Artist, "Kiln") }) {
		t.Error("the track that nothing plays any longer is still stored")
	}
}
