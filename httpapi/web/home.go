package web

import (
	"net/http"

	"github.com/tuneping/tuneping/store"
)

const latestOnHome = 15

type homeView struct {
	searchForm
	Summary summary
	Latest  []store.Play
	Found   *results // nil without a search
}

func (homeView) Page() string { return "home" }

func (s *site) home(w http.ResponseWriter, r *http.Request) {
	sum, err := s.summaries.get(s.Store)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	v := homeView{searchForm: readSearch(r.URL.Query(), sum.countries), Summary: sum}
	country := v.Countries.Chosen
	switch {
	case v.Hint != "":
		s.render(w, http.StatusBadRequest, v)
		return
	case v.Query != "":
		v.Found, err = s.find(v.Query, country)
	default:
		v.Latest, _, err = s.newestOnAir(latestOnHome, func(a store.Airing) bool {
			return a.Track != 0 && (country == "" || a.Station.Country == country)
		})
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	s.render(w, http.StatusOK, v)
}
