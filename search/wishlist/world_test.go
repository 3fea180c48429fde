package wishlist_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// world is a real store and service, with every destination in memory.
type world struct {
	testing.TB
	*wishlist.Service
	dir                  string
	store                *store.Store
	visitorsOff, durable bool
	stop                 func()

	mu       sync.Mutex
	received []request
	answer   func(*http.Request) (status int, header http.Header)
}

type request struct {
	url, id string
	at      time.Time
	Type    string
	Data    struct{ Text, Code string }
}

func parse(_ *store.Station, raw string, ad bool) store.Title {
	return title.Parse(raw, ad, title.Station{})
}

func newWorld(t testing.TB) *world {
	w := &world{TB: t, dir: t.TempDir()}
	w.start()
	t.Cleanup(func() { w.stop() })
	return w
}

// simulate runs a test on a fake clock that starts at midnight.
func simulate(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) { test(newWorld(t)) })
}

func (w *world) open() {
	var err error
	w.store, err = store.Open(w.dir, store.Options{Throwaway: !w.durable})
	w.must(err)
	log := slog.New(slog.DiscardHandler)
	index := search.Open(w.store, log)
	w.Service = wishlist.Open(wishlist.Config{
		Store: w.store, Search: index, Log: log, Parse: parse, Public: w, Anywhere: w, VisitorsOff: w.visitorsOff,
		Repair: func(text string) string { return title.Repair(text, title.Station{}) },
		Row:    func(*store.Play) json.RawMessage { return json.RawMessage("{}") },
	})
	w.stop = func() {
		w.must(index.Close())
		w.must(w.store.Close())
	}
}

func (w *world) start() {
	w.open()
	closeAll := w.stop
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- w.Run(ctx) }()
	w.stop = func() {
		cancel()
		w.must(<-done)
		closeAll()
	}
}

func (w *world) restart() {
	w.stop()
	w.start()
	synctest.Wait()
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	got := request{url: r.URL.String(), id: r.Header.Get("Webhook-Id"), at: time.Now()}
	err := json.NewDecoder(r.Body).Decode(&got)
	w.mu.Lock()
	w.received = append(w.received, got)
	answer := w.answer
	w.mu.Unlock()
	status, header := http.StatusOK, http.Header{}
	if answer != nil {
		status, header = answer(r)
	}
	if r.Context().Err() != nil {
		return nil, r.Context().Err()
	}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(""))}, err
}

func (w *world) answering(answer func(*http.Request) (int, http.Header)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.answer = answer
}

// take returns what has been received since the last call.
func (w *world) take() (list []request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	list, w.received = w.received, nil
	return list
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func expect[T comparable](w testing.TB, what string, got, want T) {
	w.Helper()
	if got != want {
		w.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// station's stream is the part of its id before any "+", so that "a" and "a+twin" list one.
func (w *world) station(id, country string) *store.Station {
	stream, _, _ := strings.Cut(id, "+")
	puts, err := w.store.PutStations([]store.Details{{ID: id, Name: "Radio " + id, Country: country, URL: streamurl.URL{Scheme: "http", Host: stream + ".example", Port: 80, Target: "/"}}})
	w.must(err)
	return puts[0].Station
}

func (w *world) read(raw string, stations ...*store.Station) {
	for _, st := range stations {
		w.store.Record(store.Reading{Station: st.Num, At: time.Now(), Title: parse(st, raw, false), Interval: 10 * time.Minute})
	}
	w.must(w.store.Flush())
}

// play lets a second pass first, and waits until all that can be done at once is done.
func (w *world) play(raw string, stations ...*store.Station) {
	time.Sleep(time.Second)
	w.read(raw, stations...)
	synctest.Wait()
}

// list is the admin's, with a webhook at a host of its name.
func (w *world) list(name string, c wishlist.Change, wishes ...string) wishlist.Owner {
	c.Name = &name
	o, _, err := w.CreateForAdmin(c)
	w.must(err)
	_, err = o.AddDestination(w.Context(), webhook("http://"+name+".example/"))
	w.must(err)
	for _, text := range wishes {
		_, err = o.Add(wishlist.NewWish{Text: text})
		w.must(err)
	}
	return o
}

func webhook(url string) wishlist.NewDestination {
	return wishlist.NewDestination{Kind: notify.Webhook, URL: url}
}

func (w *world) mine() wishlist.List {
	o, err := w.Named("mine")
	w.must(err)
	l, err := o.List()
	w.must(err)
	return l
}

func noCooldown() wishlist.Change { return wishlist.Change{CooldownMinutes: new(0)} }
