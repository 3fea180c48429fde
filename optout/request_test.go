package optout_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store"
)

func (f *fixture) run() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- f.Run(ctx) }()
	return func() {
		cancel()
		must(f.t, <-done)
	}
}

func (f *fixture) request(host, contact, message string) optout.Request {
	f.t.Helper()
	r, err := f.Request(host, contact, message)
	must(f.t, err)
	return r
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestRequestTakesEffectAfterTwentyHours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		defer f.run()()
		pass(90 * time.Minute)
		first := f.request("Example.NET", "dj@example.net", "please stop")
		wantIn(t, f.alerts, "request: An opt-out of example.net (3 stations)")

		pass(10 * time.Hour)
		if again := f.request("https://example.net/", "owner@example.net", ""); !again.Due.Equal(first.Due) || again.Contact != "" {
			t.Fatalf("a repeat gave %+v", again)
		}
		pass(10*time.Hour - time.Second)
		f.wantOut("")
		pass(time.Second)
		f.wantOut("live jazz root")
		if len(f.settled) != 1 || f.Entries()[0].Cause != store.CauseRequest {
			t.Fatalf("settled %v, entries %+v", f.settled, f.Entries())
		}

		pass(optout.KeepRequests - time.Second)
		list, err := f.Requests()
		if err != nil || list[0].Message != "please stop" || list[0].Repeats[0].Contact != "owner@example.net" {
			t.Fatalf("%+v, %v", list, err)
		}
		pass(time.Second)
		list, err = f.Requests()
		must(t, err)
		if kept := fmt.Sprint(list, f.Entries(), f.alerts); strings.Contains(kept, "@") || strings.Contains(kept, "please") {
			t.Fatalf("the requester's words are still kept: %s", kept)
		}
		f.wantOut("live jazz root")
	})
}

func TestRequestThatFellDueWhileStoppedTakesEffectAtStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.request("stream.example.net:8000/live", "", "")
		pass(21 * time.Hour)
		f.restart()
		defer f.run()()
		pass(0)
		f.wantOut("live")
	})
}

func TestAdminAcceptsOrRejectsARequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		defer f.run()()
		f.request("example.net", "", "")
		f.request("192.0.2.7", "", "")
		if _, err := f.Accept("example.net", "unasked.example"); !errors.Is(err, optout.ErrNoRequest) {
			t.Fatal(err)
		}
		_, err := f.Reject("EXAMPLE.net.")
		must(t, err)
		if decided, err := f.Accept("192.0.2.7"); err != nil || decided.Removed != 1 {
			t.Fatal(decided, err)
		}
		f.wantOut("v4")
		pass(48 * time.Hour)
		f.wantOut("v4")

		f.request("example.net", "", "")
		pass(20 * time.Hour)
		f.wantOut("live jazz root v4")
	})
}

func TestJunkRequestsCannotCrowdOutAListedHost(t *testing.T) {
	f := newFixture(t)
	var err error
	for i := 0; err == nil && i < 1000; i++ {
		_, err = f.Request(fmt.Sprint("junk", i, ".stream.example.net"), "", "")
	}
	if !errors.Is(err, optout.ErrTooMany) {
		t.Fatalf("junk ended with %v", err)
	}
	if r := f.request("stream.example.net", "", ""); r.State != optout.Pending || r.Stations != 3 {
		t.Fatalf("%+v", r)
	}
}

func TestBadRequests(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		host, message string
		want          error
	}{
		{"not a host", "", optout.ErrBadHost}, {soloID, "", optout.ErrBadHost}, {"co.uk", "", optout.ErrPublicSuffix},
		{"example.net", strings.Repeat("x", optout.MaxMessage+1), optout.ErrTooLong},
	} {
		if _, err := f.Request(c.host, "", c.message); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", c.host, err, c.want)
		}
	}
}
