package httpapi_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
)

type document struct {
	Paths map[string]map[string]struct {
		Parameters []struct{ Name, In string }
		Responses  map[string]struct {
			Content map[string]struct{ Schema *huma.Schema }
		}
	}
	Components struct{ Schemas map[string]*huma.Schema }
}

func (s *site) openAPI() (doc document) {
	s.must(json.Unmarshal([]byte(s.get("/openapi.json")), &doc))
	return doc
}

func (s *site) checkAgainstOpenAPI(path string) {
	s.Helper()
	s.checkReply(http.MethodGet, path, s.do(http.MethodGet, path))
}

func (s *site) checkReply(method, path string, r reply) (route string) {
	s.Helper()
	doc, routes := s.openAPI(), http.NewServeMux()
	for route := range doc.Paths {
		routes.Handle(route, routes)
	}
	_, route = routes.Handler(httptest.NewRequest(http.MethodGet, path, nil))
	responses := doc.Paths[route][strings.ToLower(method)].Responses
	response, listed := responses[strconv.Itoa(r.status)]
	if r.status >= http.StatusBadRequest {
		response, listed = responses["default"]
	}
	if !listed {
		s.Fatalf("the document has no %d for %s %s", r.status, method, route)
	}
	if r.status != http.StatusNoContent {
		s.fits(path, response.Content[r.header.Get("Content-Type")].Schema, r.body)
	}
	return route
}

func (s *site) fits(what string, schema *huma.Schema, text string) {
	s.Helper()
	registry := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	for name, schema := range s.openAPI().Components.Schemas {
		schema.AdditionalProperties = false // so that a field which the document lacks fails too
		schema.PrecomputeMessages()
		registry.Map()[name] = schema
	}
	var body any
	s.must(json.Unmarshal([]byte(text), &body))
	var result huma.ValidateResult
	huma.Validate(registry, schema, huma.NewPathBuffer(nil, 0), huma.ModeReadFromServer, body, &result)
	if len(result.Errors) > 0 {
		s.Errorf("%s does not fit the document: %v", what, result.Errors)
	}
}

func TestOpenAPIListsTheRoutes(t *testing.T) {
	s := newSite(t)
	doc, got := s.openAPI(), ""
	for _, route := range slices.Sorted(maps.Keys(doc.Paths)) {
		if strings.HasPrefix(route, "/v1/wishlists") {
			continue
		}
		got += "\n" + route
		for _, p := range doc.Paths[route]["get"].Parameters {
			if p.In == "query" {
				got += " " + p.Name
			}
		}
	}
	s.expect("routes", got, `
/healthz
/v1/artists/{id} limit
/v1/artists/{id}/stats days tz limit
/v1/charts/artists days country limit
/v1/charts/tracks days country limit
/v1/events station q country sample last_event_id
/v1/now-playing/search q max_age_seconds country limit
/v1/stations q country tag has_now_playing limit cursor
/v1/stations/{id}
/v1/stations/{id}/history from to limit cursor format
/v1/stations/{id}/now-playing
/v1/stations/{id}/stats days tz limit
/v1/tracks/search q limit
/v1/tracks/{id}
/v1/tracks/{id}/plays from to limit cursor format
/v1/tracks/{id}/stats days tz limit`)
	s.checkAgainstOpenAPI("/v1/stations/unknown")
	s.checkAgainstOpenAPI("/v1/stations?limit=0")
	if text := s.get("/openapi.json"); strings.Contains(text, "ErrorModel") || strings.Contains(text, "$schema") {
		t.Error("the document has shapes that no answer has")
	}
}
