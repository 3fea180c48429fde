package httpapi

import (
	"context"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store"
)

type chartInput struct {
	Days    int    `query:"days" minimum:"1" maximum:"90" default:"7" doc:"How many times 24 hours, up to now."`
	Country string `query:"country" pattern:"^[A-Za-z]{2}$" patternDescription:"a country code such as DE"`
	Limit   int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

type chart[T any] struct {
	Country *string   `json:"country" doc:"Null for the whole world."`
	Days    int       `json:"days"`
	AsOf    time.Time `json:"as_of" doc:"When the plays were counted."`
	Data    []T       `json:"data" nullable:"false"`
}

// Standing is a place in a chart.
type Standing struct {
	Rank      int            `json:"rank"`
	Plays     int            `json:"plays"`
	Stations  int            `json:"stations" doc:"How many stations played it. The chart goes by this first."`
	Countries []chartCountry `json:"countries" nullable:"false" doc:"Most stations first."`
}

type chartCountry struct {
	Country string `json:"country"`
}

type trackStanding struct {
	Standing
	Track Track `json:"track"`
}

type artistStanding struct {
	Standing
	Artist Artist `json:"artist"`
}

func (s *server) chartTracks(ctx context.Context, in *chartInput) (*answer[chart[trackStanding]], error) {
	return newChart(ctx, s.Store, in, false, func(st Standing, e store.ChartEntry) trackStanding { return trackStanding{st, *NewTrack(e.Track)} })
}

func (s *server) chartArtists(ctx context.Context, in *chartInput) (*answer[chart[artistStanding]], error) {
	return newChart(ctx, s.Store, in, true, func(st Standing, e store.ChartEntry) artistStanding { return artistStanding{st, newArtist(e.Artist)} })
}

func newChart[T any](ctx context.Context, s *store.Store, in *chartInput, artists bool, row func(Standing, store.ChartEntry) T) (*answer[chart[T]], error) {
	entries, asOf, err := s.Chart(ctx, store.ChartQuery{Artists: artists, Days: in.Days, Country: in.Country, Limit: in.Limit})
	c := chart[T]{Days: in.Days, AsOf: asOf.UTC().Truncate(time.Minute), Data: make([]T, len(entries))}
	if in.Country != "" {
		c.Country = new(strings.ToUpper(in.Country))
	}
	for i, e := range entries {
		countries := mapped(e.Countries, func(code string) chartCountry { return chartCountry{code} })
		c.Data[i] = row(Standing{i + 1, e.Plays, e.Stations, countries}, e)
	}
	return &answer[chart[T]]{c}, err
}
