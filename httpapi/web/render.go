package web

import (
	"bytes"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/tuneping/tuneping/assets"
	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/store"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// view is the data of one page.
type view interface {
	// Page names its file in templates/pages.
	Page() string
}

func secured(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentSecurityPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		// With no-referrer, browsers would send our own forms with "Origin: null".
		h.Set("Referrer-Policy", "same-origin")
		next(w, r)
	}
}

func parsePages(funcs template.FuncMap) (map[string]*template.Template, error) {
	files, err := fs.Glob(assets.Files(), "templates/pages/*.html")
	if err != nil {
		return nil, err
	}
	pages := map[string]*template.Template{}
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".html")
		if pages[name], err = template.New(name).Funcs(funcs).ParseFS(assets.Files(), "templates/*.html", file); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// render sends a page whole or not at all.
func (s *site) render(w http.ResponseWriter, status int, v view) {
	var page bytes.Buffer
	if err := s.pages[v.Page()].ExecuteTemplate(&page, "layout", v); err != nil {
		s.Log.Error("a page cannot be rendered", "page", v.Page(), "error", err)
		http.Error(w, "This page cannot be shown. The server's log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "private, no-cache")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // it fails only when the visitor has left
}

type problemView struct{ Title, Text string }

func (problemView) Page() string { return "problem" }

// notFound repeats nothing of the request, so that an opted-out station cannot be told from an unknown one.
func (s *site) notFound(w http.ResponseWriter, _ *http.Request) {
	s.render(w, http.StatusNotFound, problemView{"Nothing on this frequency", "There is no such page. The link may be mistyped, or out of date."})
}

// fail logs the route and not the URL, which may hold what the visitor searched for.
func (s *site) fail(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, store.ErrBadCursor) {
		s.render(w, http.StatusBadRequest, problemView{"That link is damaged", "Its place in the list cannot be read. Start again from the first page."})
		return
	}
	s.Log.Error("a page failed", "route", r.Pattern, "error", err)
	s.render(w, http.StatusInternalServerError, problemView{"Something went wrong", "The fault is on our side, and it has been logged. Please try again in a moment."})
}

// limited is for pages that read history. What operators need is never limited.
func (s *site) limited(page http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if wait := s.Limit.Take(r, 1); wait > 0 {
			visitor.SetRetryAfter(w.Header(), wait)
			s.render(w, http.StatusTooManyRequests, problemView{"A little slower, please", "Too many requests came from your address. Try again in a moment."})
			return
		}
		page(w, r)
	}
}
