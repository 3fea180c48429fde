package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi"
)

// docsView is the API's manual, made from its OpenAPI document so that the two cannot differ.
type docsView struct {
	Site         string
	Reads, Lists []operation
	Shapes       []shape
}

func (docsView) Page() string { return "docs" }

type operation struct {
	ID, Method, Path, Summary string
	Parameters                []field
	Takes, Gives              kind
}

type shape struct {
	Name   string
	Fields []field
}

type field struct {
	Name, Notes string
	Kind        kind
}

// kind is a type in words. Shape is set where it can be linked.
type kind struct{ Words, Shape string }

func (s *site) docs(r *http.Request) (view, error) {
	v := s.manual()
	v.Site = s.absolute(r, "")
	return v, nil
}

// manual describes a document, and gathers the shapes that it names.
type manual struct {
	schemas huma.Registry
	shapes  map[string]shape
}

func newManual(doc *huma.OpenAPI) (v docsView) {
	m := manual{doc.Components.Schemas, map[string]shape{}}
	for _, op := range httpapi.Operations(doc) {
		o := operation{ID: op.OperationID, Method: op.Method, Path: op.Path, Summary: op.Summary}
		for _, p := range op.Parameters {
			if p.In != "path" {
				o.Parameters = append(o.Parameters, m.field(p.Name, p.Schema, p.Required))
			}
		}
		if op.RequestBody != nil {
			o.Takes = m.content(op.RequestBody.Content)
		}
		if answer := cmp.Or(op.Responses["200"], op.Responses["201"]); answer != nil {
			o.Gives = m.content(answer.Content)
		}
		if strings.HasPrefix(op.Path, "/v1/wishlists") {
			v.Lists = append(v.Lists, o)
		} else {
			v.Reads = append(v.Reads, o)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.shapes)) {
		v.Shapes = append(v.Shapes, m.shapes[name])
	}
	return v
}

// content looks through a bare {"data": ...}.
func (m manual) content(types map[string]*huma.MediaType) kind {
	body := types["application/json"]
	if body == nil {
		return kind{Words: strings.Join(slices.Sorted(maps.Keys(types)), ", ")}
	}
	if whole := m.schemas.SchemaFromRef(body.Schema.Ref); whole.Properties["data"] != nil && len(whole.Required) == 1 {
		return m.kind(whole.Properties["data"])
	}
	return m.kind(body.Schema)
}

func (m manual) kind(s *huma.Schema) kind {
	switch {
	case s.Items != nil:
		of := m.kind(s.Items)
		return kind{"list of " + of.Words, of.Shape}
	case s.Title != "":
		return kind{Shape: s.Title}
	case s.Ref == "":
		return kind{Words: cmp.Or(map[string]string{"date-time": "time", "date": "date"}[s.Format], s.Type)}
	}
	name := path.Base(s.Ref)
	if _, known := m.shapes[name]; !known {
		whole, described := m.schemas.SchemaFromRef(s.Ref), shape{Name: name}
		m.shapes[name] = described
		for _, property := range slices.Sorted(maps.Keys(whole.Properties)) {
			described.Fields = append(described.Fields, m.field(property, whole.Properties[property], false))
		}
		m.shapes[name] = described
	}
	return kind{Shape: name}
}

func (m manual) field(name string, s *huma.Schema, required bool) field {
	notes := []string{s.Description}
	if required {
		notes = append(notes, "Required.")
	}
	if s.PatternDescription != "" {
		notes = append(notes, "It is "+s.PatternDescription+".")
	}
	if s.Minimum != nil && s.Maximum != nil {
		notes = append(notes, fmt.Sprintf("From %.0f to %.0f.", *s.Minimum, *s.Maximum))
	}
	if s.Enum != nil {
		notes = append(notes, "One of "+strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Enum), "[]"), " ", ", ")+".")
	}
	if s.Default != nil {
		notes = append(notes, fmt.Sprintf("By default %v.", s.Default))
	}
	return field{name, strings.TrimSpace(strings.Join(notes, " ")), m.kind(s)}
}
