package web_test

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	limits "github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/httpapi/web"
	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// world is the site on a real store, index and exclusion list.
type world struct {
	*testing.T
	store     *store.Store
	optOuts   *optout.List
	mux       *recordingMux
	log       bytes.Buffer
	alerts    []string
	rechecked []string
	lists     *wishlist.Service
	inbox     chan string // what was sent to any destination
}

type recordingMux struct {
	http.ServeMux
	patterns []string
}

func (m *recordingMux) HandleFunc(pattern string, h func(http.ResponseWriter, *http.Request)) {
	m.patterns = append(m.patterns, pattern)
	m.ServeMux.HandleFunc(pattern, h)
}

func fullInstance() web.Instance {
	const publicURL, contact = "https://tunes.example", "radio@tunes.example"
	return web.Instance{
		Version: "1.2.3", UserAgent: policy.UserAgent("1.2.3", publicURL, contact), PublicURL: publicURL,
		Contact: contact, AbuseContact: "abuse@tunes.example", Operator: "Example Radio Club", RDNSName: "bot.tunes.example",
		SourceIPs:     []netip.Addr{netip.MustParseAddr("192.0.2.10"), netip.MustParseAddr("2001:db8::10")},
		NextSourceIPs: []netip.Addr{netip.MustParseAddr("192.0.2.10"), netip.MustParseAddr("::ffff:198.51.100.7")},
		Started:       time.Date(2026, 12, 1, 13, 0, 0, 5, time.FixedZone("", 3600)),
	}
}

func newWorld(t *testing.T) *world { return newWorldOf(t, fullInstance()) }

func newWorldOf(t *testing.T, in web.Instance) *world {
	s, err := store.Open(t.TempDir(), store.Options{Throwaway: true})
	w := &world{T: t, store: s, mux: &recordingMux{}, inbox: make(chan string, 9)}
	w.must(err)
	log := slog.New(slog.NewTextHandler(&w.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	index := search.Open(s, log)
	w.lists = wishlist.Open(wishlist.Config{
		Store: s, Search: index, Log: log, Public: w, Repair: strings.TrimSpace, Row: httpapi.RowJSON, PublicURL: in.PublicURL,
		Parse: func(_ *store.Station, raw string, _ bool) store.Title { return titleOf(raw) },
	})
	stopped := make(chan error)
	go func() { stopped <- w.lists.Run(t.Context()) }()
	t.Cleanup(func() {
		w.must(<-stopped)
		w.must(index.Close())
		w.must(s.Close())
	})
	w.optOuts = optout.New(s, w, nil)
	api := httpapi.Register(&w.mux.ServeMux, httpapi.Config{Store: s, Log: log})
	w.must(web.Register(w.mux, web.Config{Store: s, Wishlists: w.lists, API: api, Search: index, OptOuts: w.optOuts, Robots: w, Instance: in, Log: log}))
	return w
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	w.inbox <- string(body)
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, err
}

func (w *world) Alert(_, text string) { w.alerts = append(w.alerts, text) }

func (w *world) RecheckRobots(host string) (origins int) {
	w.rechecked = append(w.rechecked, host)
	return len(w.store.Covered(&store.Exclusion{Scope: store.ScopeHost, Target: host}))
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// add puts a station at http://<id>.example/live.
func (w *world) add(d store.Details) *store.Station {
	w.Helper()
	if d.URL.IsZero() {
		d.URL = streamurl.URL{Scheme: "http", Host: d.ID + ".example", Port: 80, Target: "/live"}
	}
	puts, err := w.store.PutStations([]store.Details{d})
	w.must(err)
	return puts[0].Station
}

func titleOf(text string) store.Title {
	t := store.Title{Raw: text, Text: text}
	if artist, name, ok := strings.Cut(text, " - "); ok {
		song := fold.Identify(artist, name)
		t.Kind, t.Artist, t.Name, t.ArtistKey, t.NameKey = store.KindSong, artist, name, song.ArtistKey, song.NameKey
	}
	return t
}

func (w *world) read(st *store.Station, title store.Title, at time.Time) {
	w.Helper()
	w.store.Record(store.Reading{Station: st.Num, At: at, Title: title, Method: "icy", Interval: time.Minute})
	w.must(w.store.Flush())
}

// hear records a reading from so long ago.
func (w *world) hear(st *store.Station, text string, ago time.Duration) {
	w.Helper()
	w.read(st, titleOf(text), time.Now().Add(-ago))
}

// trackPath is the page of the station's newest song.
func (w *world) trackPath(st *store.Station) string {
	w.Helper()
	plays, err := w.store.NowPlaying(st.Num)
	w.must(err)
	return "/tracks/" + plays[0].Track.ID
}

// get takes headers as name, value, name, value.
func (w *world) get(target string, headers ...string) page {
	w.Helper()
	return w.do(httptest.NewRequest(http.MethodGet, target, nil), headers)
}

// post sends a form from the given address.
func (w *world) post(from, target string, form url.Values, headers ...string) page {
	w.Helper()
	r := httptest.NewRequest(http.MethodPost, target, strings.NewReader(form.Encode()))
	r.RemoteAddr = netip.AddrPortFrom(netip.MustParseAddr(from), 50000).String()
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return w.do(r, headers)
}

func (w *world) do(r *http.Request, headers []string) page {
	w.Helper()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	answer := httptest.NewRecorder()
	limits.Proxies{netip.MustParsePrefix("127.0.0.1/32")}.Resolve(w.mux, slog.New(slog.DiscardHandler)).ServeHTTP(answer, r)
	return newPage(w.T, r.URL.String(), answer)
}
