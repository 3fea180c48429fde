package poller_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

func TestTheOperatorsOwnEndpointIsUsed(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		front, back := r.host(radiosim.Web, "front.example"), r.host(radiosim.Icecast, "back.example")
		st := r.station(front, "/listen")
		back.SetMount("/source", radiosim.Mount{Title: "From - Preferred"})
		r.wait(5 * time.Minute)
		_, err := r.store.Correct(st.ID, store.Details{StatusURL: r.parse(back.url(statusPath))}, store.FieldStatusURL, 0)
		r.check(err)
		r.wait(2 * time.Minute)
		start := time.Now()
		r.restart()
		r.wait(20 * time.Minute)
		r.expect("title", r.onAir(st).Text, "From - Preferred")
		r.expectEvery("the endpoint", times(back.Where(func(req radiosim.Request) bool { return req.Target == statusPath })), 20*time.Second, 50)
		r.expectCount("requests to the stream's server", len(front.RequestsSince(start)), 0, 0)
	})
}

func preferring(r *rig, mounts ...string) (host, *store.Station) {
	h := r.host(radiosim.Icecast, "radio.example")
	for _, m := range mounts {
		h.SetMount(m, live(m))
	}
	st := r.put(store.Details{Name: "A", URL: r.parse(h.url("/a")), StatusURL: r.parse(h.url(statusPath))}).Station
	r.wait(5 * time.Minute)
	r.expectMethod(st, "icecast")
	return h, st
}

func TestTheOperatorsPageGivesNoOtherMountsTitle(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h, st := preferring(r, "/a", "/b")
		h.RemoveMount("/a")
		r.wait(20 * time.Minute)
		if titles := r.titles(st); slices.ContainsFunc(titles, func(s string) bool { return strings.Contains(s, "/b") }) {
			t.Errorf("history of /a: %q", titles)
		}
	})
}

func TestTheOperatorsPageOutlastsTimeOffAir(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h, st := preferring(r, "/a", "/b", "/c")
		h.RemoveMount("/a")
		r.wait(3 * time.Minute)
		h.SetMount("/a", live("/a"))
		start := time.Now()
		r.wait(day)
		r.expectMethod(st, "icecast")
		r.expect("source", r.health(st).Source, r.parse(h.url(statusPath)).String())
		r.expectCount("reads of the preferred page in a day", len(since(times(h.RequestsTo(statusPath)), start)), 1000, 5000)
	})
}
