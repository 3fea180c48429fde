package search

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

// benchQueries times find on each kind of query, and for whole songs reports how often the song was found.
// between runs before each query, outside its time.
func benchQueries(b *testing.B, songs []song, between func(), find func(text string) []*store.Track) {
	word := func(r *rand.Rand, s string) string {
		words := strings.Fields(s)
		return words[r.IntN(len(words))]
	}
	start := func(r *rand.Rand, s string, most int) string {
		runes := []rune(s)
		return string(runes[:1+r.IntN(min(len(runes), most))])
	}
	common := []string{"the", "love", "you", "the love", "i", "me", "of the", "you and me", "la", "a"}
	for _, kind := range []struct {
		name  string
		top   int
		typed func(*rand.Rand, song) string
	}{
		{"exact", 1, func(_ *rand.Rand, s song) string { return s.typed() }},
		{"words", 0, func(r *rand.Rand, s song) string { return word(r, s.artist) + " " + word(r, s.name) }},
		{"letters", 0, func(r *rand.Rand, s song) string { return start(r, word(r, s.typed()), 3) }},
		{"typing", 0, func(r *rand.Rand, s song) string { return start(r, s.typed(), 30) }},
		{"common", 0, func(r *rand.Rand, _ song) string { return common[r.IntN(len(common))] }},
		{"typo", 5, func(r *rand.Rand, s song) string { return withTypo(r, s.typed()) }},
		{"typo-words", 0, func(r *rand.Rand, s song) string { return withTypo(r, word(r, s.artist)+" "+word(r, s.name)) }},
	} {
		b.Run(kind.name, func(b *testing.B) {
			random, hits := rand.New(rand.NewPCG(5, 6)), 0
			var times []time.Duration
			for b.Loop() {
				s := songs[random.IntN(len(songs))]
				between()
				text, start := kind.typed(random, s), time.Now()
				tracks := find(text)
				if times = append(times, time.Since(start)); s.among(tracks, kind.top) {
					hits++
				}
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
			if hits > 0 {
				b.ReportMetric(100*float64(hits)/float64(len(times)), fmt.Sprintf("%%-in-top-%d", kind.top))
			}
		})
	}
}

// polling returns what changes 240 titles a second, in two commits. The songs on air stay the same.
func (w *world) polling(stations []*store.Station, songs []song) func() {
	random, last := rand.New(rand.NewPCG(9, 10)), time.Now()
	return func() {
		if time.Since(last) < time.Second/2 {
			return
		}
		for range 120 {
			i := random.IntN(len(stations))
			title := songs[i].title()
			title.Raw += strings.Repeat(" ", 1+random.IntN(8))
			w.store.Record(store.Reading{Station: stations[i].Num, At: time.Now(), Title: title, Method: "icy", Interval: time.Hour})
		}
		w.must(w.store.Flush())
		last = time.Now()
	}
}

func BenchmarkOnAir(b *testing.B) {
	songs, w := realSongs(b)[:55_000], newWorld(b)
	polling := w.polling(w.putOnAir(songs), songs)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			w.reopen()
			w.findOnAir("love")
		}
	})
	b.Run("all", func(b *testing.B) {
		for b.Loop() {
			w.findOnAir("")
		}
	})
	benchQueries(b, songs, polling, w.findOnAir)
}

func BenchmarkStations(b *testing.B) {
	f, err := os.Open("../../shared/data/directory.json.gz")
	if err != nil {
		b.Skip("no list of real stations:", err)
	}
	defer f.Close()
	w := newWorld(b)
	unzipped, err := gzip.NewReader(f)
	w.must(err)
	var listed []struct{ Name string }
	w.must(json.NewDecoder(unzipped).Decode(&listed))
	var details []store.Details
	var names []song
	for i, st := range listed {
		details = append(details, store.Details{ID: strconv.Itoa(i), Name: st.Name, Votes: i % 1000})
		if first, rest, ok := strings.Cut(strings.TrimSpace(st.Name), " "); ok {
			names = append(names, song{artist: first, name: rest})
		}
	}
	w.add(details...)
	w.stations(StationQuery{Text: "radio"})
	benchQueries(b, names, func() {}, func(text string) []*store.Track {
		w.stations(StationQuery{Text: text})
		return nil
	})
}

// BenchmarkFilters is one play seen by 2,000 filters.
func BenchmarkFilters(b *testing.B) {
	songs, random := realSongs(b), rand.New(rand.NewPCG(11, 12))
	filters := make([]*Filter, 2000)
	for i := range filters {
		s := songs[random.IntN(len(songs))]
		filters[i] = NewFilter([]string{s.artist, s.name, s.typed()}[i%3])
	}
	for b.Loop() {
		subject := subjectOf(songs[random.IntN(len(songs))].title())
		for _, f := range filters {
			f.Match(subject)
		}
	}
}
