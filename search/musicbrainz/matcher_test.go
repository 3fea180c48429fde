package musicbrainz

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const testAgent = "Tuneping/test ( https://tuneping.example/bot )"

// service keeps MusicBrainz's rule: above one request a second, every request gets 503 until the rate falls.
type service struct {
	answer func(w http.ResponseWriter, title string)

	mu      sync.Mutex
	times   []time.Time
	titles  []string
	refused int
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	title, _, _ := strings.Cut(strings.TrimPrefix(r.FormValue("query"), `recording:"`), `" AND `)
	tooSoon := len(s.times) > 0 && time.Since(s.times[len(s.times)-1]) < time.Second
	s.times, s.titles = append(s.times, time.Now()), append(s.titles, title)
	switch {
	case tooSoon || r.UserAgent() != testAgent:
		s.refused++
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.URL.Path != "/ws/2/recording" || r.FormValue("fmt") != "json":
		http.NotFound(w, r)
	default:
		s.answer(w, title)
	}
}

func (s *service) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w.Result(), nil
}

func knowing(titles ...string) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, title string) {
		if slices.Contains(titles, title) {
			_, _ = io.WriteString(w, hits("Wren - "+title, "Tern - "+title))
		} else {
			_, _ = io.WriteString(w, hits("Tern - Something Else"))
		}
	}
}

// runFor runs a matcher in a bubble, and returns its log.
func (w *world) runFor(d time.Duration, s *service) string {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.Context(), d)
	defer cancel()
	var log bytes.Buffer
	m := Matcher{w.store, &http.Client{Transport: s}, "http://brainz.example/ws/2", testAgent, slog.New(slog.NewTextHandler(&log, nil))}
	if w.must(m.Run(ctx)); s.refused > 0 {
		w.Errorf("the rate rule was broken %d times", s.refused)
	}
	return log.String()
}

func TestMostPlayedFirstAndMissesAreRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, s := newWorld(t), &service{answer: knowing("t70", "t3")}
		var want []string
		for i := 1; i <= 70; i++ {
			w.play(fmt.Sprint("Tern - t", i), i)
			want = slices.Insert(want, 0, fmt.Sprint("t", i))
		}
		log := w.runFor(5*gap+time.Millisecond, s)
		w.expectCounts(1, 4)
		w.restart()
		if log += w.runFor(time.Hour, s); !slices.Equal(s.titles, want) || log != "" {
			t.Errorf("asked for %v, and logged %q", s.titles, log)
		}
		w.expect("Tern - t3", mbid(2))
		w.expectCounts(2, 68)

		time.Sleep((missDays - 2) * 24 * time.Hour)
		if w.runFor(time.Hour, s); len(s.titles) != 70 {
			t.Error("a miss was asked for too soon")
		}
		time.Sleep(3 * 24 * time.Hour)
		s.answer = knowing("t5")
		w.runFor(time.Hour, s)
		if w.expectCounts(3, 67); len(s.titles) != 70+68 {
			t.Errorf("%d requests", len(s.titles))
		}
	})
}

func TestRetryAfterOutlastsARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.play("Tern - pier", 1)
		s := &service{answer: func(w http.ResponseWriter, _ string) {
			w.Header().Set("Retry-After", "7200")
			w.WriteHeader(http.StatusServiceUnavailable)
		}}
		w.runFor(time.Minute, s)
		w.restart()
		until := s.times[0].Add(2 * time.Hour)
		if status, err := State(w.store); err != nil || !status.WaitingUntil.Equal(until) || !strings.Contains(status.Problem, "503") {
			t.Errorf("%+v, %v", status, err)
		}
		s.answer = knowing("pier")
		w.runFor(3*time.Hour, s)
		if status, _ := State(w.store); len(s.times) != 2 || s.times[1].Before(until) || status.Problem != "" {
			t.Errorf("asked at %v, and left %+v", s.times, status)
		}
		w.expect("Tern - pier", mbid(2))
	})
}

func TestAFailingServiceIsNoMissAndIsLeftInPeace(t *testing.T) {
	for name, fail := range map[string]func(http.ResponseWriter){
		"503":        func(w http.ResponseWriter) { w.WriteHeader(http.StatusServiceUnavailable) },
		"400":        func(w http.ResponseWriter) { w.WriteHeader(http.StatusBadRequest) },
		"403":        func(w http.ResponseWriter) { w.WriteHeader(http.StatusForbidden) },
		"a page":     func(w http.ResponseWriter) { _, _ = io.WriteString(w, "<html>") },
		"other JSON": func(w http.ResponseWriter) { _, _ = io.WriteString(w, `{"error":"down"}`) },
		"too much":   func(w http.ResponseWriter) { _, _ = w.Write(make([]byte, maxAnswer+1)) },
		"a redirect": func(w http.ResponseWriter) {
			w.Header().Set("Location", "https://brainz.example/ws/2/recording")
			w.WriteHeader(http.StatusFound)
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, s := newWorld(t), &service{answer: func(w http.ResponseWriter, _ string) { fail(w) }}
				w.play("Tern - pier", 2)
				w.play("Tern - quay", 1)
				if log := w.runFor(6*time.Hour, s); strings.Count(log, "\n") != 1 || len(s.times) > 16 {
					t.Errorf("%d requests, and the log is %q", len(s.times), log)
				}
				w.expectCounts(0, 0)
				s.answer = knowing("pier", "quay")
				w.runFor(2*time.Hour, s)
				w.expectCounts(2, 0)
			})
		})
	}
}

func TestATitleThatTheServerCannotTakeHoldsUpNoOther(t *testing.T) {
	for status, missed := range map[int]int{http.StatusBadRequest: 1, http.StatusInternalServerError: 0} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t)
			w.play("Tern - bad", 2)
			w.play("Tern - pier", 1)
			w.runFor(time.Hour, &service{answer: func(w http.ResponseWriter, title string) {
				if title == "bad" {
					w.WriteHeader(status)
				}
				knowing("pier")(w, title)
			}})
			w.expectCounts(1, missed)
		})
	}
}

func TestARealAnswerOverLoopback(t *testing.T) {
	answer, err := os.ReadFile("../../../shared/data/musicbrainz/recording-search.json")
	if err != nil {
		t.Skip("no real answer:", err)
	}
	w, s := newWorld(t), &service{answer: func(w http.ResponseWriter, _ string) { _, _ = w.Write(answer) }}
	w.play("CALEXICO - ALONE AGAIN OR", 3)
	w.play("Love - Alone Again Or", 2)
	w.play("Calexico - Christmas all over again", 1)
	server := httptest.NewServer(s)
	defer server.Close()
	url, err := ParseSource(server.URL)
	w.must(err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var wg sync.WaitGroup
	wg.Go(func() {
		_ = (&Matcher{w.store, server.Client(), url, testAgent, slog.New(slog.DiscardHandler)}).Run(ctx)
	})
	for matched := 0; matched < 2 && sleep(ctx, 10*time.Millisecond); {
		matched, _ = w.store.MatchCounts()
	}
	cancel()
	wg.Wait()
	w.expect("Calexico - Alone Again Or", "9408b8ce-9b95-4fb0-ac70-595d054a15c6")
	w.expect("Love - Alone Again Or", "")
	w.expect("Calexico - Christmas All Over Again", "cb407601-d358-41cb-b4fc-9d7cd1bd1b41")
	if server.Close(); s.refused > 0 || len(s.times) != 3 {
		t.Errorf("%d requests, %d of them refused", len(s.times), s.refused)
	}
}
