package web

import (
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/tuneping/tuneping/store"
)

// summaryLife keeps a scan of every title off most requests.
const summaryLife = 5 * time.Second

// summary is the instance in numbers. It names no station and no title, so it may be kept for a moment.
type summary struct {
	store.Totals
	countries []string // codes, in the order of their names
	// How the reads are going, counted only while nothing is on air.
	Tried, Untitled, Unreachable int
}

type summaryCache struct {
	mu       sync.Mutex
	summary  summary
	at       time.Time
	stations uint64 // the store's StationsVersion, which an opt-out raises
	seq      uint64
}

func (c *summaryCache) get(s *store.Store) (summary, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, stations, seq := time.Now(), s.StationsVersion(), s.Seq()
	firstTitles := c.summary.OnAir == 0 && seq != c.seq
	if now.Sub(c.at) < summaryLife && stations == c.stations && !firstTitles {
		return c.summary, nil
	}
	sum, err := summarise(s, now)
	if err == nil {
		c.summary, c.at, c.stations, c.seq = sum, now, stations, seq
	}
	return sum, err
}

func summarise(s *store.Store, now time.Time) (summary, error) {
	stations := s.Stations()
	sum := summary{Totals: s.Totals(now), countries: countriesOf(stations)}
	if sum.OnAir > 0 {
		return sum, nil
	}
	health, err := s.StreamHealth().All()
	for _, st := range stations {
		switch health[st.URL.String()].State {
		case "", store.StateNew, store.StateWaiting, store.StateUnlisted:
			continue
		case store.StateNoTitles:
			sum.Untitled++
		case store.StatePaused, store.StateFailing, store.StateRetired:
			sum.Unreachable++
		}
		sum.Tried++
	}
	return sum, err
}

func countriesOf(stations []*store.Station) []string {
	names := map[string]string{}
	for _, st := range stations {
		if st.Country != "" && names[st.Country] == "" {
			names[st.Country] = countryName(st.Country)
		}
	}
	order := collate.New(language.English)
	return slices.SortedFunc(maps.Keys(names), func(a, b string) int { return order.CompareString(names[a], names[b]) })
}

// withCountry lets a shared link show its country in the list, even where we have no station there.
func withCountry(codes []string, code string) []string {
	if slices.Contains(codes, code) {
		return codes
	}
	return append([]string{code}, codes...)
}
