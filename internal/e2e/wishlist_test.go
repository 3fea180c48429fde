package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func TestAnAlertOutlivesAKillBetweenMatchAndDelivery(t *testing.T) {
	t.Parallel()
	type delivery struct {
		header http.Header
		body   []byte
	}
	var answering atomic.Bool
	deliveries := make(chan delivery, 9)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		hang := !answering.Load()
		if deliveries <- (delivery{r.Header, body}); hang {
			<-r.Context().Done()
		}
	}))
	defer receiver.Close()
	station := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/live" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "audio/mpeg")
		w.Header().Set("Icy-Metaint", "16")
		_, _ = io.WriteString(w, strings.Repeat("\xff", 16)+"\x04StreamTitle='MIRA VOSS - LOW TIDE (Radio Edit)';"+strings.Repeat("\x00", 200))
	}))
	defer station.Close()

	tp := newTuneping(t)
	secret := decode[struct {
		Secret string `json:"webhook_secret"`
	}](t, tp.run("wishlist", "create", "mine", "--webhook", receiver.URL, "--json")).Secret
	verifier, err := standardwebhooks.NewWebhook(secret)
	must(t, err)
	tp.run("wishlist", "add", "mine", "Mira Voss - Low Tide")
	tp.add(station.URL+"/live", "Quay FM")
	next := func() delivery {
		select {
		case d := <-deliveries:
			must(t, verifier.Verify(d.body, d.header))
			return d
		case <-time.After(90 * time.Second):
			t.Fatal("no alert came")
			return delivery{}
		}
	}

	tp.serve()
	first := next()
	tp.signal(syscall.SIGKILL)
	answering.Store(true)
	tp.serve()
	again := next()
	if first.header.Get("Webhook-Id") != again.header.Get("Webhook-Id") || !strings.Contains(string(again.body), `"raw_title":"MIRA VOSS - LOW TIDE (Radio Edit)"`) {
		t.Errorf("first %s, then %s", first, again)
	}
	tp.run("status")
	tp.signal(syscall.SIGTERM)
	tp.serve()
	tp.run("wishlist", "test", "mine")
	if last := next(); !strings.Contains(string(last.body), "destination.test") || len(deliveries) > 0 {
		t.Errorf("after a clean restart it got %s", last.body)
	}
}
