package learn

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const songLength, breakLength = 210 * time.Second, 20 * time.Second

// world is a store with a Reader, whose stations publish what a test tells them to.
type world struct {
	*Reader
	t     testing.TB
	clock map[store.StationNum]time.Time
}

func newWorld(t testing.TB) *world {
	w := &world{t: t, clock: map[store.StationNum]time.Time{}}
	w.open(t.TempDir())
	t.Cleanup(func() { w.check(w.store.Close()) })
	return w
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) open(dir string) {
	s, err := store.Open(dir, store.Options{Throwaway: true})
	w.check(err)
	w.Reader, err = Open(s, slog.New(slog.DiscardHandler))
	w.check(err)
}

func (w *world) restart() {
	w.check(w.store.Close())
	w.open(w.store.Dir())
}

func (w *world) add() *store.Station {
	n := len(w.clock)
	url, err := streamurl.Parse(fmt.Sprintf("http://quay%d.example/live", n))
	w.check(err)
	put, err := w.store.PutStations([]store.Details{{ID: fmt.Sprint("quay", n), Name: "Harbour FM", URL: url}})
	w.check(err)
	w.clock[put[0].Station.Num] = time.Now().Add(-72 * time.Hour)
	return put[0].Station
}

func (w *world) play(st *store.Station, raw string, length time.Duration) {
	w.store.Record(store.Reading{Station: st.Num, At: w.clock[st.Num], Title: w.Parse(st, raw, false), Method: "icy", Interval: time.Minute})
	w.clock[st.Num] = w.clock[st.Num].Add(length)
}

// station adds one that has played n titles.
func (w *world) station(n int, title func(i int) string) *store.Station {
	st := w.add()
	for i := range n {
		w.play(st, title(i), songLength)
	}
	w.check(w.store.Flush())
	return st
}

func (w *world) reindex() int {
	changed, err := w.Reindex(w.t.Context(), nil)
	w.check(err)
	return changed
}

// oldest describes the station's first play.
func (w *world) oldest(st *store.Station) string {
	page, err := w.store.StationPlays(st.Num, store.Window{Limit: 1000})
	w.check(err)
	p := page.Plays[len(page.Plays)-1]
	if p.Track == nil {
		return p.Kind.String()
	}
	return p.Track.Artist + "|" + p.Track.Name
}

func word(i int) string { return string([]byte{'B' + byte(i%20), 'o', 'b' + byte(i/20%20), 'a', 'r'}) }

// artist(0) is "Bobar Wren", and song(0) is "Bobar Tide".
func artist(i int) string { return word(i) + " Wren" }
func song(i int) string   { return word(i) + " Tide" }

const firstSong = "Bobar Wren|Bobar Tide"
