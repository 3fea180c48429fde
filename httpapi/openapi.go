package httpapi

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi/sse"
)

func (s *server) openAPIHandler() http.HandlerFunc {
	doc := completed(s.api.OpenAPI())
	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(doc) })
	return func(w http.ResponseWriter, _ *http.Request) {
		body, err := document()
		if err != nil {
			WriteProblem(w, s.problem("/openapi.json", err))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	}
}

// completed adds to the document what huma cannot read from the types.
func completed(doc *huma.OpenAPI) *huma.OpenAPI {
	schemas := doc.Components.Schemas
	problem, rows := schemas.Schema(reflect.TypeFor[Problem](), true, ""), schemas.Schema(reflect.TypeFor[list[Row]](), true, "")
	text := &huma.Schema{Type: huma.TypeString}
	for _, op := range Operations(doc) {
		op.Responses["default"].Content[problemType].Schema = problem
		switch {
		case slices.ContainsFunc(op.Parameters, func(p *huma.Param) bool { return p.Name == "cursor" }) && op.Responses["200"].Content == nil:
			op.Responses["200"].Content = map[string]*huma.MediaType{"application/json": {Schema: rows}, "text/csv": {Schema: text}}
		case strings.HasSuffix(op.Path, "/events"):
			op.Responses["200"].Content = map[string]*huma.MediaType{sse.ContentType: {Schema: text}}
		}
	}
	doc.Paths["/v1/events"].Get.Responses["200"].Description = "The data of each event is a Row."
	doc.Paths[listPath+"/events"].Get.Responses["200"].Description = "The data of each event is a Playing."
	schemas.Map()["Playing"].Properties["play"] = schemas.Schema(reflect.TypeFor[Row](), true, "")
	delete(schemas.Map(), "ErrorModel")
	delete(schemas.Map(), "ErrorDetail")
	// The schemas of requests stay strict, since huma checks bodies against them.
	strict := map[*huma.Schema]bool{}
	for _, op := range Operations(doc) {
		if op.RequestBody != nil && op.RequestBody.Content["application/json"] != nil {
			strict[schemas.SchemaFromRef(op.RequestBody.Content["application/json"].Schema.Ref)] = true
		}
	}
	for _, schema := range schemas.Map() {
		if !strict[schema] {
			schema.AdditionalProperties = nil // answers may gain fields
		}
		if track := schema.Properties["track"]; track != nil && schema.Properties["raw_title"] != nil {
			nullable := *schemas.SchemaFromRef(track.Ref)
			nullable.Nullable, nullable.AdditionalProperties, nullable.Description = true, nil, "Null when it is no song."
			nullable.Title, schema.Properties["track"] = "Track", &nullable
		}
	}
	return doc
}

// Operations lists the routes by their paths.
func Operations(doc *huma.OpenAPI) (list []*huma.Operation) {
	for _, name := range slices.Sorted(maps.Keys(doc.Paths)) {
		path := doc.Paths[name]
		list = append(list, path.Get, path.Post, path.Patch, path.Delete)
	}
	return slices.DeleteFunc(list, func(op *huma.Operation) bool { return op == nil })
}
