package web

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/tuneping/tuneping/store"
)

const chartLength = 50

type chartsView struct {
	searchForm
	Artists        bool
	Days           int
	Kinds, Periods []tab
	Entries        []chartEntry
}

func (chartsView) Page() string { return "charts" }

type tab struct {
	Label, Link string
	Current     bool
}

type chartEntry struct {
	store.ChartEntry
	Rank, Width int
}

func (s *site) charts(r *http.Request) (view, error) {
	query := r.URL.Query()
	v := chartsView{searchForm: s.readSearch(query), Artists: query.Get("of") == "artists", Days: store.DefaultChartDays}
	if text := query.Get("days"); text != "" {
		if v.Days, _ = strconv.Atoi(text); v.Days < 1 || v.Days > store.MaxChartDays {
			v.Days, v.Hint = store.DefaultChartDays, "A chart covers from 1 to "+strconv.Itoa(store.MaxChartDays)+" days."
		}
	}
	to := func(label string, artists bool, days int) tab {
		link := url.Values{"days": {strconv.Itoa(days)}}
		if artists {
			link.Set("of", "artists")
		}
		if v.Countries.Chosen != "" {
			link.Set("country", v.Countries.Chosen)
		}
		return tab{label, "/charts?" + link.Encode(), artists == v.Artists && days == v.Days}
	}
	v.Kinds = []tab{to("Tracks", false, v.Days), to("Artists", true, v.Days)}
	v.Periods = []tab{to("Day", v.Artists, 1), to("Week", v.Artists, 7), to("Month", v.Artists, 30)}
	if v.Hint != "" {
		return v, nil
	}
	entries, _, err := s.Store.Chart(r.Context(), store.ChartQuery{Artists: v.Artists, Days: v.Days, Country: v.Countries.Chosen, Limit: chartLength})
	for i, e := range entries {
		v.Entries = append(v.Entries, chartEntry{e, i + 1, max(1, 100*e.Stations/entries[0].Stations)})
	}
	return v, err
}
