package httpapi

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

func (s *server) openAPIHandler() http.HandlerFunc {
	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(completed(s.api.OpenAPI())) })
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
	for _, path := range doc.Paths {
		op := path.Get
		op.Responses["default"].Content[problemType].Schema = problem
		if slices.ContainsFunc(op.Parameters, func(p *huma.Param) bool { return p.Name == "format" }) {
			op.Responses["200"].Content = map[string]*huma.MediaType{
				"application/json": {Schema: rows}, "text/csv": {Schema: &huma.Schema{Type: huma.TypeString}},
			}
		}
	}
	delete(schemas.Map(), "ErrorModel")
	delete(schemas.Map(), "ErrorDetail")
	for _, schema := range schemas.Map() {
		schema.AdditionalProperties = nil // answers may gain fields
		if track := schema.Properties["track"]; track != nil {
			nullable := *schemas.SchemaFromRef(track.Ref)
			nullable.Nullable, nullable.AdditionalProperties, nullable.Description = true, nil, "Null when it is no song."
			schema.Properties["track"] = &nullable
		}
	}
	return doc
}
