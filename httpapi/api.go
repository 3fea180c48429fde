// Package httpapi is the public HTTP API, and the JSON shapes that the admin's API and the commands share with it.
package httpapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/store"
)

// Mux is where routes are registered. It takes the patterns of http.ServeMux.
type Mux interface {
	HandleFunc(pattern string, h func(http.ResponseWriter, *http.Request))
	http.Handler
}

// Config is what the API serves.
type Config struct {
	Store   *store.Store
	Search  *search.Index
	Version string
	Log     *slog.Logger
}

type server struct {
	Config
	api huma.API
}

// Register adds /v1, /healthz and /openapi.json to mux. It takes "/v1/" for every method, so a catch-all on the
// same mux must be "/", not "GET /".
func Register(mux Mux, c Config) {
	public := newPublicMux(mux)
	s := &server{c, newHuma(public, c.Version)}
	get(s, "/v1/now-playing/search", "searchNowPlaying", "Search what is on air now", s.searchNowPlaying)
	get(s, "/v1/stations", "listStations", "List or search stations", s.listStations)
	get(s, "/v1/stations/{id}", "getStation", "Get a station", s.getStation)
	get(s, "/v1/stations/{id}/now-playing", "getNowPlaying", "Get a station's newest play", s.getNowPlaying)
	get(s, "/v1/stations/{id}/history", "listStationPlays", "List a station's plays, newest first", s.listStationPlays)
	get(s, "/v1/tracks/search", "searchTracks", "Search the tracks ever played", s.searchTracks)
	get(s, "/v1/tracks/{id}", "getTrack", "Get a track", s.getTrack)
	get(s, "/v1/tracks/{id}/plays", "listTrackPlays", "List a track's plays, newest first", s.listTrackPlays)
	get(s, "/healthz", "getHealth", "Check that the server works", s.getHealth)
	public.HandleFunc("GET /openapi.json", s.openAPIHandler())
	public.refuseTheRest("/v1", "/v1/", "/healthz", "/openapi.json")
}

// get registers a read. Whatever error it returns reaches the client as a Problem.
func get[In, Out any](s *server, path, id, summary string, handle func(*In) (*Out, error)) {
	op := huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary}
	huma.Register(s.api, op, func(_ context.Context, in *In) (*Out, error) {
		out, err := handle(in)
		if err != nil {
			return nil, s.problem(path, err)
		}
		return out, nil
	})
}

func (s *server) problem(route string, err error) Problem {
	if p, ok := errors.AsType[Problem](err); ok {
		return p
	}
	if errors.Is(err, store.ErrBadCursor) {
		return badParameter("cursor", "expected the next_cursor of an earlier answer")
	}
	s.Log.Error("cannot answer a request", "route", route, "error", err)
	return internalError()
}

type answer[T any] struct{ Body T }

type single[T any] struct {
	Data T `json:"data"`
}

type list[T any] struct {
	Data       []T    `json:"data" nullable:"false"`
	NextCursor string `json:"next_cursor,omitempty" doc:"Present when there is more."`
}

func one[T any](v T) *answer[single[T]] { return &answer[single[T]]{single[T]{v}} }

type health struct {
	Status  string `json:"status" enum:"ok"`
	Version string `json:"version"`
}

func (s *server) getHealth(*struct{}) (*answer[single[health]], error) {
	if s.Store.Failure() != nil {
		return nil, cannotWrite()
	}
	return one(health{"ok", s.Version}), nil
}
