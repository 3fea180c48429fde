package httpapi

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/httpapi/visitor"
)

// ExportCost is how many requests a CSV export, or other long work, counts as.
const ExportCost = 10

const seatRetry = 30 * time.Second

// publicMux gives every answer its headers and its rate limit, and remembers the routes so as to tell a wrong
// method from a wrong path.
type publicMux struct {
	Mux
	routes *http.ServeMux
	limit  *visitor.Limit
}

func (m publicMux) HandleFunc(pattern string, h func(http.ResponseWriter, *http.Request)) {
	m.routes.HandleFunc(pattern, h)
	m.Mux.HandleFunc(pattern, m.guarded(h))
}

func (m publicMux) guarded(h http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Expose-Headers", "ETag, Retry-After")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache") // no cache may outlast an opt-out
		cost := 1
		if r.URL.Query().Get("format") == "csv" {
			cost = ExportCost
		}
		// A browser shows a refused preflight as a fault of CORS, not as the 429 that it is.
		if r.Method == http.MethodOptions || admitted(w, r, m.limit, cost) {
			h(w, r)
		}
	}
}

// admitted answers the request itself where it is over the limit.
func admitted(w http.ResponseWriter, r *http.Request, limit *visitor.Limit, cost int) bool {
	wait := limit.Take(r, cost)
	if wait > 0 {
		visitor.SetRetryAfter(w.Header(), wait)
		WriteProblem(w, rateLimited("Too many requests."))
	}
	return wait == 0
}

// seated answers the request itself, and returns nil, where there is no seat.
func seated(w http.ResponseWriter, r *http.Request, seats *visitor.Seats, why string) (leave func()) {
	if leave = seats.Take(r); leave == nil {
		visitor.SetRetryAfter(w.Header(), seatRetry)
		WriteProblem(w, rateLimited(why))
	}
	return leave
}

// refuseTheRest answers what no route takes under these patterns, and the preflights of browsers.
func (m publicMux) refuseTheRest(patterns ...string) {
	for _, pattern := range patterns {
		m.Mux.HandleFunc(pattern, m.guarded(m.refuse))
	}
}

func (m publicMux) refuse(w http.ResponseWriter, r *http.Request) {
	methods := slices.DeleteFunc([]string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPatch, http.MethodDelete}, func(method string) bool {
		_, route := m.routes.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL})
		return route == ""
	})
	if len(methods) == 0 {
		WriteProblem(w, notFound("route"))
		return
	}
	allowed := strings.Join(append(methods, http.MethodOptions), ", ")
	w.Header().Set("Allow", allowed)
	if r.Method != http.MethodOptions {
		WriteProblem(w, methodNotAllowed(allowed))
		return
	}
	w.Header().Set("Access-Control-Allow-Methods", allowed)
	// The star does not cover Authorization, which clients of the hosted service send.
	w.Header().Set("Access-Control-Allow-Headers", "*, Authorization")
	w.Header().Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
}
