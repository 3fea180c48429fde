package search

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// world is a real store with its index.
type world struct {
	testing.TB
	store *store.Store
	index *Index
	log   logBuffer
	clock time.Time // of the plays in history
	radio *store.Station
}

type logBuffer struct {
	mu sync.Mutex
	bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Buffer.Write(p)
}

func newWorld(t testing.TB) *world {
	s, err := store.Open(t.TempDir(), store.Options{Throwaway: true})
	w := &world{TB: t, store: s, clock: time.Now().AddDate(-1, 0, 0)}
	w.must(err)
	w.index = Open(s, slog.New(slog.NewTextHandler(&w.log, nil)))
	t.Cleanup(func() {
		w.must(w.index.Close())
		w.must(s.Close())
	})
	w.radio = w.add(store.Details{ID: "radio", Name: "Archive"})[0]
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) reopen() {
	w.must(w.index.Close())
	w.index = Open(w.store, w.index.log)
}

func (w *world) rebuilds() int {
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	return strings.Count(w.log.String(), "building the search index again")
}

func (w *world) add(list ...store.Details) (stations []*store.Station) {
	for i := range list {
		list[i].URL = streamurl.URL{Scheme: "http", Host: "radio.example", Port: 80, Target: "/" + list[i].ID}
	}
	puts, err := w.store.PutStations(list)
	w.must(err)
	for _, put := range puts {
		stations = append(stations, put.Station)
	}
	return stations
}

func (w *world) optOut(st *store.Station) string {
	e := store.Exclusion{Scope: store.ScopeStation, Target: st.ID, Cause: store.CauseAdmin}
	_, err := w.store.Exclude(e)
	w.must(err)
	return e.Key()
}

func titleOf(raw string) store.Title {
	if artist, name, ok := strings.Cut(raw, " - "); ok {
		return song{artist: artist, name: name}.title()
	}
	return store.Title{Raw: raw, Text: raw}
}

type song struct {
	artist, name string
	count        int
}

func (s song) String() string { return s.artist + " - " + s.name }

func (s song) title() store.Title {
	id := fold.Identify(s.artist, s.name)
	return store.Title{
		Raw: s.String(), Text: s.String(), Kind: store.KindSong,
		Artist: id.Artist, Name: id.Name, Lead: id.Lead, ArtistKey: id.ArtistKey, NameKey: id.NameKey,
	}
}

func (w *world) record(st *store.Station, title store.Title, at time.Time) {
	w.store.Record(store.Reading{Station: st.Num, At: at, Title: title, Method: "icy", Interval: time.Minute})
}

// play puts a song into history so many times. It shows after the store's next Flush.
func (w *world) play(song string, times int) { w.playTitle(titleOf(song), times) }

func (w *world) playTitle(played store.Title, times int) {
	for range times {
		for _, title := range []store.Title{played, {Raw: "ident", Text: "ident", Kind: store.KindStation}} {
			w.clock = w.clock.Add(2 * time.Second)
			w.record(w.radio, title, w.clock)
		}
	}
}

func (w *world) playNumbered(format string, n int) {
	for i := range n {
		w.play(fmt.Sprintf(format, i), 1)
	}
	w.must(w.store.Flush())
}

// write moves every track from the tail to the disk.
func (w *world) write() {
	w.must(w.store.Flush())
	w.must(w.index.withView(w.Context(), position{}, func(*view) error { return nil }))
}

func (w *world) tracks(text string, limit int) (songs []string) {
	w.Helper()
	tracks, err := w.index.Tracks(text, limit)
	w.must(err)
	for _, t := range tracks {
		songs = append(songs, t.Artist+" - "+t.Name)
	}
	return songs
}

func (w *world) expect(what string, got []string, want ...string) {
	w.Helper()
	if !slices.Equal(got, want) {
		w.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}
