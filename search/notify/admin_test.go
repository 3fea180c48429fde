package notify_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/store"
)

const secretURL = "https://ntfy.example/secret-topic"

type received struct {
	Kind, Title, Text string
	Count             int
	size              int
}

// receiver stands for the server behind the admin's URL. A status of 0 is a network failure.
type receiver struct {
	mu     sync.Mutex
	status int
	got    []received
	log    bytes.Buffer
}

func (r *receiver) RoundTrip(req *http.Request) (*http.Response, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	body, err := io.ReadAll(req.Body)
	d := received{size: len(body)}
	if err := errors.Join(err, json.Unmarshal(body, &d)); err != nil {
		return nil, err
	}
	if r.got = append(r.got, d); r.status == 0 {
		return nil, errors.New("connection refused")
	}
	return &http.Response{StatusCode: r.status, Body: http.NoBody, Header: http.Header{"Location": {"/elsewhere"}}}, nil
}

func (r *receiver) answer(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}

func (r *receiver) after(t *testing.T, d time.Duration, want int) []received {
	t.Helper()
	time.Sleep(d)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.got) != want {
		t.Fatalf("%d requests, want %d: %+v", len(r.got), want, r.got)
	}
	return r.got
}

func (r *receiver) start(t *testing.T, dir, url string) (a *notify.Admin, stop func()) {
	s, err := store.Open(dir, store.Options{Throwaway: true})
	if err != nil {
		t.Fatal(err)
	}
	a = notify.NewAdmin(s, slog.New(slog.NewTextHandler(&r.log, nil)), url, &http.Client{Transport: r})
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- a.Run(ctx) }()
	return a, func() {
		cancel()
		if err := errors.Join(<-done, s.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestAlertsOfOneKindGoOutAsOneDigest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &receiver{status: http.StatusOK}
		a, stop := r.start(t, t.TempDir(), secretURL)
		defer stop()
		for i := range 300 {
			a.Alert("pause", fmt.Sprint("192.0.2.", i, strings.Repeat(" <é>", i)))
		}
		time.Sleep(time.Second)
		a.Alert("refusal", "one\r\nline")
		got := r.after(t, 10*time.Second, 2)
		if d := got[0]; d.Kind != "pause" || d.Count != 300 || d.size > 4096 || !strings.Contains(d.Text, " more; see") {
			t.Errorf("%+v", d)
		}
		if d := got[1]; d.Title != "Tuneping: 1 alert (refusal)" || d.Text != "one line" {
			t.Errorf("%+v", d)
		}

		a.Alert("pause", "a")
		r.after(t, 14*time.Minute, 2)
		a.Alert("pause", "b")
		if d := r.after(t, time.Minute, 3)[2]; d.Text != "a\nb" {
			t.Errorf("%+v", d)
		}
		r.after(t, 24*time.Hour, 3)
	})
}

func TestUnsentAlertsAreRetriedAndSurviveARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, dir := &receiver{}, t.TempDir()
		a, stop := r.start(t, dir, secretURL)
		a.Alert("pause", "kept")
		r.after(t, 5*time.Second, 1)
		r.answer(http.StatusTemporaryRedirect)
		r.after(t, 30*time.Second, 2)
		r.after(t, 59*time.Second, 2)
		stop()

		r.answer(http.StatusOK)
		_, stop = r.start(t, dir, secretURL)
		if d := r.after(t, time.Hour, 3)[2]; d.Text != "kept" {
			t.Errorf("%+v", d)
		}
		stop()
		if log := r.log.String(); strings.Contains(log, "secret") || !strings.Contains(log, "connection refused") {
			t.Errorf("the log is %s", log)
		}
	})
}

func TestAlertsAreKeptWithoutAURL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, dir := &receiver{}, t.TempDir()
		a, stop := r.start(t, dir, "")
		a.Alert("request", "rare")
		for i := range 500 {
			time.Sleep(time.Second)
			a.Alert("pause", fmt.Sprint(i))
		}
		stop()
		a, stop = r.start(t, dir, secretURL)
		defer stop()
		r.after(t, time.Hour, 0)
		if got := a.Recent(); len(got) != 51 || got[0].Text != "499" || got[50].Text != "rare" {
			t.Errorf("%+v", got)
		}
	})
}
