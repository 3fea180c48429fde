package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// listingMux remembers every route, so that one added later is walked too.
type listingMux struct {
	*http.ServeMux
	patterns []string
	token    string // of a wishlist
}

// untilFlushed ends a stream once it has sent what it has.
type untilFlushed struct {
	http.ResponseWriter
	end func()
}

func (w untilFlushed) Flush() { w.end() }

func (m *listingMux) HandleFunc(pattern string, h func(http.ResponseWriter, *http.Request)) {
	m.patterns = append(m.patterns, pattern)
	m.ServeMux.HandleFunc(pattern, h)
}

// walk asks every route with every id and query, follows the links in the answers, and returns
// the requests whose answer has a trace, by route.
func (m *listingMux) walk(t *testing.T, ids, queries []string, trace *regexp.Regexp) map[string][]string {
	var todo []string
	for _, pattern := range m.patterns {
		method, path, ok := strings.Cut(pattern, " ")
		if !ok {
			method, path = http.MethodGet, pattern
		}
		for _, id := range ids {
			for _, query := range queries {
				todo = append(todo, method+" "+regexp.MustCompile(`\{.*?\}`).ReplaceAllString(strings.TrimSuffix(path, "{$}"), id)+"?"+query)
			}
		}
	}
	link := regexp.MustCompile(`href="(/[^"#]*)`)
	seen, found := map[string]bool{}, map[string][]string{}
	for ; len(todo) > 0; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		method, target, _ := strings.Cut(todo[0], " ")
		ctx, cancel := context.WithCancel(t.Context())
		r, w := httptest.NewRequestWithContext(ctx, method, target, nil), httptest.NewRecorder()
		r.Header = http.Header{"Last-Event-Id": {"0"}, "Cookie": {"wishlist=" + m.token}}
		if method == http.MethodGet {
			r.Header.Set("Authorization", "Bearer "+m.token)
		}
		m.ServeHTTP(untilFlushed{w, cancel}, r)
		cancel()
		var answer strings.Builder
		_ = w.Header().Write(&answer)
		answer.Write(w.Body.Bytes())
		if w.Code >= http.StatusInternalServerError {
			t.Errorf("%s answered %d", todo[0], w.Code)
		}
		if trace.MatchString(answer.String()) {
			found[r.Pattern] = append(found[r.Pattern], todo[0])
		}
		for _, match := range link.FindAllStringSubmatch(answer.String(), -1) {
			todo = append(todo, "GET "+strings.ReplaceAll(match[1], "&amp;", "&"))
		}
	}
	return found
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testConfig(t *testing.T) Config {
	return Config{
		DataDir: t.TempDir(), Listen: "127.0.0.1:0", AllowNet: "127.0.0.0/8", Contact: "admin@example.org", Version: "test",
		Log: slog.New(slog.DiscardHandler), Out: io.Discard,
	}
}

func TestAnOptedOutStationIsOnNoRoute(t *testing.T) {
	set, err := testConfig(t).settings()
	must(t, err)
	s, err := openServices(t.Context(), &set, store.Options{Throwaway: true})
	must(t, err)
	defer func() { must(t, s.close()) }()
	mux := &listingMux{ServeMux: http.NewServeMux()}
	must(t, s.registerPublic(mux, set, time.Now(), false))

	// Whatever belongs to the one station alone has "quixo" in it, and no query has.
	at := func(host string) streamurl.URL {
		return streamurl.URL{Scheme: "http", Host: host, Port: 80, Target: "/live"}
	}
	puts, err := s.store.PutStations([]store.Details{
		{Name: "Harbour Quixote", URL: at("quixo.example"), Country: "IS", Tags: []string{"polka", "quixotic"}, Homepage: "https://quixo.example/"},
		{Name: "Harbour Lights", URL: at("lights.example"), Country: "DE", Tags: []string{"polka"}},
	})
	must(t, err)
	gone, stays := puts[0].Station, puts[1].Station
	var now time.Time
	play := func(st *store.Station, ago time.Duration, raw string) {
		s.store.Record(store.Reading{Station: st.Num, At: now.Add(-ago), Title: title.Parse(raw, false, title.Station{}), Method: "icy", Interval: time.Minute})
	}
	list, token, err := s.wishlists.Create(wishlist.Change{CooldownMinutes: new(0)})
	must(t, err)
	_, err = list.Add(wishlist.NewWish{Artist: "Wren"}, wishlist.NewWish{Text: "Other Side", Stations: []string{gone.ID}})
	must(t, errors.Join(err, list.Follow(gone.ID, true)))
	mux.token, now = token, time.Now()
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- s.wishlists.Run(ctx) }()
	defer func() { stop(); must(t, <-stopped) }()
	for _, ago := range []time.Duration{72 * time.Hour, 0} { // in a sealed file and in the log
		play(gone, ago+20*time.Minute, "Quixley - Harbour Quixotry")
		play(gone, ago+10*time.Minute, "Harbour quixo news")
		play(gone, ago, "Wren - Harbour Moon")
		play(stays, ago+10*time.Minute, "Wren - Other Side")
		play(stays, ago, "Wren - Harbour Moon")
	}
	must(t, s.store.Flush())
	must(t, s.store.Seal(now))
	for alerts, _, more, err := list.News(0); len(alerts) < 2; alerts, _, more, err = list.News(0) {
		must(t, err)
		<-more
	}
	ids := []string{gone.ID, stays.ID, list.ID, list.FeedKey}
	tracks, err := s.search.Tracks("harbour", 10)
	must(t, err)
	for _, track := range tracks {
		ids = append(ids, track.ID, track.ArtistID)
	}
	queries := []string{"", "q=harbour", "q=harbour+moon&country=IS", "q=harbor", "tag=polka", "has_now_playing=true", "format=csv", "days=7"}
	trace := regexp.MustCompile(`(?i)quix|` + gone.ID)

	before := mux.walk(t, ids, queries, trace)
	for _, pattern := range mux.patterns {
		if listsMusic := regexp.MustCompile(`^GET .*(stations|tracks|artists|playing|charts|events|alerts|feeds|export|wishlist$)|^GET /\{`); listsMusic.MatchString(pattern) && before[pattern] == nil {
			t.Errorf("the walk does not find the station on %s even before its opt-out", pattern)
		}
	}
	_, err = s.optOuts.Add([]string{"quixo.example"}, optout.Options{})
	must(t, err)
	for pattern, requests := range mux.walk(t, ids, queries, trace) {
		t.Errorf("%s still has it: %q", pattern, requests)
	}
	if others := mux.walk(t, ids, queries, regexp.MustCompile("Harbour Lights")); len(others) < 8 {
		t.Errorf("the other station is only on %d routes", len(others))
	}
}
