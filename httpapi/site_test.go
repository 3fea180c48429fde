package httpapi_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// site is the API on loopback over a real store.
type site struct {
	*testing.T
	store  *store.Store
	server *httptest.Server
	inbox  inbox
}

// burst is how many requests a client behind the proxy gets.
const burst = 20

func newSite(t *testing.T) *site {
	st, err := store.Open(t.TempDir(), store.Options{Throwaway: true})
	s := &site{T: t, store: st, inbox: make(inbox, 9)}
	s.must(err)
	log, mux := slog.New(slog.DiscardHandler), http.NewServeMux()
	index := search.Open(st, log)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })
	lists := wishlist.Open(wishlist.Config{
		Store: st, Search: index, Log: log, Public: s.inbox, Repair: strings.TrimSpace,
		Parse: func(_ *store.Station, raw string, _ bool) store.Title { return titleOf(raw) }, Row: httpapi.RowJSON,
	})
	_, _, _, err = lists.AdminLists() // loads them now, as a test may close the store before Run does
	s.must(err)
	stopped := make(chan error)
	go func() { stopped <- lists.Run(t.Context()) }()
	httpapi.Register(mux, httpapi.Config{Store: st, Wishlists: lists, Search: index, Version: "1.2.3", Log: log, Limits: visitor.Limits{Requests: visitor.NewLimit(time.Hour, burst)}})
	handler, err := httpapi.Wrap(mux)
	s.must(err)
	s.server = httptest.NewServer(visitor.Proxies{netip.MustParsePrefix("127.0.0.1/32")}.Resolve(handler, log))
	t.Cleanup(func() {
		s.server.Close()
		s.must(<-stopped)
		s.must(index.Close())
		_ = st.Close() // one test closes it early
	})
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) add(d store.Details) *store.Station {
	d.URL = streamurl.URL{Scheme: "http", Host: "radio.example", Port: 80, Target: "/" + d.ID}
	puts, err := s.store.PutStations([]store.Details{d})
	s.must(err)
	return puts[0].Station
}

func titleOf(raw string) store.Title {
	t := store.Title{Raw: raw, Text: raw}
	if artist, name, ok := strings.Cut(raw, " - "); ok {
		t.Kind, t.Confident = store.KindSong, true
		t.Artist, t.Name, t.ArtistKey, t.NameKey = artist, name, fold.Key(artist), fold.Key(name)
	}
	return t
}

func (s *site) read(st *store.Station, at time.Time, title store.Title) {
	s.store.Record(store.Reading{Station: st.Num, At: at, Title: title, Method: "icy", Interval: time.Minute})
}

func (s *site) play(st *store.Station, at time.Time, raw string) {
	s.read(st, at, titleOf(raw))
	s.must(s.store.Flush())
}

func march(day, hour, minute int) time.Time {
	return time.Date(2024, 3, day, hour, minute, 0, 0, time.UTC)
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send takes headers as names and values in turn.
func (s *site) send(method, path, body string, header ...string) *http.Response {
	s.Helper()
	req, err := http.NewRequestWithContext(s.Context(), method, s.server.URL+path, strings.NewReader(body))
	s.must(err)
	req.Header.Set("Accept", "text/html")
	for pair := range slices.Chunk(header, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	res, err := s.server.Client().Do(req)
	s.must(err)
	return res
}

func (s *site) do(method, path string, header ...string) reply {
	s.Helper()
	return s.doWith(method, path, "", header...)
}

// doWith also checks the headers that every answer must have.
func (s *site) doWith(method, path, content string, header ...string) reply {
	s.Helper()
	res := s.send(method, path, content, header...)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	s.must(err)
	if res.Header.Get("Access-Control-Allow-Origin") != "*" || res.Header.Get("X-Content-Type-Options") != "nosniff" {
		s.Errorf("%s %s has the headers %v", method, path, res.Header)
	}
	res.Header.Del("Date")
	return reply{res.StatusCode, res.Header, strings.TrimSpace(string(body))}
}

func (s *site) get(path string) string {
	s.Helper()
	r := s.do(http.MethodGet, path)
	if r.status != http.StatusOK || r.header.Get("Content-Type") != "application/json" {
		s.Fatalf("%s: %+v", path, r)
	}
	return r.body
}

type envelope[T any] struct {
	Data       T
	NextCursor string `json:"next_cursor"`
	Truncated  bool
}

func get[T any](s *site, path string) (e envelope[T]) {
	s.Helper()
	s.must(json.Unmarshal([]byte(s.get(path)), &e))
	return e
}

// titles follows the cursors from path, which must have a query.
func (s *site) titles(path string) string {
	s.Helper()
	var titles []string
	for cursor := ""; ; {
		page := get[[]httpapi.Row](s, path+"&cursor="+cursor)
		for _, row := range page.Data {
			titles = append(titles, row.RawTitle)
		}
		if cursor = page.NextCursor; cursor == "" {
			return strings.Join(titles, ", ")
		}
	}
}

func (s *site) problem(method, path string, status int, code string) (detail string) {
	s.Helper()
	var p httpapi.Problem
	r := s.do(method, path)
	err := json.Unmarshal([]byte(r.body), &p)
	if err != nil || r.status != status || p.Status != status || p.Code != code || p.Title == "" ||
		r.header.Get("Content-Type") != "application/problem+json" {
		s.Errorf("%s %s: want %d %s, got %+v", method, path, status, code, r)
	}
	return p.Detail
}

func (s *site) expect(what, got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}
