package web

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/tuneping/tuneping/store"
)

const chipsShown = 24

// places are the countries and tags that stations have.
type places struct {
	Countries             []option // by name
	TopCountries, TopTags []option
}

type option struct {
	Value, Label string
	Stations     int
}

// placeCache follows every change of the stations, so that it names nothing of one that opted out.
type placeCache struct {
	mu      sync.Mutex
	version uint64
	places  *places
}

func (c *placeCache) get(s *store.Store) *places {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version := s.StationsVersion(); c.places == nil || version != c.version {
		c.places, c.version = newPlaces(s.Stations()), version
	}
	return c.places
}

func newPlaces(stations []*store.Station) *places {
	countries, tags := map[string]int{}, map[string]int{}
	for _, st := range stations {
		countries[st.Country]++
		for _, tag := range st.Tags {
			tags[tag]++
		}
	}
	delete(countries, "")
	if len(tags) > 20*chipsShown { // most tags are one station's
		maps.DeleteFunc(tags, func(_ string, n int) bool { return n < 3 })
	}
	p := &places{Countries: byStations(countries, countryName), TopTags: byStations(tags, func(tag string) string { return tag })}
	p.TopCountries, p.TopTags = slices.Clone(p.Countries[:min(chipsShown, len(p.Countries))]), p.TopTags[:min(chipsShown, len(p.TopTags))]
	order := collate.New(language.English)
	slices.SortFunc(p.Countries, func(a, b option) int { return order.CompareString(a.Label, b.Label) })
	return p
}

func byStations(counts map[string]int, label func(string) string) (list []option) {
	for value, n := range counts {
		list = append(list, option{value, label(value), n})
	}
	slices.SortFunc(list, func(a, b option) int {
		return cmp.Or(cmp.Compare(b.Stations, a.Stations), cmp.Compare(a.Value, b.Value))
	})
	return list
}

// withCountry lets a shared link show its country in the list, even where we have no station there.
func withCountry(list []option, code string) []option {
	if slices.ContainsFunc(list, func(o option) bool { return o.Value == code }) {
		return list
	}
	return append([]option{{Value: code, Label: countryName(code)}}, list...)
}
