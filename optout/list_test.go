package optout_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

func TestMain(m *testing.M) {
	// Property tests draw the same cases on every run, unless the command line says otherwise.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// fixture is a list over a store with a few stations, known by their names.
type fixture struct {
	*optout.List
	t        *testing.T
	dir      string
	store    *store.Store
	stations map[string]*store.Station

	mu      sync.Mutex
	alerts  []string
	settled [][]string // the stations that were out at each call of settle
}

const soloID = "9617a958-0601-11e8-ae97-52543be04c81"

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, dir: t.TempDir(), stations: map[string]*store.Station{}}
	f.open()
	t.Cleanup(func() { must(t, f.store.Close()) })
	f.put(store.Details{Name: "live", URL: u("http://stream.example.net:8000/live")},
		store.Details{Name: "jazz", URL: u("http://stream.example.net:8000/jazz")},
		store.Details{Name: "root", URL: u("http://stream.example.net:9000/;")},
		store.Details{Name: "idn", URL: u("https://münchen.example/a")},
		store.Details{Name: "v4", URL: u("http://192.0.2.7:8000/a")},
		store.Details{Name: "v6", URL: u("http://[2001:db8::7]:8000/a")},
		store.Details{Name: "cloud", URL: u("http://ec2-1-2-3-4.compute-1.amazonaws.com/a")},
		store.Details{
			Name: "solo", ID: soloID, URL: u("https://redirect.example/solo"),
			ResolvedURL: u("https://edge.example/solo?token=1"), Homepage: "https://www.solo.example/",
		})
	return f
}

func (f *fixture) open() {
	var err error
	f.store, err = store.Open(f.dir, store.Options{Throwaway: true})
	must(f.t, err)
	f.List = optout.New(f.store, f, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.settled = append(f.settled, f.out())
	})
}

func (f *fixture) restart() {
	must(f.t, f.store.Close())
	f.open()
}

func (f *fixture) put(list ...store.Details) {
	puts, err := f.store.PutStations(list)
	must(f.t, err)
	for _, p := range puts {
		f.stations[p.Station.Name] = p.Station
	}
}

func (f *fixture) platform(n int) {
	for i := range n {
		f.put(store.Details{Name: fmt.Sprint("p", i), URL: u(fmt.Sprint("https://platform.example/p", i))})
	}
}

func (f *fixture) Alert(kind, text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.alerts = append(f.alerts, kind+": "+text)
}

func (f *fixture) out() (names []string) {
	for _, st := range f.store.OptedOutStations() {
		names = append(names, st.Name)
	}
	return names
}

func (f *fixture) wantOut(names string) {
	f.t.Helper()
	if got := f.out(); !slices.Equal(got, strings.Fields(names)) {
		f.t.Fatalf("opted out: %v, want [%s]", got, names)
	}
}

func (f *fixture) add(targets ...string) optout.Added {
	f.t.Helper()
	added, err := f.Add(targets, optout.Options{})
	must(f.t, err)
	return added
}

func (f *fixture) remove(targets ...string) optout.Lifted {
	f.t.Helper()
	lifted, err := f.Remove(targets)
	must(f.t, err)
	return lifted
}

func (f *fixture) refusal(cause store.Cause, name string) optout.Refusal {
	st := f.stations[name]
	return optout.Refusal{Cause: cause, Evidence: "403 Forbidden", URL: st.URL, Stations: []*store.Station{st}}
}

func u(raw string) streamurl.URL {
	parsed, err := streamurl.Parse(raw)
	if err != nil {
		panic(err)
	}
	return parsed
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, lines []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(lines, "\n"), part) {
		t.Fatalf("%q lacks %q", lines, part)
	}
}
