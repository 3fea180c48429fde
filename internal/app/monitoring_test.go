package app

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/store"
)

func TestTheWatchdogTellsAStallFromLoadingAndIdling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w watchdog
		var ticked atomic.Pointer[time.Time]
		ticked.Store(&time.Time{})
		writer := make(chan struct{}, 1)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() {
			_ = w.run(ctx, func() store.Pace { return store.Pace{Ticked: *ticked.Load()} }, func(func()) { writer <- struct{}{}; <-writer })
		}()
		after := func(d time.Duration, want string) {
			t.Helper()
			time.Sleep(d)
			synctest.Wait()
			if got := fmt.Sprint(w.stalled()); !strings.HasPrefix(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		after(time.Hour, "<nil>") // loading
		for i := range 10 {
			ticked.Store(new(time.Now().Add(-time.Duration(i) * time.Hour))) // idle, under a clock that is set back
			after(time.Minute, "<nil>")
		}
		after(stalledAfter, "polling has made no progress for 4 minutes")
		ticked.Store(new(time.Now()))
		after(watchEvery, "<nil>")
		writer <- struct{}{}
		after(stalledAfter, "storing has made no progress")
		<-writer
		ticked.Store(new(time.Now()))
		after(watchEvery, "<nil>")
	})
}

func TestAStallFailsTheHealthCheckWithItsReason(t *testing.T) {
	set, err := testConfig(t).settings()
	must(t, err)
	s, err := openServices(t.Context(), &set, store.Options{Throwaway: true})
	must(t, err)
	defer func() { must(t, s.close()) }()
	mux := http.NewServeMux()
	s.registerAPI(mux, set.Config, visitor.Limits{})
	for ago, want := range map[time.Duration]int{0: 200, time.Hour: 503} {
		s.watchdog.polled.Store(new(time.Now().Add(-ago)))
		answer := httptest.NewRecorder()
		mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/healthz", nil))
		if answer.Code != want || strings.Contains(answer.Body.String(), "polling has made no progress for 60 minutes") != (want == 503) {
			t.Errorf("after %v: %d %s", ago, answer.Code, answer.Body)
		}
	}
}

func TestMetricsArePublicOnlyWhenSwitchedOn(t *testing.T) {
	scraped := func(client *http.Client, url string) bool {
		answer, err := client.Get(url + "/metrics")
		must(t, err)
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		must(t, err)
		return strings.Contains(string(body), "\ntuneping_healthy 1\n") && strings.Contains(string(body), "\ntuneping_plays 0\n")
	}
	for _, on := range []bool{false, true} {
		c := testConfig(t)
		c.Metrics = on
		if public := scraped(http.DefaultClient, start(t, c)); public != on {
			t.Errorf("switched on: %v, public: %v", on, public)
		}
		client, release, err := Connect(t.Context(), c.DataDir, c.Log)
		must(t, err)
		if !scraped(client, "http://tuneping") {
			t.Error("the admin's socket has no metrics")
		}
		must(t, release())
	}
}
