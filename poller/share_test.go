package poller_test

import (
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

func TestURLsThatLeadToOneStreamShareOneRead(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h, door, other := r.host(radiosim.Shoutcast1, "radio.example"), r.host(radiosim.Web, "door.example"), r.host(radiosim.Shoutcast1, "other.example")
		door.Override("/go", radiosim.Redirect(h.url("/")))
		door.Override("/listen.m3u", radiosim.Text("audio/x-mpegurl", h.url("/")+"\n"))
		direct, redirected, listed := r.station(h, "/"), r.add(door.url("/go")), r.add(door.url("/listen.m3u"))
		expectShared := func(what string, interval time.Duration, stations ...*store.Station) {
			t.Helper()
			start := time.Now()
			for range 20 {
				r.wait(interval)
				for _, st := range stations {
					if play := r.onAir(st); time.Since(play.Last) > interval*12/10 || play.Text != rotation("/", 4*time.Minute)(play.Last) {
						t.Fatalf("%s: %s had %q at %v", what, st.URL, play.Text, play.Last)
					}
				}
			}
			r.expectEvery(what, since(times(h.RequestsTo("/")), start), interval, 16)
		}
		r.wait(time.Minute / 2)
		expectShared("three URLs", time.Minute, direct, redirected, listed)
		r.expectCount("turns of the redirect", len(door.RequestsTo("/go")), 6, 9)

		r.crash()
		r.wait(2 * time.Minute)
		expectShared("after a crash", time.Minute, direct, redirected, listed)

		other.SetMount("/", live("/other"))
		door.Override("/go", radiosim.Redirect(other.url("/")))
		r.wait(5 * time.Minute)
		expectShared("after one has moved", time.Minute, direct, listed)
		r.expect("the one that moved", r.onAir(redirected).Text, rotation("/other", 4*time.Minute)(r.onAir(redirected).Last))

		r.optOut("door.example")
		r.wait(2 * time.Minute)
		expectShared("after two have opted out", time.Minute, direct)
	})
}

func TestStreamsThatDifferOnlyInTheirQueryShareNothing(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Shoutcast1, "radio.example")
		h.SetMount("/", live("/"))
		r.add(h.url("/?channel=1"))
		r.add(h.url("/?channel=2"))
		r.wait(10 * time.Minute)
		r.expectCount("reads", len(h.RequestsTo("/")), 19, 24)
	})
}
