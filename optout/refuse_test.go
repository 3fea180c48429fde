package optout_test

import (
	"testing"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store"
)

func TestRefusalTakesTheHostUntilLiftedThenCountsPerURL(t *testing.T) {
	for _, cause := range []store.Cause{store.CauseRefusal, store.CauseChallenge} {
		f := newFixture(t)
		must(t, f.Refuse(f.refusal(cause, "live")))
		f.wantOut("live jazz root")
		wantIn(t, f.alerts, string(cause)+": stream.example.net opted out 3 stations")

		lifted := f.remove("Stream.Example.NET")
		f.wantOut("live")
		if len(lifted.Back) != 2 || len(lifted.StillOut) != 1 || lifted.StillOut[0].Exclusion.Target != "stream.example.net:8000/live" {
			t.Fatalf("lifted %+v", lifted)
		}

		f.restart()
		must(t, f.Refuse(f.refusal(cause, "jazz")))
		f.wantOut("live jazz")
		wantIn(t, f.alerts[1:], "opted out 1 station (")
		if len(f.settled) > 0 {
			t.Error("Refuse called settle, and would wait for its own connection")
		}
	}
}

func TestRefusalBehindARedirectSparesTheRedirector(t *testing.T) {
	f := newFixture(t)
	f.platform(2)
	r := f.refusal(store.CauseRefusal, "p0")
	r.URL = u("http://far.example:8000/x?token=1")
	must(t, f.Refuse(r))
	f.wantOut("p0")
	if f.store.Excluded(store.Hop{URL: u("https://far.example/other")}) == nil {
		t.Error("the host that answered is not excluded on every port")
	}
	f.remove("far.example", f.stations["p0"].ID)
	f.wantOut("")
}

func TestAServersWordCoversEachOfItsStreams(t *testing.T) {
	for _, target := range []string{"", "/robots.txt", "/status-json.xsl?mount=/live"} {
		f := newFixture(t)
		live := f.stations["live"]
		r := optout.Refusal{Cause: store.CauseNoIndex, Stations: []*store.Station{live, f.stations["jazz"]}}
		if target != "" {
			r.URL, r.AboutServer = live.URL.At(target), true
		}
		must(t, f.Refuse(r, f.refusal(store.CauseRobots, "idn")))
		must(t, f.Refuse(r))
		f.wantOut("live jazz idn")
		if f.store.Excluded(store.Hop{URL: u("https://stream.example.net:8000/live?token=2")}) == nil {
			t.Errorf("%q: another spelling of the stream is not excluded", target)
		}
		if len(f.alerts) != 2 {
			t.Fatalf("alerts %q, want one for each cause", f.alerts)
		}
		wantIn(t, f.alerts, "x-robots-tag: stream.example.net opted out 2 stations")
	}
}
