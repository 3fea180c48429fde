package web

import (
	"net/http"
	"time"

	"github.com/tuneping/tuneping/store"
)

const latestOnHome, mostHeardOnHome = 10, 10

type homeView struct {
	searchForm
	Totals    store.Totals
	Progress  *progress // while the first reads are under way
	Latest    []store.Play
	MostHeard []store.HeardOn
	Found     *results // nil without a search
}

func (homeView) Page() string { return "home" }

// progress is how far a new instance has come.
type progress struct {
	census
	// Fetching is set until the first list of stations has come, and Stalled where the last try failed.
	Fetching, Stalled bool
}

func (s *site) home(r *http.Request) (_ view, err error) {
	v := homeView{searchForm: s.readSearch(r.URL.Query())}
	country := v.Countries.Chosen
	switch {
	case v.Hint != "":
		return v, nil
	case v.Query != "":
		v.Found, err = s.find(r, v.Query, country)
		return v, err
	}
	v.Totals = s.Store.Totals(time.Now())
	if v.Progress, err = s.progress(v.Totals); err != nil {
		return nil, err
	}
	if v.MostHeard, err = s.Store.MostOnAir(country, mostHeardOnHome); err != nil {
		return nil, err
	}
	v.Latest, _, err = s.newestOnAir(latestOnHome, func(a store.Airing) bool { return a.Track != 0 && (country == "" || a.Station.Country == country) })
	return v, err
}

// progress is nil once titles are on air and nine stations in ten have been tried.
func (s *site) progress(totals store.Totals) (*progress, error) {
	if totals.OnAir > 0 && 2*totals.OnAir >= totals.Stations {
		return nil, nil
	}
	c, err := s.census.get()
	if err != nil || totals.OnAir > 0 && 10*c.Tried >= 9*c.Stations {
		return nil, err
	}
	sync, err := s.Store.DirectoryState().Get()
	fetching := s.Instance.Directory && sync.Synced.IsZero()
	return &progress{c, fetching, fetching && sync.Problem != ""}, err
}
