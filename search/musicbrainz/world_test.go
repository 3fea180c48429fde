package musicbrainz

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// world is a real store with one station.
type world struct {
	testing.TB
	dir     string
	store   *store.Store
	station store.StationNum
	clock   time.Time
}

func newWorld(t testing.TB) *world {
	w := &world{TB: t, dir: t.TempDir(), clock: time.Now().AddDate(0, -6, 0)}
	w.open()
	t.Cleanup(func() { w.must(w.store.Close()) })
	puts, err := w.store.PutStations([]store.Details{{ID: "a", URL: streamurl.URL{Scheme: "http", Host: "radio.example", Port: 80, Target: "/"}}})
	w.must(err)
	w.station = puts[0].Station.Num
	return w
}

func (w *world) open() {
	var err error
	w.store, err = store.Open(w.dir, store.Options{Throwaway: true})
	w.must(err)
}

func (w *world) restart() {
	w.must(w.store.Close())
	w.open()
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func identify(song string) fold.Song {
	artist, name, _ := strings.Cut(song, " - ")
	return fold.Identify(artist, name)
}

func (w *world) record(song string) {
	s := identify(song)
	w.recordTitle(store.Title{
		Raw: song, Text: song, Kind: store.KindSong, Artist: s.Artist, Name: s.Name, Lead: s.Lead, ArtistKey: s.ArtistKey, NameKey: s.NameKey,
	})
}

func (w *world) recordTitle(title store.Title) {
	w.clock = w.clock.Add(2 * time.Second)
	w.store.Record(store.Reading{Station: w.station, At: w.clock, Title: title, Method: "icy", Interval: time.Minute})
}

func (w *world) play(song string, times int) {
	for range times {
		w.record(song)
		w.recordTitle(store.Title{Raw: "ident", Text: "ident", Kind: store.KindStation})
	}
	w.must(w.store.Flush())
}

// expect checks a track's id and spelling.
func (w *world) expect(song, mbid string) {
	w.Helper()
	s := identify(song)
	num, _ := w.store.SongTrack(s.ArtistKey, s.NameKey)
	tracks, err := w.store.Tracks([]store.TrackNum{num})
	if err != nil || len(tracks) != 1 {
		w.Fatalf("no track %q: %v", song, err)
	}
	if t := tracks[0]; t.MBID != mbid || t.Artist+" - "+t.Name != song {
		w.Errorf("got %s - %s (%q), want %s (%q)", t.Artist, t.Name, t.MBID, song, mbid)
	}
}

func (w *world) expectCounts(matched, missed int) {
	w.Helper()
	if a, b := w.store.MatchCounts(); a != matched || b != missed {
		w.Errorf("%d matched and %d missed, want %d and %d", a, b, matched, missed)
	}
}

func mbid(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }
