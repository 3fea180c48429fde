// Package optout keeps the exclusion list: it turns a server's refusal, an admin's command and a request left
// on /bot into exclusions, and lifts them again.
package optout

import (
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/tuneping/tuneping/store"
)

// RequestsTable is the store's table of requests, which a restore keeps as it keeps exclusions.
const RequestsTable = "optout-requests"

// Alerter tells the admin. It must not block.
type Alerter interface{ Alert(kind, text string) }

// List is the exclusion list of one store. It is safe for concurrent use.
type List struct {
	store  *store.Store
	alerts Alerter
	settle func()

	// lifted holds the hosts on which refusals count per URL, with the time the admin said so.
	lifted store.Table[time.Time]

	requesting sync.Mutex // guards requests
	requests   store.Table[Request]
	wake       chan struct{}
}

// New opens the list. settle, which may be nil, cuts the connections in flight to what is now excluded.
// It is called after the admin's or a request's exclusions are stored, and never by Refuse.
func New(s *store.Store, alerts Alerter, settle func()) *List {
	if settle == nil {
		settle = func() {}
	}
	return &List{
		store: s, alerts: alerts, settle: settle,
		lifted:   store.NewTable[time.Time](s, "lifted-hosts"),
		requests: store.NewTable[Request](s, RequestsTable),
		wake:     make(chan struct{}, 1),
	}
}

// exclude settles after a failed commit too, because the store holds the exclusions in memory all the same.
func (l *List) exclude(list ...store.Exclusion) ([]*store.Station, error) {
	defer l.settle()
	return l.store.Exclude(list...)
}

// Entry is an exclusion with the number of stations that it covers.
type Entry struct {
	store.Exclusion
	Stations int `json:"stations"`
}

// Entries lists the exclusions, oldest first.
func (l *List) Entries() []Entry {
	entries := []Entry{}
	for _, e := range l.store.Exclusions() {
		entries = append(entries, Entry{*e, len(l.covered(e))})
	}
	return entries
}

// covered is the stations that we list, read or not, under the given exclusions.
func (l *List) covered(list ...*store.Exclusion) []*store.Station {
	return slices.DeleteFunc(l.store.Covered(list...), func(st *store.Station) bool { return st.Removed })
}

// Named is enough of a station to tell it from others.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"stream_url"`
}

func named(st *store.Station) Named { return Named{st.ID, st.Name, st.URL.String()} }

func allNamed(stations []*store.Station) []Named {
	list := make([]Named, len(stations))
	for i, st := range stations {
		list[i] = named(st)
	}
	return list
}

func numbers(stations []*store.Station) map[store.StationNum]bool {
	set := make(map[store.StationNum]bool, len(stations))
	for _, st := range stations {
		set[st.Num] = true
	}
	return set
}

func countStations(n int) string { return english.Plural(n, "station", "") }
