package httpapi

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// newHuma leaves out huma's documentation page and schema links, and reshapes its errors without its globals.
func newHuma(mux Mux, version string) huma.API {
	api := humago.New(mux, huma.Config{
		OpenAPI: &huma.OpenAPI{Info: &huma.Info{
			Title: "Tuneping", Version: cmp.Or(version, "unknown"), Description: "What internet radio plays, now and before.",
		}},
		Formats:      map[string]huma.Format{"application/json": huma.DefaultJSONFormat, "json": huma.DefaultJSONFormat},
		Transformers: []huma.Transformer{asProblem},
	})
	api.UseMiddleware(func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		if name, found := badlyEscaped(r.URL.RawQuery); found {
			WriteProblem(w, badParameter(name, "a % must be written as %25"))
			return
		}
		if r.Method != http.MethodGet { // curl -d calls its JSON a form
			r.Header.Set("Content-Type", "application/json")
		}
		next(badRequestContext{ctx})
	})
	return api
}

// badlyEscaped finds a parameter that huma would take to be absent.
func badlyEscaped(query string) (name string, found bool) {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if _, err := url.QueryUnescape(value); err != nil {
			return name, true
		}
	}
	return "", false
}

// asProblem rewrites huma's own errors, which come from checking parameters and bodies.
func asProblem(ctx huma.Context, _ string, body any) (any, error) {
	if p, ok := body.(Problem); ok && p.Status == http.StatusTooManyRequests {
		ctx.SetHeader("Retry-After", "3600") // a handler refuses only codes and tests
	}
	e, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	if len(e.Errors) == 0 || e.Status != http.StatusUnprocessableEntity && e.Status != http.StatusBadRequest {
		return Problem{e.Status, "invalid_request", e.Title, e.Detail}, nil
	}
	place, name, _ := strings.Cut(e.Errors[0].Location, ".")
	return badParameter(cmp.Or(name, place), e.Errors[0].Message), nil
}

type humaContext = huma.Context

// badRequestContext sends 400 where huma would send 422.
type badRequestContext struct{ humaContext }

func (c badRequestContext) Unwrap() huma.Context { return c.humaContext }

func (c badRequestContext) SetStatus(status int) {
	if status == http.StatusUnprocessableEntity {
		status = http.StatusBadRequest
	}
	c.humaContext.SetStatus(status)
}
