package search

import (
	"compress/gzip"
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

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// realSongs reads a list that may not be redistributed: artist, title and count, with tabs between.
func realSongs(t testing.TB) (songs []song) {
	f, err := os.Open("../../shared/data/songs.tsv.gz")
	if err != nil {
		t.Skip("no list of real songs:", err)
	}
	defer f.Close()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	all, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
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

// withTypo replaces, swaps, drops or adds one character, anywhere: a space is as likely to be hit as a letter.
func withTypo(random *rand.Rand, s string) string {
	runes := []rune(s)
	at, key := random.IntN(len(runes)-1), []rune("abcdefghijklmnopqrstuvwxyz ")[random.IntN(27)]
	if other := runes[random.IntN(len(runes))]; other > unicode.MaxLatin1 {
		key = other // of the same keyboard
	}
	switch random.IntN(4) {
	case 0:
		runes[at] = key
	case 1:
		runes[at], runes[at+1] = runes[at+1], runes[at]
	case 2:
		at += random.IntN(2)
		runes = slices.Delete(runes, at, at+1)
	default:
		runes = slices.Insert(runes, at+random.IntN(3), key)
	}
	return string(runes)
}

func (s song) typed() string { return s.artist + " " + s.name }

func (s song) among(tracks []*store.Track, first int) bool {
	want := fold.Identify(s.artist, s.name)
	return slices.ContainsFunc(tracks[:min(first, len(tracks))], func(t *store.Track) bool {
		got := fold.Identify(t.Artist, t.Name)
		return got.ArtistKey == want.ArtistKey && got.NameKey == want.NameKey
	})
}

// putOnAir gives each song a station of its own.
func (w *world) putOnAir(songs []song) []*store.Station {
	details := make([]store.Details, len(songs))
	for i := range details {
		details[i].ID = strconv.Itoa(i)
	}
	stations := w.add(details...)
	for i, st := range stations {
		w.store.Record(store.Reading{Station: st.Num, At: time.Now(), Title: songs[i].title(), Method: "icy", Interval: time.Hour})
	}
	w.must(w.store.Flush())
	return stations
}

func (w *world) findTracks(text string) []*store.Track {
	tracks, err := w.index.Tracks(text, 20)
	w.must(err)
	return tracks
}

func (w *world) findOnAir(text string) (tracks []*store.Track) {
	plays, _, err := w.index.OnAir(OnAirQuery{Text: text})
	w.must(err)
	for _, p := range plays {
		tracks = append(tracks, p.Track)
	}
	return tracks
}

// Run it with more seeds through TUNEPING_TEST_SEEDS.
func TestRealSongsAreFound(t *testing.T) {
	const queries, stations = 1000, 20_000
	songs, w := realSongs(t), newWorld(t)
	for _, s := range songs {
		w.playTitle(s.title(), bits.Len(uint(s.count)))
	}
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(songs), func(i, j int) { songs[i], songs[j] = songs[j], songs[i] })
	w.putOnAir(songs[:stations])
	w.write()
	seeds, _ := strconv.ParseUint(os.Getenv("TUNEPING_TEST_SEEDS"), 10, 64)
	for _, in := range []struct {
		name  string
		songs []song
		find  func(string) []*store.Track
	}{{"history", songs, w.findTracks}, {"on air", songs[:stations], w.findOnAir}} {
		for seed := range max(seeds, 1) {
			random, first, near := rand.New(rand.NewPCG(seed, 1)), 0, 0
			for range queries {
				s := in.songs[random.IntN(len(in.songs))]
				if s.among(in.find(s.typed()), 1) {
					first++
				} else {
					t.Logf("%s: %q is not first", in.name, s)
				}
				if text := withTypo(random, s.typed()); s.among(in.find(text), 5) {
					near++
				} else {
					t.Logf("%s: %q misses %q", in.name, text, s)
				}
			}
			t.Logf("%s, seed %d: of %d, %d first, and %d in the first five with a typo", in.name, seed, queries, first, near)
			if first < queries*99/100 || near < queries*95/100 {
				t.Error("that is under 99% or 95%")
			}
		}
	}
}
