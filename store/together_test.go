package store

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func backwards(_ *Station, raw string, _ bool) Title {
	t := song(raw)
	t.Artist, t.Name, t.ArtistKey, t.NameKey = t.Name, t.Artist, t.NameKey, t.ArtistKey
	return t
}

func (f *fixture) exported(between func()) (plays []Play) {
	err := f.Export(f.Stations(), Window{}, func(some []Play) error {
		plays = append(plays, some...)
		between()
		return nil
	})
	if err != nil {
		f.t.Error(err)
	}
	return plays
}

func TestAnExportLosesNothingToARereadInItsMiddle(t *testing.T) {
	f := newFixture(t)
	a := f.add("a", "http://a.example/")
	for i, at := range []int{0, day, day + 1, day + 2} {
		f.hear(a, at, fmt.Sprint("A - ", i))
	}
	plays := f.exported(func() {
		_, err := f.Reread(t.Context(), nil, backwards)
		f.check(err)
	})
	expect(t, "plays", len(plays), 4)
}

func TestAPlayThatAnotherInstanceSawFirstIsKnown(t *testing.T) {
	f := newFixture(t)
	a := f.add("a", "http://a.example/")
	for at := 100; at < 700; at += 60 {
		f.hear(a, at, fmt.Sprint("A - ", (at-100)/180))
	}
	before := f.history(a)
	expect(t, "added", f.importPast(past(a, 70, 250, "A - 0"), past(a, 270, 390, "A - 1"), past(a, 470, 590, "A - 2")), 0)
	expect(t, "history", f.history(a), before)
}

func TestPurgeDeletesTitlesThatNeverBecameAPlay(t *testing.T) {
	f := newFixture(t)
	gone, kept := f.add("gone", "http://gone.example/"), f.add("kept", "http://kept.example/")
	f.hear(gone, 100, "A - Heard")
	expect(t, "added", f.importPast(past(gone, 100, 100, "Secret - Song"), past(kept, 100, 100, "A - Heard")), 1)
	_, err := f.Purge(f.exclude(ScopeHost, "gone.example"))
	f.check(err)
	var stored []string
	f.check(f.db.View(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte(titlesBucket)).ForEach(func(_, v []byte) error {
			title, err := decodeTitle(v)
			stored = append(stored, title.raw)
			return err
		})
	}))
	expect(t, "titles", strings.Join(stored, ", "), "A - Heard")
}

func TestEveryJobAtOnceKeepsPlaysAndCounts(t *testing.T) {
	const rounds = 6
	f, start := newFixture(t), time.Now().Add(-3*time.Hour)
	var stations []*Station
	for i := range 2 + rounds {
		stations = append(stations, f.add(fmt.Sprint("s", i), fmt.Sprintf("http://s%d.example/", i)))
	}
	var jobs, loops sync.WaitGroup
	var done atomic.Bool
	repeat := func(group *sync.WaitGroup, times int, step func(int) error) {
		group.Go(func() {
			for i := 0; i < times && !done.Load(); i++ {
				if err := step(i); err != nil {
					t.Error(err)
				}
			}
		})
	}
	var live atomic.Int64
	hear := func(int) error {
		i := int(live.Load())
		for _, st := range stations {
			f.Record(Reading{Station: st.Num, At: start.Add(time.Duration(i) * 10 * time.Second), Title: song(fmt.Sprint("A - ", (i+int(st.Num))%7))})
		}
		defer live.Add(1)
		return f.Flush()
	}
	f.check(hear(0)) // or it could continue an imported play
	repeat(&loops, 1000, hear)
	repeat(&loops, 1000, func(int) error {
		heard, got := int(live.Load()), 0
		for _, p := range f.exported(func() {}) {
			if p.Station == stations[0] && !p.First.Before(start.Truncate(time.Second)) {
				got++
			}
		}
		if got < heard {
			return fmt.Errorf("an export has %d of %d plays", got, heard)
		}
		_, _, err := f.Chart(t.Context(), ChartQuery{Days: 7, Limit: 20})
		return err
	})
	repeat(&jobs, rounds, func(i int) error {
		random := rand.New(rand.NewPCG(uint64(i), 1))
		var plays []PastPlay
		for _, st := range stations[:2] {
			at := uint32(start.Unix()) - uint32(i+1)*5*hour
			plays = append(plays, PastPlay{Station: st.Num, First: at, Last: at, Raw: fmt.Sprint("A - ", random.IntN(9))})
		}
		_, err := f.Import(inBatches(1, plays), asWritten)
		return err
	})
	repeat(&jobs, rounds, func(i int) error {
		_, err := f.Reread(t.Context(), nil, []Parser{backwards, asWritten}[i%2])
		return err
	})
	repeat(&jobs, rounds, func(int) error { return f.Seal(time.Now()) })
	repeat(&jobs, rounds, func(i int) error {
		out, err := f.Exclude(Exclusion{Scope: ScopeHost, Target: stations[2+i].URL.Host, Cause: CauseAdmin})
		if err == nil && i%2 == 0 {
			_, err = f.Purge(out)
		}
		return err
	})
	jobs.Wait()
	done.Store(true)
	loops.Wait()

	for range 2 {
		plays, byTrack := f.exported(func() {}), map[TrackNum]int{}
		expect(t, "plays", len(plays), 2*(int(live.Load())+rounds))
		expect(t, "counted", int(f.Totals(time.Now()).Plays), len(plays))
		for _, p := range plays {
			byTrack[p.Track.Num]++
		}
		chart, _, err := f.Chart(t.Context(), ChartQuery{Days: 7, Limit: 50})
		f.check(err)
		for _, e := range chart {
			expect(t, "stations on the chart", e.Stations <= 2, true)
		}
		for num, n := range byTrack {
			expect(t, "a track's count", f.TrackPlayCount(num), n)
			expect(t, "a track's plays", f.Activity([]TrackNum{num}, Period{Days: 7}, nil).Plays, n)
		}
		f.crash()
	}
}
