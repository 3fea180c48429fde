package poller_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

func TestAnExpiredPlaylistEntryIsNoOptOut(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		front, cdn := r.host(radiosim.Web, "front.example"), r.host(radiosim.Web, "cdn.example")
		cdn.SetMount("/t1/a", live("/a"))
		cdn.SetMount("/t2/a", live("/a"))
		bystander := r.station(cdn, "/b")
		front.Override("/a.pls", radiosim.PLS(cdn.url("/t1/a")))
		st := r.add(front.url("/a.pls"))
		r.wait(10 * time.Minute)
		r.expectMethod(st, "icy")
		front.Override("/a.pls", radiosim.PLS(cdn.url("/t2/a")))
		cdn.Override("/t1/a", radiosim.Response{Status: http.StatusForbidden, Body: "token expired"})
		r.wait(5 * time.Minute)
		r.expectNoExclusions()
		r.expectMethod(st, "icy")
		r.expectMethod(bystander, "icy")

		cdn.Override("/t2/a", radiosim.Response{Status: http.StatusForbidden})
		r.wait(70 * time.Second)
		r.expectOut(store.CauseRefusal, st, bystander)
	})
}

func TestANewIDForAURLThatLeadsToAnExcludedHostIsOut(t *testing.T) {
	t.Parallel()
	for _, before := range []bool{true, false} {
		t.Run(fmt.Sprint("excluded first ", before), func(t *testing.T) {
			simulate(t, func(r *rig) {
				front, back := r.host(radiosim.Web, "front.example"), r.host(radiosim.Web, "back.example")
				back.SetMount("/a", live("/a"))
				front.Override("/go", radiosim.Redirect(back.url("/a")))
				if before {
					r.optOut("back.example")
				}
				list := []store.Details{{ID: "old", Name: "A", URL: r.parse(front.url("/go"))}}
				r.sync(list)
				r.wait(5 * time.Minute)
				if !before {
					r.optOut("back.example")
				}
				r.expectCount("shown before", len(r.store.Stations()), 0, 0)
				front.Override("/go", radiosim.Response{Status: http.StatusBadGateway})
				asked := front.Count()
				list[0].ID = "new"
				r.sync(list)
				r.wait(time.Hour)
				r.expectCount("shown under the new id", len(r.store.Stations()), 0, 0)
				r.expectCount("requests", front.Count()-asked, 0, 0)
			})
		})
	}
}

func TestAHostThatAStationLeftNoLongerSpeaksForIt(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		front, a, b := r.host(radiosim.Web, "front.example"), r.host(radiosim.Web, "old.example"), r.host(radiosim.Icecast, "new.example")
		a.SetMount("/a", live("/a"))
		b.SetMount("/a", live("/a"))
		front.Override("/go", radiosim.Redirect(a.url("/a")))
		st := r.add(front.url("/go"))
		r.wait(10 * time.Minute)
		front.Override("/go", radiosim.Redirect(b.url("/a")))
		r.wait(3 * day)
		r.expectMethod(st, "icecast")
		r.restart()
		r.wait(time.Minute)
		r.optOut("old.example")
		if !r.store.Shown(st.Num) {
			t.Error("out for a host that it left three days ago")
		}
	})
}

func TestAnOptOutReachesAStationBehindARememberedPlaylist(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		front, lb := r.host(radiosim.Web, "front.example"), r.host(radiosim.Web, "lb.example")
		a, b := r.host(radiosim.Web, "a.example"), r.host(radiosim.Web, "b.example")
		a.SetMount("/a", live("/a"))
		b.SetMount("/a", live("/a"))
		front.Override("/a.pls", radiosim.PLS(lb.url("/go")))
		lb.Override("/go", radiosim.Redirect(a.url("/a")))
		st := r.add(front.url("/a.pls"))
		r.wait(5 * time.Minute)
		lb.Override("/go", radiosim.Redirect(b.url("/a")))
		r.wait(30 * time.Minute)
		r.optOut("b.example")
		if r.store.Shown(st.Num) {
			t.Error("still shown when the opt-out of the host that it is read from returns")
		}
	})
}
