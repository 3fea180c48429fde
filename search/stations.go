package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unique"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// StationQuery selects stations. Fields that are not set select all.
type StationQuery struct {
	Text          string // words of the name
	Country, Tag  string
	HasNowPlaying *bool // whether it has a title that is not stale
	Limit         int   // 0 means 20
	Cursor        string
}

// stationPlace is a station's place in an answer, and so the cursor of what follows it.
type stationPlace struct {
	rank  rank
	votes uint32
	num   store.StationNum
}

const cursorFormat = "%x-%x-%x"

func (p stationPlace) String() string { return fmt.Sprintf(cursorFormat, p.rank, p.votes, p.num) }

func (p stationPlace) compare(o stationPlace) int {
	return cmp.Or(cmp.Compare(p.rank, o.rank), cmp.Compare(o.votes, p.votes), cmp.Compare(p.num, o.num))
}

type stationHit struct {
	place   stationPlace
	station *store.Station
}

// Stations finds stations, the best names first and then by votes. Stations that come or go between two pages
// make no other repeat or go missing. The error is store.ErrBadCursor or nil.
func (x *Index) Stations(q StationQuery) (list []*store.Station, next string, err error) {
	var after stationPlace
	if q.Cursor != "" {
		if _, err := fmt.Sscanf(q.Cursor, cursorFormat, &after.rank, &after.votes, &after.num); err != nil || after.String() != q.Cursor {
			return nil, "", store.ErrBadCursor
		}
	}
	top := best[stationHit]{limit: orDefault(q.Limit), compare: func(a, b stationHit) int { return a.place.compare(b.place) }}
	wanted := x.stationFilter(q)
	for _, round := range interpretOrAll(q.Text).forNames() {
		found := false
		x.stations.each(x.store, func(e *stationEntry) {
			if !wanted(e) {
				return
			}
			if r, ok := e.match(round); ok {
				found = true
				if place := (stationPlace{r, e.votes, e.num}); q.Cursor == "" || after.compare(place) < 0 {
					top.offer(stationHit{place, e.station})
				}
			}
		})
		if found {
			break
		}
	}
	for _, hit := range top.sorted() {
		if x.store.Shown(hit.station.Num) {
			list = append(list, hit.station)
		}
		if top.truncated() {
			next = hit.place.String()
		}
	}
	return list, next, nil
}

func (x *Index) stationFilter(q StationQuery) func(*stationEntry) bool {
	country, tag := strings.ToUpper(q.Country), fold.Key(q.Tag)
	var playing []bool
	code := unique.Make(country)
	if q.HasNowPlaying != nil {
		now := time.Now()
		x.store.EachAiring(func(a store.Airing) {
			playing = append(playing, make([]bool, int(a.Station.Num)-len(playing))...)
			playing = append(playing, !a.Stale(now))
		})
	}
	return func(e *stationEntry) bool {
		return (country == "" || e.country == code) && (tag == "" || e.hasTag(tag)) &&
			(q.HasNowPlaying == nil || *q.HasNowPlaying == (int(e.num) < len(playing) && playing[e.num]))
	}
}

// stationCache keeps names and tags folded, from when a search first needs them.
type stationCache struct {
	mu      sync.Mutex
	version uint64
	entries []stationEntry // by station number
}

type stationEntry struct {
	station *store.Station
	country unique.Handle[string] // so that a scan need not visit the station
	num     store.StationNum
	shown   bool
	// votes stay as first seen, so that a directory sync moves no station past a cursor.
	votes uint32
	name  text
	tags  []string
}

func (c *stationCache) each(s *store.Store, visit func(*stationEntry)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version := s.StationsVersion(); c.entries == nil || version != c.version {
		c.version = version
		c.reload(s.Stations())
	}
	for i := range c.entries {
		if c.entries[i].shown {
			visit(&c.entries[i])
		}
	}
}

func (c *stationCache) reload(stations []*store.Station) {
	for i := range c.entries {
		c.entries[i].shown = false
	}
	for _, st := range slices.Backward(stations) {
		c.entries = append(c.entries, make([]stationEntry, max(0, int(st.Num)+1-len(c.entries)))...)
		e := &c.entries[st.Num]
		if e.station == nil {
			e.votes = uint32(max(st.Votes, 0))
		}
		if e.station != st {
			*e = stationEntry{station: st, country: unique.Make(st.Country), num: st.Num, votes: e.votes}
		}
		e.shown = true
	}
}

func (e *stationEntry) match(r round) (rank, bool) {
	if len(r[0].words) == 0 {
		return rankWords, true
	}
	if e.name.isZero() {
		e.name = nameText(e.station.Name)
	}
	return r.match(&e.name)
}

func (e *stationEntry) hasTag(key string) bool {
	for _, tag := range e.station.Tags[len(e.tags):] {
		e.tags = append(e.tags, fold.Key(tag))
	}
	return slices.Contains(e.tags, key)
}
