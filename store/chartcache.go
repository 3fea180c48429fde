package store

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	bolt "go.etcd.io/bbolt"
)

// A chart costs a pass over its days, so it is kept for a time in proportion to what that took.
const (
	// DefaultChartDays is the period of a chart that names none.
	DefaultChartDays = 7
	chartsKept       = 24
	chartRest        = 100 // times as long as the pass
	// A pass up to quickChart is made again while the visitor waits, and a longer one behind their back.
	quickChart = 20 * time.Millisecond
	// chartDrift is how far the window may slide while nothing plays.
	chartDrift = time.Minute
)

// ChartQuery selects a chart.
type ChartQuery struct {
	Artists bool // rather than tracks
	Days    int  // up to now
	Country string
	Limit   int
}

// ChartEntry has a Track or an Artist.
type ChartEntry struct {
	Track           *Track
	Artist          *Artist
	Plays, Stations int
	Countries       []string // most stations first
}

type chartCache struct {
	making  chan struct{} // one pass at a time
	wanted  chan chartKind
	waiting *atomic.Int32 // visitors
	mu      *sync.Mutex   // kept and all that is in it
	kept    *simplelru.LRU[chartKind, *charts]
}

func newChartCache() chartCache {
	kept, _ := simplelru.NewLRU[chartKind, *charts](chartsKept, nil) // it fails only for a size below one
	return chartCache{making: make(chan struct{}, 1), wanted: make(chan chartKind, chartsKept), waiting: new(atomic.Int32), mu: new(sync.Mutex), kept: kept}
}

// Chart ranks by the number of stations, and then by plays, leaving out those of a station that loops the entry.
// It also returns when the plays were counted.
func (s *Store) Chart(ctx context.Context, q ChartQuery) (entries []ChartEntry, asOf time.Time, err error) {
	kind, country := chartKind{min(max(q.Days, 1), MaxChartDays), q.Artists}, strings.ToUpper(q.Country)
	s.charts.waiting.Add(1)
	defer s.charts.waiting.Add(-1)
	var keys []uint32
	read := func(c *charts) {
		s.follow(c)
		list := c.byCountry[country]
		for _, st := range list[:min(len(list), q.Limit, MaxChartLength)] {
			e := ChartEntry{Plays: int(st.plays), Stations: int(st.stations), Countries: []string{country}}
			if country == world {
				e.Countries = c.countriesOf(st.key)
			}
			keys, entries = append(keys, st.key), append(entries, e)
		}
		asOf = c.made
	}
	for asked, waited := time.Now(), false; !s.useCharts(kind, waited, read); waited = true {
		if s.remakeCharts(ctx, kind, asked); ctx.Err() != nil {
			return nil, asOf, ctx.Err()
		}
	}
	shown := entries[:0]
	err = s.db.View(func(tx *bolt.Tx) error {
		for i, e := range entries {
			if q.Artists {
				e.Artist = s.readArtist(tx, keys[i])
			} else if t := s.readTrack(tx, TrackNum(keys[i])); t != nil && t.Plays > 0 {
				e.Track = t
			}
			if e.Artist != nil || e.Track != nil {
				shown = append(shown, e)
			}
		}
		return nil
	})
	return shown, asOf, err
}

// useCharts calls read unless the visitor must wait for a new pass.
func (s *Store) useCharts(kind chartKind, waited bool, read func(*charts)) bool {
	s.charts.mu.Lock()
	defer s.charts.mu.Unlock()
	c, found := s.charts.kept.Get(kind)
	if !found || c.pastVersion != s.pastVersion.Load() {
		return false
	}
	if age := time.Since(c.made); !waited && s.outdated(c, age) {
		// One that nobody asked for in hours is too old to show.
		if c.took <= quickChart || age > time.Hour+chartRest*c.took {
			return false
		}
		select {
		case s.charts.wanted <- kind:
		default:
		}
	}
	read(c)
	return true
}

func (s *Store) outdated(c *charts, age time.Duration) bool {
	if c.took > quickChart/4 && age < chartRest*c.took {
		return false
	}
	return age > chartDrift || age >= 0 && (c.seq != s.Seq() || c.stationsVersion != s.StationsVersion())
}

func (s *Store) remakeCharts(ctx context.Context, kind chartKind, asked time.Time) {
	select {
	case s.charts.making <- struct{}{}:
		defer func() { <-s.charts.making }()
	case <-ctx.Done():
		return
	}
	s.charts.mu.Lock()
	c, found := s.charts.kept.Peek(kind)
	fresh := found && c.pastVersion == s.pastVersion.Load() && !s.outdated(c, asked.Sub(c.made))
	s.charts.mu.Unlock()
	if fresh {
		return
	}
	if c = s.makeCharts(ctx, kind); c != nil {
		s.charts.mu.Lock()
		defer s.charts.mu.Unlock()
		s.charts.kept.Add(kind, c)
	}
}

// refreshCharts makes the slow charts that visitors found outdated, and keeps those that the site links to ready.
func (s *Store) refreshCharts(ctx context.Context) {
	const firstAfter, keepWarm = 10 * time.Second, 50 * time.Minute
	warm := time.NewTimer(firstAfter)
	defer warm.Stop()
	ready := []chartKind{{DefaultChartDays, false}, {1, false}, {1, true}, {DefaultChartDays, true}, {30, false}, {30, true}}
	for made := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-warm.C:
			s.remakeCharts(ctx, ready[made%len(ready)], time.Now())
			if made++; made < len(ready) {
				warm.Reset(firstAfter)
			} else {
				warm.Reset(keepWarm / time.Duration(len(ready)))
			}
		case kind := <-s.charts.wanted:
			s.remakeCharts(ctx, kind, time.Now())
		}
	}
}
