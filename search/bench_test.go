package search

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/tuneping/tuneping/store"
)

type song struct {
	artist, name string
	count        int
}

func (s song) String() string { return s.artist + " - " + s.name }

// realSongs reads a list that may not be redistributed: artist, title and count, with tabs between.
func realSongs(b *testing.B) (songs []song) {
	f, err := os.Open("../../shared/data/songs.tsv.gz")
	if err != nil {
		b.Skip("no list of real songs:", err)
	}
	defer f.Close()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		b.Fatal(err)
	}
	all, err := io.ReadAll(unzipped)
	if err != nil {
		b.Fatal(err)
	}
	for line := range strings.Lines(string(all)) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); len(cells) == 3 {
			if count, err := strconv.Atoi(cells[2]); err == nil {
				songs = append(songs, song{cells[0], cells[1], count})
			}
		}
	}
	return songs
}

func withTypo(random *rand.Rand, s string) string {
	runes, letter := []rune(s), 'a'+random.Int32N(26)
	at := random.IntN(len(runes) - 1)
	for tries := 0; !unicode.IsLetter(runes[at]) && tries < 100; tries++ {
		at = random.IntN(len(runes) - 1)
	}
	switch random.IntN(4) {
	case 0:
		runes[at] = letter
	case 1:
		runes[at], runes[at+1] = runes[at+1], runes[at]
	case 2:
		runes = slices.Delete(runes, at, at+1)
	default:
		runes = slices.Insert(runes, at, letter)
	}
	return string(runes)
}

// benchQueries times find on each kind of query, and for whole songs reports how often the song was found.
func benchQueries(b *testing.B, songs []song, find func(text string) []*store.Track) {
	for _, kind := range []struct {
		name  string
		top   int
		typed func(*rand.Rand, song) string
	}{
		{"exact", 1, func(_ *rand.Rand, s song) string { return s.artist + " " + s.name }},
		{"typo", 5, func(r *rand.Rand, s song) string { return withTypo(r, s.artist+" "+s.name) }},
		{"prefix", 0, func(r *rand.Rand, s song) string {
			runes := []rune(s.artist + " " + s.name)
			return string(runes[:1+r.IntN(min(len(runes), 12))])
		}},
		{"common", 0, func(r *rand.Rand, _ song) string { return []string{"the", "love", "you", "the love"}[r.IntN(4)] }},
	} {
		b.Run(kind.name, func(b *testing.B) {
			random, hits := rand.New(rand.NewPCG(5, 6)), 0
			var times []time.Duration
			for b.Loop() {
				s := songs[random.IntN(len(songs))]
				text, start := kind.typed(random, s), time.Now()
				tracks, want := find(text), titleOf(s.String())
				times = append(times, time.Since(start))
				if slices.ContainsFunc(tracks[:min(kind.top, len(tracks))], func(t *store.Track) bool {
					got := titleOf(t.Artist + " - " + t.Name)
					return got.ArtistKey == want.ArtistKey && got.NameKey == want.NameKey
				}) {
					hits++
				}
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
			if kind.top > 0 {
				b.ReportMetric(100*float64(hits)/float64(len(times)), fmt.Sprintf("%%-in-top-%d", kind.top))
			}
		})
	}
}

func BenchmarkTracks(b *testing.B) {
	songs, w := realSongs(b), newWorld(b)
	for _, s := range songs {
		w.play(s.String(), bits.Len(uint(s.count)))
	}
	w.must(w.store.Flush())
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			w.reopen()
			w.must(os.RemoveAll(w.index.dir))
			w.write()
		}
		b.ReportMetric(float64(b.N)*float64(w.store.LastTrack())/b.Elapsed().Seconds(), "tracks/s")
	})
	w.write()
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			w.reopen()
			w.tracks("love", 20)
		}
	})
	benchQueries(b, songs, func(text string) []*store.Track {
		tracks, err := w.index.Tracks(text, 20)
		w.must(err)
		return tracks
	})
}

func BenchmarkOnAir(b *testing.B) {
	songs, w := realSongs(b), newWorld(b)
	songs = songs[:min(55_000, len(songs))]
	details := make([]store.Details, len(songs))
	for i := range details {
		details[i].ID = strconv.Itoa(i)
	}
	for i, st := range w.add(details...) {
		w.record(st, titleOf(songs[i].String()), time.Now())
	}
	w.must(w.store.Flush())
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			w.reopen()
			w.onAir(OnAirQuery{Text: "love"})
		}
	})
	benchQueries(b, songs, func(text string) (tracks []*store.Track) {
		plays, _, err := w.index.OnAir(OnAirQuery{Text: text, MaxAge: time.Hour})
		w.must(err)
		for _, p := range plays {
			tracks = append(tracks, p.Track)
		}
		return tracks
	})
}
