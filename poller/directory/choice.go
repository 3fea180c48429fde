package directory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// Choice narrows the directory. A station must be in one of the countries and have one of the tags.
type Choice struct {
	Countries, Tags []string
	// MaxStations keeps the most popular. 0 keeps all.
	MaxStations int
}

// Checked gives the choice in canonical form.
func (c Choice) Checked() (Choice, error) {
	checked := Choice{MaxStations: c.MaxStations}
	for _, country := range c.Countries {
		code, err := checkCountry(country)
		if err != nil {
			return c, err
		}
		checked.Countries = append(checked.Countries, code)
	}
	for _, tag := range c.Tags {
		checked.Tags = append(checked.Tags, fold.Key(tag))
	}
	return checked, nil
}

func checkCountry(text string) (string, error) {
	if code := countryCode(text); code != "" {
		return code, nil
	}
	return "", fmt.Errorf("%q is not a country; give its two-letter code, such as DE", text)
}

// choose gives no places away while the list is not whole, since the stations that it lacks keep theirs.
func (c Choice) choose(s *store.Store, list []store.Details, whole bool) []bool {
	placed := map[string]bool{}
	for _, st := range append(s.Stations(), s.WaitingStations()...) {
		placed[st.ID] = st.Wanted()
	}
	type entry struct{ index, popularity int }
	var matching []entry
	for i := range list {
		d := &list[i]
		if c.Countries != nil && !slices.Contains(c.Countries, d.Country) || s.Excluded(store.Hop{URL: d.URL}) != nil ||
			c.Tags != nil && !slices.ContainsFunc(d.Tags, func(tag string) bool { return slices.Contains(c.Tags, fold.Key(tag)) }) {
			continue
		}
		if whole || c.MaxStations == 0 || placed[d.ID] {
			matching = append(matching, entry{i, store.Claim(d.Popularity(), placed[d.ID])})
		}
	}
	if c.MaxStations > 0 && len(matching) > c.MaxStations {
		slices.SortStableFunc(matching, func(a, b entry) int { return cmp.Compare(b.popularity, a.popularity) })
		matching = matching[:c.MaxStations]
	}
	chosen := make([]bool, len(list))
	for _, e := range matching {
		chosen[e.index] = true
	}
	return chosen
}
