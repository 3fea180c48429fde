package learn

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/store"
)

func ordinary(i int) string { return artist(i) + " - " + song(i) }
func reversed(i int) string { return song(i) + " - " + artist(i) }

// repertoire is reversed, with each artist playing several songs.
func repertoire(i int) string { return song(i) + " - " + artist(i%6) }

func every(n int, text string) func(int) string {
	return func(i int) string {
		if i%n == n-1 {
			return text
		}
		return ordinary(i)
	}
}

func TestWhatIsLearned(t *testing.T) {
	wrapped := func(prefix, suffix string) func(int) string {
		return func(i int) string { return prefix + ordinary(i) + suffix }
	}
	for name, c := range map[string]struct {
		title  func(int) string
		others int // ordinary stations with the same songs
		want   store.Habits
	}{
		"ordinary":                     {title: ordinary, others: 2},
		"title first, as others show":  {reversed, 2, store.Habits{TitleFirst: true}},
		"title first, as repeats show": {repertoire, 0, store.Habits{TitleFirst: true}},
		"slogan after every song":      {every(2, "Wet Feet - All Day"), 0, store.Habits{Slogans: []string{"Wet Feet - All Day"}}},
		"slogan by its words":          {every(4, "Best Hits - All Day Long"), 0, store.Habits{Slogans: []string{"Best Hits - All Day Long"}}},
		"prefix":                       {wrapped("Quay Side - ", ""), 0, store.Habits{Prefixes: []string{"Quay Side"}}},
		"prefix with no sign":          {wrapped("You hear ", ""), 1, store.Habits{Prefixes: []string{"You hear"}}},
		"suffix before an id":          {wrapped("", " - Wet Feet - All Day [1xQ]"), 0, store.Habits{Suffixes: []string{"Wet Feet - All Day"}}},
		"both":                         {wrapped("[Quay] ", " (wet feet)"), 0, store.Habits{Prefixes: []string{"[Quay]"}, Suffixes: []string{"(wet feet)"}}},
		"album last, as others show":   {func(i int) string { return ordinary(i) + " - " + word(i) + " Ports" }, 1, store.Habits{Suffixes: []string{"<album>"}}},
		"album last, as repeats show":  {func(i int) string { return artist(i%20) + " - " + song(i) + " - Ports " + word(i%20) }, 0, store.Habits{Suffixes: []string{"<album>"}}},
		"album before the name":        {func(i int) string { return artist(i) + " - " + word(i) + " Ports - " + song(i) }, 1, store.Habits{Prefixes: []string{"<album>"}}},
		"counter": {func(i int) string {
			return ordinary(i) + strings.Repeat(" for You", i%2) + fmt.Sprint(" ", 3+i)
		}, 0, store.Habits{Suffixes: []string{"<number>"}}},
		"suffix and title first": {
			func(i int) string { return repertoire(i) + " - Wet Feet" }, 0, store.Habits{TitleFirst: true, Suffixes: []string{"Wet Feet"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			var others []*store.Station
			for range c.others {
				others = append(others, w.station(60, ordinary))
			}
			st := w.station(60, c.title)
			w.reindex()
			if again := w.reindex(); again != 0 {
				t.Errorf("a second replay changed %d plays", again)
			}
			w.restart()
			if got := w.Habits(st).Learned; !reflect.DeepEqual(got, c.want) || w.oldest(st) != firstSong {
				t.Errorf("learned %+v, and history starts with %s", got, w.oldest(st))
			}
			for _, other := range others {
				if _, found := w.records[other.ID]; found {
					t.Errorf("an ordinary station has %+v", w.Habits(other))
				}
			}
		})
	}
}

func TestWhatIsNotLearned(t *testing.T) {
	for name, title := range map[string]func(int) string{
		"one artist":             func(i int) string { return "Ida Marsh - " + song(i) },
		"one artist, and albums": func(i int) string { return "Ida Marsh - " + word(i%9) + " Ports - " + song(i) },
		"one artist, and guests": func(i int) string { return "Ida Marsh feat. " + ordinary(i) },
		"DJs":                    func(i int) string { return "DJ " + ordinary(i) },
		"concerts":               func(i int) string { return ordinary(i) + " (Live at the Old Quay)" },
		"remixes":                func(i int) string { return ordinary(i) + " - Tern Remix" },
		"heavy rotation":         every(4, "Ida Marsh - Slow Boat"),
		"small playlist":         func(i int) string { return ordinary(i % 3) },
		"covers":                 func(i int) string { return artist(i) + " - Row to " + word(i%8) },
		"no telling the order":   reversed,
		"a loop, then songs": func(i int) string {
			if i < 30 {
				return []string{"Ida Marsh - Slow Boat", "Harbour FM"}[i%2]
			}
			return ordinary(i)
		},
	} {
		w := newWorld(t)
		st := w.station(80, title)
		if changed := w.reindex(); changed != 0 || len(w.records) != 0 {
			t.Errorf("%s: learned %+v", name, w.Habits(st).Learned)
		}
	}
}

func TestTwoStationsDoNotSwapEachOther(t *testing.T) {
	w := newWorld(t)
	right := w.station(40, func(i int) string { return artist(i) + " - My " + song(i) })
	wrong := w.station(40, func(i int) string { return "My " + reversed(i) })
	for range 3 {
		if w.reindex(); w.Habits(right).Learned.TitleFirst || !w.Habits(wrong).Learned.TitleFirst {
			t.Fatal(w.Habits(right), w.Habits(wrong))
		}
	}
}

func TestBriefSloganIsLearnedAndKept(t *testing.T) {
	w := newWorld(t)
	st := w.add()
	for i := range 60 {
		if i%10 == 0 {
			w.play(st, "Wet Feet - All Day", breakLength)
		}
		w.play(st, ordinary(i), songLength)
	}
	for range 2 {
		w.check(w.store.Flush())
		if w.reindex(); w.oldest(st) != "station" {
			t.Fatal(w.oldest(st), w.Habits(st))
		}
		for i := range sampleSize {
			w.play(st, ordinary(i), songLength)
		}
	}
}

func TestTellOverridesUntilReleased(t *testing.T) {
	w := newWorld(t)
	st := w.station(40, repertoire)
	w.reindex()
	w.check(w.Tell(t.Context(), st, store.Override{TitleFirst: new(false)}))
	if got := w.oldest(st); got != "Bobar Tide|Bobar Wren" {
		t.Fatal(got)
	}
	if w.restart(); w.reindex() != 0 {
		t.Fatal("learning overrode the admin")
	}
	w.check(w.Tell(t.Context(), st, store.Override{}))
	if got := w.oldest(st); got != firstSong {
		t.Fatal(got)
	}
}

func TestPurgeTakesLearnedTextAndHidingDoesNot(t *testing.T) {
	w := newWorld(t)
	st := w.station(40, every(2, "Wet Feet - All Day"))
	w.reindex()
	_, err := w.store.Exclude(store.Exclusion{Scope: store.ScopeStation, Target: st.ID, Cause: store.CauseAdmin})
	w.check(err)
	if w.check(w.Prune(t.Context())); len(w.Habits(st).Learned.Slogans) != 1 {
		t.Fatal("a hidden station lost its habits")
	}
	_, err = w.store.Purge([]*store.Station{st})
	w.check(err)
	w.check(w.Prune(t.Context()))
	if w.restart(); len(w.records) != 0 {
		t.Fatal(w.records)
	}
}

func TestRunLearnsAndReplaysAcrossARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		run := func(meanwhile func()) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			done := make(chan error)
			go func() { done <- w.Run(ctx) }()
			synctest.Wait()
			meanwhile()
			stop()
			w.check(<-done)
		}
		var first, second *store.Station
		run(func() {
			first = w.station(firstStudy, repertoire)
			time.Sleep(2 * tick)
			second = w.station(firstStudy, repertoire)
			time.Sleep(2 * tick)
		})
		if w.oldest(first) != firstSong || w.oldest(second) == firstSong || !w.Habits(second).Learned.TitleFirst {
			t.Fatal("want one replayed, and one learned and waiting:", w.oldest(first), w.oldest(second), w.records)
		}
		w.restart()
		if run(func() {}); w.oldest(second) != firstSong {
			t.Fatal(w.oldest(second))
		}
	})
}

func BenchmarkStudy(b *testing.B) {
	w := newWorld(b)
	st := w.station(400, func(i int) string { return artist(i%70) + " - " + song(i) })
	for b.Loop() {
		_, err := w.study(st)
		w.check(err)
	}
}
