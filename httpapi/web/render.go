package web

import (
	"bytes"
	"context"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/tuneping/tuneping/assets"
	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

// contentSecurityPolicy allows nothing from elsewhere but the stream that the visitor chose to play.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; manifest-src 'self'; " +
	"connect-src 'self'; media-src http: https:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var errNotFound = errors.New("there is no such page")

// view is the data of one page.
type view interface {
	// Page names its file in templates/pages.
	Page() string
}

// frame is what the layout gets.
type frame struct {
	View view
	// HasList makes the page listen for alerts.
	HasList, Wishlists bool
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

// limited is for pages that read history. What operators need is never limited.
func (s *site) limited(cost int, page http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if wait := s.Limits.Requests.Take(r, cost); wait > 0 {
			visitor.SetRetryAfter(w.Header(), wait)
			s.render(w, r, http.StatusTooManyRequests, problemView{"A little slower, please", "Too many requests came from your address. Try again in a moment."})
			return
		}
		page(w, r)
	}
}

func parsePages(funcs template.FuncMap) (map[string]*template.Template, error) {
	files, err := fs.Glob(assets.Files(), "templates/pages/*.html")
	if err != nil {
		return nil, err
	}
	shared, err := template.New("").Funcs(funcs).ParseFS(assets.Files(), "templates/*.html")
	if err != nil {
		return nil, err
	}
	pages := map[string]*template.Template{}
	for _, file := range files {
		page, err := shared.Clone()
		if err == nil {
			pages[strings.TrimSuffix(path.Base(file), ".html")], err = page.ParseFS(assets.Files(), file)
		}
		if err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// page serves what describe makes of a request.
func (s *site) page(describe func(*http.Request) (view, error)) http.HandlerFunc {
	return s.limited(1, func(w http.ResponseWriter, r *http.Request) {
		v, err := describe(r)
		s.show(w, r, v, err)
	})
}

func (s *site) show(w http.ResponseWriter, r *http.Request, v view, err error) {
	if err != nil {
		s.fail(w, r, err)
	} else if withStatus, ok := v.(interface{ status() int }); ok {
		s.render(w, r, withStatus.status(), v)
	} else {
		s.render(w, r, http.StatusOK, v)
	}
}

// render sends a page whole or not at all.
func (s *site) render(w http.ResponseWriter, r *http.Request, status int, v view) {
	var page bytes.Buffer
	hasList := s.owner(r) != nil
	if err := s.pages[v.Page()].ExecuteTemplate(&page, "layout", frame{v, hasList, hasList || !s.Wishlists.VisitorsOff}); err != nil {
		s.Log.Error("a page cannot be rendered", "page", v.Page(), "error", err)
		http.Error(w, "This page cannot be shown. The server's log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "private, no-cache")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // it fails only when the visitor has left
}

func (s *site) redirect(w http.ResponseWriter, r *http.Request, path string) {
	http.Redirect(w, r, s.base+path, http.StatusSeeOther)
}

// absolute is a path as a whole URL. Without a public URL, the request says where we are.
func (s *site) absolute(r *http.Request, path string) string {
	if s.Instance.PublicURL != "" {
		return s.Instance.PublicURL + path
	}
	return "http://" + r.Host + path
}

type problemView struct{ Title, Text string }

func (problemView) Page() string { return "problem" }

// notFound repeats nothing of the request, so that an opted-out station cannot be told from an unknown one.
func (s *site) notFound(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusNotFound, problemView{"Nothing on this frequency", "There is no such page. The link may be mistyped, or out of date."})
}

// fail logs the route and not the URL, which may hold a secret or what the visitor searched for.
func (s *site) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, errNotFound), errors.Is(err, wishlist.ErrNoList):
		s.notFound(w, r)
	case errors.Is(err, store.ErrBadCursor):
		s.render(w, r, http.StatusBadRequest, problemView{"That link is damaged", "Its place in the list cannot be read. Start again from the first page."})
	case errors.Is(err, context.Canceled):
	default:
		s.Log.Error("a page failed", "route", r.Pattern, "error", err)
		s.render(w, r, http.StatusInternalServerError, problemView{"Something went wrong", "The fault is on our side, and it has been logged. Please try again in a moment."})
	}
}
