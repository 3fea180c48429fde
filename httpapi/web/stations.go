package web

import (
	"net/http"
	"time"

	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/store"
)

const stationsPerPage = 40

type stationsView struct {
	searchForm
	Tag    string
	OnAir  bool
	Rows   []stationRow
	Pager  pager
	Places *places
}

func (stationsView) Page() string { return "stations" }

// Filtered tells an empty result from an empty instance.
func (v stationsView) Filtered() bool {
	return v.Query != "" || v.Tag != "" || v.Countries.Chosen != "" || v.OnAir || v.Pager.First != ""
}

type stationRow struct {
	Station *store.Station
	Playing *store.Play // nil unless a title is on air
}

func (s *site) stations(r *http.Request) (view, error) {
	query := r.URL.Query()
	v := stationsView{searchForm: s.readSearch(query), Tag: typed(query.Get("tag")), OnAir: query.Get("on_air") == "1", Places: s.places.get(s.Store)}
	if v.Hint != "" {
		return v, nil
	}
	q := search.StationQuery{Text: v.Query, Country: v.Countries.Chosen, Tag: v.Tag, Limit: stationsPerPage, Cursor: query.Get("cursor")}
	if v.OnAir {
		q.HasNowPlaying = &v.OnAir
	}
	rows, next, err := s.findStations(q)
	v.Rows, v.Pager = rows, newPager(r.URL, next)
	return v, err
}

func (s *site) findStations(q search.StationQuery) (rows []stationRow, next string, err error) {
	stations, next, err := s.Search.Stations(q)
	if err != nil {
		return nil, "", err
	}
	for _, st := range stations {
		newest, err := s.newestPlay(st)
		if err != nil {
			return nil, "", err
		}
		if newest != nil && newest.Stale(time.Now()) {
			newest = nil
		}
		rows = append(rows, stationRow{st, newest})
	}
	return rows, next, nil
}
