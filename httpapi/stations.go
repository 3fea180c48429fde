package httpapi

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/store"
)

type idInput struct {
	ID string `path:"id"`
}

type stationsInput struct {
	Q             string `query:"q" maxLength:"120" doc:"Words of the name."`
	Country       string `query:"country" pattern:"^[A-Za-z]{2}$" patternDescription:"a country code such as DE"`
	Tag           string `query:"tag" maxLength:"120"`
	HasNowPlaying bool   `query:"has_now_playing" doc:"Only stations with, or only those without, a title that is not stale."`
	Limit         int    `query:"limit" minimum:"1" maximum:"1000" default:"50"`
	Cursor        string `query:"cursor" maxLength:"64"`

	hasNowPlaying *bool
}

// Resolve tells false from absent.
func (in *stationsInput) Resolve(ctx huma.Context) []error {
	if ctx.Query("has_now_playing") != "" {
		in.hasNowPlaying = &in.HasNowPlaying
	}
	return nil
}

func (s *server) listStations(in *stationsInput) (*answer[list[Station]], error) {
	found, next, err := s.Search.Stations(search.StationQuery{
		Text: in.Q, Country: in.Country, Tag: in.Tag, HasNowPlaying: in.hasNowPlaying, Limit: in.Limit, Cursor: in.Cursor,
	})
	return &answer[list[Station]]{list[Station]{mapped(found, NewStation), next}}, err
}

func (s *server) station(id string) (*store.Station, error) {
	if st, ok := s.Store.Station(id); ok {
		return st, nil
	}
	return nil, notFound("station")
}

func (s *server) getStation(in *idInput) (*answer[single[Station]], error) {
	st, err := s.station(in.ID)
	if err != nil {
		return nil, err
	}
	return one(NewStation(st)), nil
}

func (s *server) listStationPlays(in *playsInput) (*huma.StreamResponse, error) {
	st, err := s.station(in.ID)
	if err != nil {
		return nil, err
	}
	return s.plays(in, "history.csv", func(w store.Window) (store.Page, error) { return s.Store.StationPlays(st.Num, w) })
}
