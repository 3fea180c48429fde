package httpapi_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

func TestBadParametersAreNamed(t *testing.T) {
	s := newSite(t)
	s.add(store.Details{ID: "a"})
	long := strings.Repeat("x", 121)
	for route, queries := range map[string][]string{
		"/v1/now-playing/search?": {"q=", "q=x", "q=+++", "q=" + long, "q=100%"},
		"/v1/now-playing/search?q=ab&": {
			"max_age_seconds=29", "max_age_seconds=901", "max_age_seconds=0", "country=Germany", "limit=0", "limit=201", "limit=x",
		},
		"/v1/tracks/search?": {"q=", "q=+", "q=" + long, "limit=-1&q=a"},
		"/v1/stations?":      {"has_now_playing=maybe", "cursor=x", "limit=1001", "limit=99999999999999999999", "tag=%zz", "q=" + long},
		"/v1/stations/a/history?": {
			"from=yesterday", "to=2024-02-30", "from=2024-03-02&to=2024-03-01", "to=2024-03-01T10:00:00", "cursor=x", "format=xml",
			"limit=0", "cursor=x&format=csv",
		},
	} {
		for _, query := range queries {
			name, _, _ := strings.Cut(query, "=")
			if detail := s.problem(http.MethodGet, route+query, 400, "invalid_parameter"); !strings.HasPrefix(detail, name+": ") {
				t.Errorf("%s%s: %q", route, query, detail)
			}
		}
	}
}

func TestAnErrorSaysWhatWasExpected(t *testing.T) {
	s := newSite(t)
	s.expect("detail", s.problem(http.MethodGet, "/v1/tracks/search?q=a&limit=201", 400, "invalid_parameter"), "limit: expected number <= 200")
}

func TestWrongPathsAndMethods(t *testing.T) {
	s := newSite(t)
	s.add(store.Details{ID: "a"})
	for _, path := range []string{"/v1", "/v1/", "/v1/nothing", "/v1/stations/", "/v1/stations/a/x", "/v1/stations/b", "/v1/tracks/x"} {
		s.problem(http.MethodGet, path, 404, "not_found")
	}
	s.problem(http.MethodPost, "/v1/nothing", 404, "not_found")
	s.problem(http.MethodGet, "/v1/stations/a/now-playing", 404, "no_title")
	for _, path := range []string{"/v1/stations", "/v1/stations/a/history", "/healthz", "/openapi.json"} {
		s.problem(http.MethodDelete, path, 405, "method_not_allowed")
		s.expect("Allow", s.do(http.MethodPost, path).header.Get("Allow"), "GET, HEAD, OPTIONS")
		if r := s.do(http.MethodOptions, path); r.status != 204 || !strings.Contains(r.header.Get("Access-Control-Allow-Methods"), "GET") {
			t.Errorf("preflight of %s: %+v", path, r)
		}
		if r := s.do(http.MethodHead, path); r.status != 200 {
			t.Errorf("HEAD %s: %+v", path, r)
		}
	}
}

func TestAFailingStoreGivesNoCause(t *testing.T) {
	s := newSite(t)
	st := s.add(store.Details{ID: "a"})
	s.play(st, time.Now(), "A - B")
	s.must(s.store.Close())
	s.read(st, time.Now().Add(time.Minute), titleOf("A - C"))
	cause := s.store.Flush()
	if cause == nil {
		t.Fatal("the store did not fail")
	}
	for _, detail := range []string{
		s.problem(http.MethodGet, "/healthz", 503, "storage_failing"),
		s.problem(http.MethodGet, "/v1/stations/a/history", 500, "internal_error"),
	} {
		if strings.Contains(detail, cause.Error()) || strings.Contains(detail, s.store.Dir()) {
			t.Error(detail)
		}
	}
}
