// Package httpapi is the public HTTP API, and the JSON shapes that the admin's API and the commands share with it.
package httpapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/wishlist"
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
	// PublicURL may be empty.
	PublicURL string
	Log       *slog.Logger
	Wishlists *wishlist.Service
	Limits    visitor.Limits
	// Stalled, if set, says what has stopped working, in words fit for any visitor.
	Stalled func() error
}

type server struct {
	Config
	api        huma.API
	events     eventCache
	wholeSeats *visitor.Seats
}

// Register adds /v1, /healthz and /openapi.json to mux. It takes "/v1/" for every method, so a catch-all on the
// same mux must be "/", not "GET /". It returns the routes' document.
func Register(mux Mux, c Config) *huma.OpenAPI {
	public := publicMux{mux, http.NewServeMux(), c.Limits.Requests}
	s := &server{Config: c, api: newHuma(public, c.Version), wholeSeats: visitor.NewSeats(maxWhole, maxWholeEach)}
	get(s, "/v1/now-playing/search", "searchNowPlaying", "Search what is on air now", s.searchNowPlaying)
	get(s, "/v1/stations", "listStations", "List or search stations", s.listStations)
	get(s, "/v1/stations/{id}", "getStation", "Get a station", s.getStation)
	get(s, "/v1/stations/{id}/now-playing", "getNowPlaying", "Get a station's newest play", s.getNowPlaying)
	get(s, "/v1/stations/{id}/history", "listStationPlays", "List a station's plays, newest first", s.listStationPlays)
	get(s, "/v1/stations/{id}/stats", "getStationStats", "Get a station's most played, and how much it repeats", s.getStationStats)
	get(s, "/v1/tracks/search", "searchTracks", "Search the tracks ever played", s.searchTracks)
	get(s, "/v1/tracks/{id}", "getTrack", "Get a track", s.getTrack)
	get(s, "/v1/tracks/{id}/plays", "listTrackPlays", "List a track's plays, newest first", s.listTrackPlays)
	get(s, "/v1/tracks/{id}/stats", "getTrackStats", "Get when and where a track plays", s.getTrackStats)
	get(s, "/v1/artists/{id}", "getArtist", "Get an artist and their tracks", s.getArtist)
	get(s, "/v1/artists/{id}/stats", "getArtistStats", "Get when and where an artist plays", s.getArtistStats)
	route(s, read("/v1/charts/tracks", "chartTracks", "Rank tracks"), s.chartTracks)
	route(s, read("/v1/charts/artists", "chartArtists", "Rank artists"), s.chartArtists)
	get(s, "/v1/events", "streamEvents", "Follow plays as server-sent events", s.streamEvents)
	if base := BasePath(c.PublicURL); base != "" {
		s.api.OpenAPI().Servers = []*huma.Server{{URL: base}}
	}
	s.registerWishlists()
	get(s, "/healthz", "getHealth", "Check that the server works", s.getHealth)
	public.HandleFunc("GET /openapi.json", s.openAPIHandler())
	public.refuseTheRest("/v1", "/v1/", "/healthz", "/openapi.json")
	return s.api.OpenAPI()
}

func read(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary}
}

func get[In, Out any](s *server, path, id, summary string, handle func(*In) (*Out, error)) {
	route(s, read(path, id, summary), func(_ context.Context, in *In) (*Out, error) { return handle(in) })
}

// route registers an operation. Whatever error it returns reaches the client as a Problem.
func route[In, Out any](s *server, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(op.Path, err)
		}
		return out, nil
	})
}

func (s *server) problem(route string, err error) Problem {
	if p, ok := errors.AsType[Problem](err); ok {
		return p
	}
	if p, ok := WishlistProblem(err); ok {
		return p
	}
	if errors.Is(err, store.ErrBadCursor) {
		return badParameter("cursor", "expected the next_cursor of an earlier answer")
	}
	if !errors.Is(err, context.Canceled) {
		s.Log.Error("cannot answer a request", "route", route, "error", err)
	}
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

// mapped is never nil, so that an empty list is [] in JSON.
func mapped[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, v := range list {
		out[i] = f(v)
	}
	return out
}

type health struct {
	Status  string `json:"status" enum:"ok"`
	Version string `json:"version"`
}

func (s *server) getHealth(*struct{}) (*answer[single[health]], error) {
	if s.Store.Failure() != nil {
		return nil, cannotWrite()
	}
	if s.Stalled != nil {
		if err := s.Stalled(); err != nil {
			return nil, stalled(err)
		}
	}
	return one(health{"ok", s.Version}), nil
}
