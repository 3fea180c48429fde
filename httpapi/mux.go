package httpapi

import "net/http"

const allowedMethods = "GET, HEAD, OPTIONS"

// publicMux gives every answer its headers, and remembers the routes so as to tell a wrong method from a wrong path.
type publicMux struct {
	Mux
	routes *http.ServeMux
}

func newPublicMux(mux Mux) publicMux { return publicMux{mux, http.NewServeMux()} }

func (m publicMux) HandleFunc(pattern string, h func(http.ResponseWriter, *http.Request)) {
	m.routes.HandleFunc(pattern, h)
	m.Mux.HandleFunc(pattern, withHeaders(h))
}

func withHeaders(h http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache") // no cache may outlast an opt-out
		h(w, r)
	}
}

// refuseTheRest answers what no route takes under these patterns, and the preflights of browsers.
func (m publicMux) refuseTheRest(patterns ...string) {
	for _, pattern := range patterns {
		m.Mux.HandleFunc(pattern, withHeaders(m.refuse))
	}
}

func (m publicMux) refuse(w http.ResponseWriter, r *http.Request) {
	if _, route := m.routes.Handler(&http.Request{Method: http.MethodGet, Host: r.Host, URL: r.URL}); route == "" {
		WriteProblem(w, notFound("route"))
		return
	}
	w.Header().Set("Allow", allowedMethods)
	if r.Method != http.MethodOptions {
		WriteProblem(w, methodNotAllowed())
		return
	}
	w.Header().Set("Access-Control-Allow-Methods", allowedMethods)
	// The star does not cover Authorization, which clients of the hosted service send.
	w.Header().Set("Access-Control-Allow-Headers", "*, Authorization")
	w.Header().Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
}
