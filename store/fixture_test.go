package store

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/tuneping/tuneping/store/streamurl"
)

// t0 is a midnight.
func t0() time.Time { return time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC) }

// fixture is a store that can be restarted, and is checked when the test ends.
type fixture struct {
	*Store
	t testing.TB
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{t: t}
	f.open(t.TempDir())
	t.Cleanup(func() {
		f.check(f.db.View(func(tx *bolt.Tx) error { return <-tx.Check() }))
		f.check(f.Close())
	})
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) open(dir string) {
	f.t.Helper()
	var err error
	f.Store, err = Open(dir, Options{Throwaway: true})
	f.check(err)
}

func (f *fixture) restart() {
	f.check(f.Close())
	f.open(f.dir)
}

// crash reopens with only what had been committed.
func (f *fixture) crash() {
	f.check(f.closeFiles())
	f.open(f.dir)
}

func (f *fixture) url(raw string) streamurl.URL {
	f.t.Helper()
	u, err := streamurl.Parse(raw)
	f.check(err)
	return u
}

func (f *fixture) put(d Details) Put {
	f.t.Helper()
	results, err := f.PutStations([]Details{d})
	f.check(err)
	return results[0]
}

func (f *fixture) add(id, url string) *Station {
	f.t.Helper()
	return f.put(Details{ID: id, Name: id, URL: f.url(url)}).Station
}

func song(text string) Title {
	artist, name, found := strings.Cut(text, " - ")
	if !found {
		return Title{Raw: text, Text: text}
	}
	return Title{
		Raw: text, Text: text, Kind: KindSong, Confident: true, Artist: artist, Name: name,
		ArtistKey: strings.ToLower(artist), NameKey: strings.ToLower(name),
	}
}

// hear commits one reading, made the given number of seconds after t0.
func (f *fixture) hear(st *Station, second int, text string) {
	f.t.Helper()
	f.Record(Reading{Station: st.Num, At: t0().Add(time.Duration(second) * time.Second), Title: song(text), Method: "icy", Interval: time.Minute})
	f.check(f.Flush())
}

func (f *fixture) exclude(scope Scope, target string) []*Station {
	f.t.Helper()
	out, err := f.Exclude(Exclusion{Scope: scope, Target: target, Cause: CauseAdmin})
	f.check(err)
	return out
}

func brief(p Play) string {
	return fmt.Sprintf("%s %s %d-%d", p.Station.ID, p.Text, p.First.Unix()-t0().Unix(), p.Last.Unix()-t0().Unix())
}

// all pages through a history, limit plays at a time.
func (f *fixture) all(w Window, read func(Window) (Page, error)) (plays []string) {
	f.t.Helper()
	for {
		page, err := read(w)
		f.check(err)
		for _, p := range page.Plays {
			plays = append(plays, brief(p))
		}
		if w.Cursor = page.Next; page.Next == "" {
			return plays
		}
	}
}

func (f *fixture) history(st *Station) string {
	f.t.Helper()
	return strings.Join(f.all(Window{Limit: 2}, func(w Window) (Page, error) { return f.StationPlays(st.Num, w) }), ", ")
}

func (f *fixture) track(text string) (*Track, bool) {
	title := song(text)
	return f.Track(title.trackID().String())
}

func (f *fixture) files() string {
	entries, err := os.ReadDir(f.dir + "/" + historyDir)
	f.check(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
