package poller_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

const keepOut = "User-agent: TunepingBot\nDisallow: /\n"

func TestRobotsDecidesBeforeAnythingElseIsAsked(t *testing.T) {
	t.Parallel()
	const all, stream, none = "/robots.txt /live /status-json.xsl?mount=/live", "/robots.txt /live /live.xspf", "/robots.txt"
	for robots, want := range map[string]string{
		"":                                   all,
		"User-agent:*\r\nDisallow:/\r\n":     all,
		"User-agent: Other\nDisallow: /\n":   all,
		"User-agent: *\nDisallow: /status\n": stream,
		keepOut:                              none,
		"User-agent: *\nDisallow: /live\n":   none,
		"User-agent: TunepingBot/0.1\nDisallow : /":     none,
		"User-agent: *\nDisallow: /\nAllow: /public/\n": none,
	} {
		simulate(t, func(r *rig) {
			h := r.host(radiosim.Icecast, "radio.example")
			h.SetRobots(robots)
			st := r.station(h, "/live")
			r.wait(15 * time.Second)
			r.expect(robots, targets(h.Requests()), want)
			if want != none {
				r.expectNoExclusions()
				return
			}
			r.expectOut(store.CauseRobots, st)
			h.SetRobots("")
			r.expectSilence(3*day, h)
		})
	}
}

func TestRobotsOfEveryOriginOnTheWayIsObeyed(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		door, list, end := r.host(radiosim.Web, "door.example"), r.host(radiosim.Web, "list.example"), r.host(radiosim.Icecast, "end.example")
		door.Override("/go", radiosim.Redirect(list.url("/a.pls")))
		list.Override("/a.pls", radiosim.PLS(end.url("/live")))
		end.SetMount("/live", live("/live"))
		end.SetRobots(keepOut)
		st, other := r.add(door.url("/go")), r.station(door, "/own")
		r.wait(5 * time.Minute)
		r.expect("requests to the playlist's host", targets(list.Requests()), "/robots.txt /a.pls")
		r.expect("requests to the last host", targets(end.Requests()), "/robots.txt")
		r.expectOut(store.CauseRobots, st)
		r.expectMethod(other, "icy")
	})
}

func TestARedirectedRobotsFileSpeaksForTheFirstOrigin(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h, www := r.host(radiosim.Icecast, "radio.example"), r.host(radiosim.Web, "www.example")
		h.Override(robotsPath, radiosim.Redirect(www.url("/rules.txt")))
		www.Override("/rules.txt", radiosim.Text("text/plain", keepOut))
		st := r.station(h, "/live")

		// Two origins whose files lead into each other must not wait for each other.
		a, b := r.host(radiosim.Web, "a.example"), r.host(radiosim.Web, "b.example")
		a.Override(robotsPath, radiosim.Redirect(b.url("/")))
		b.Override(robotsPath, radiosim.Redirect(a.url("/")))
		onA, onB := r.station(a, "/live"), r.station(b, "/live")
		r.wait(10 * time.Second)
		r.expectOut(store.CauseRobots, st)
		r.expect("requests to the other origin", targets(www.Requests()), "/robots.txt /rules.txt")
		r.expectMethod(onA, "icy")
		r.expectMethod(onB, "icy")
	})
}

func TestAnUnreadableRobotsFileIsAPauseNotAnOptOut(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer radiosim.Response
		pauses bool
	}{
		"500":           {radiosim.Response{Status: http.StatusInternalServerError}, true},
		"429":           {radiosim.Response{Status: http.StatusTooManyRequests}, true},
		"server full":   {radiosim.Response{Status: http.StatusForbidden, Body: "Icecast connection limit reached", Reset: true}, true},
		"no answer":     {radiosim.Response{Drop: true}, true},
		"cut off":       {radiosim.Response{Raw: "HTTP/1.1 200 OK\r\nContent-Length: 90\r\n\r\nUser-agent: *\n"}, true},
		"403":           {radiosim.Response{Status: http.StatusForbidden}, false},
		"missing mount": {radiosim.Response{Status: http.StatusForbidden, Header: http.Header{"x-stw-error": {"430 Invalid Mount"}}}, false},
		"audio":         {radiosim.Text("audio/mpeg", keepOut), false},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h := r.host(radiosim.Icecast, "radio.example")
				st := r.station(h, "/live")
				r.wait(time.Hour)
				h.Override(robotsPath, c.answer)
				r.wait(11*time.Hour + 10*time.Minute)
				failed := h.RequestsTo(robotsPath)[1].Time
				others := h.Where(func(req radiosim.Request) bool { return req.Time.After(failed) && req.Path() != robotsPath })
				if (len(others) == 0) != c.pauses {
					t.Errorf("%d other requests since robots.txt gave that", len(others))
				}
				h.ClearOverride(robotsPath)
				r.wait(3 * time.Hour)
				r.expectMethod(st, "icecast")
				r.expectNoExclusions()
			})
		})
	}
}

func TestANewRuleIsSeenWithinTwelveHours(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		// None of these has its stream opened often: one is read by its page, one fails, one has no titles.
		paged, failing, mute := r.host(radiosim.Icecast, "paged.example"), r.host(radiosim.Icecast, "failing.example"), r.host(radiosim.Web, "mute.example")
		mute.SetMount("/live", radiosim.Mount{NoMetadata: true})
		stations := []*store.Station{r.station(paged, "/live"), r.add(failing.url("/live")), r.add(mute.url("/live"))}
		stays := r.station(paged, "/stays")
		r.wait(2 * day)
		r.crash()
		r.wait(day)
		for _, h := range []host{paged, failing, mute} {
			between := gaps(times(h.RequestsTo(robotsPath)))
			if len(between) < 5 || slices.Min(between) < 12*time.Hour*9/10 || slices.Max(between) > 12*time.Hour+7*time.Minute {
				t.Errorf("%s: robots.txt was read after %v", h.name, between)
			}
			h.SetRobots("User-agent: TunepingBot\nDisallow: /live\n")
		}
		r.wait(12 * time.Hour)
		r.expectOut(store.CauseRobots, stations...)
		r.expectMethod(stays, "icecast")
	})
}

func TestCrawlDelaySpacesEveryRequestAndStarvesNobody(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		neighbour := r.hostAt(radiosim.Shoutcast1, "neighbour.example", h.ip, 8000)
		h.SetRobots("User-agent: *\nCrawl-delay: 90\n")
		h.Override("/go", radiosim.Redirect("/m0"))
		for i := range 6 {
			r.station(h, fmt.Sprint("/m", i))
			h.UpdateMount(fmt.Sprint("/m", i), func(m *radiosim.Mount) { m.Hidden = i > 0 })
		}
		stations := append(r.store.Stations(), r.add(h.url("/go")))
		r.station(neighbour, "/")
		r.wait(13 * time.Hour)
		r.expectEvery("another origin at that address", times(neighbour.RequestsTo("/")), time.Minute, 700)
		r.restart()
		r.wait(13 * time.Hour)
		if shortest := slices.Min(gaps(times(h.Requests()))); shortest < 90*time.Second {
			t.Errorf("two requests came %v apart", shortest)
		}
		r.expectCount("reads of robots.txt", len(h.RequestsTo(robotsPath)), 3, 3)
		for _, st := range stations {
			if age := time.Since(r.onAir(st).Last); age > 15*time.Minute {
				t.Errorf("%s was last read %v ago", st.URL, age)
			}
		}
	})
}

func TestAnOperatorCanHaveRobotsReadAtOnce(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h, stranger := r.host(radiosim.Web, "radio.example"), r.host(radiosim.Web, "stranger.example")
		h.Configure(func(c *radiosim.Config) { c.Latency = 4 * time.Second })
		for i := range 100 { // enough to keep its queue full
			r.station(h, fmt.Sprint("/m", i))
		}
		stations := r.store.Stations()
		r.wait(10 * time.Minute)
		h.SetRobots(keepOut)
		r.expectCount("origins of a stranger", r.poller.RecheckRobots(stranger.name), 0, 0)
		r.expectCount("origins", r.poller.RecheckRobots(h.name), 1, 1)
		r.wait(20 * time.Second)
		r.expectOut(store.CauseRobots, stations...)
		r.expectCount("origins once they are out", r.poller.RecheckRobots(h.name), 0, 0)
		r.expectSilence(day, h)
		r.expectCount("dials to the stranger", len(r.dialsTo(stranger)), 0, 0)
	})
}

func TestALiftedOptOutIsNotRenewedFromAnOldRobotsFile(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Shoutcast1, "radio.example")
		h.SetRobots(keepOut)
		st := r.station(h, "/")
		lift := func() {
			_, err := r.optOuts.Remove([]string{st.ID})
			r.check(err)
			r.wait(2 * time.Minute)
		}
		r.wait(time.Minute)
		lift()
		r.expectOut(store.CauseRobots, st)
		h.SetRobots("")
		lift()
		r.expectMethod(st, "icy")
	})
}
