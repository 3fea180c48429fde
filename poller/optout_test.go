package poller_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
)

func TestXRobotsTagOnAStream(t *testing.T) {
	t.Parallel()
	for value, out := range map[string]bool{"noindex": true, "none": true, "TunepingBot: noindex": true, "googlebot: noindex": false, "nofollow": false} {
		simulate(t, func(r *rig) {
			h, end := r.host(radiosim.Web, "radio.example"), r.host(radiosim.Web, "end.example")
			h.Override("/go", radiosim.Redirect(end.url("/live")))
			end.SetMount("/live", live("/live"))
			for _, path := range []string{"/live", "/go", "/missing"} {
				h.SetHeader(path, "X-Robots-Tag", value)
			}
			direct, redirected, missing, other := r.station(h, "/live"), r.add(h.url("/go")), r.add(h.url("/missing")), r.station(h, "/other")
			r.wait(time.Hour)
			r.expectMethod(other, "icy")
			r.expect("a station whose error page has it", string(r.health(missing).State), "failing")
			if !out {
				r.expectNoExclusions()
				return
			}
			r.expectOut(store.CauseNoIndex, direct, redirected)
			r.expectCount("requests", len(h.RequestsTo("/live"))+len(h.RequestsTo("/go"))+end.Count(), 2, 2)
		})
	}
}

func TestXRobotsTagOnAStatusPageOptsOutThoseItServes(t *testing.T) {
	t.Parallel()
	for _, from := range []time.Duration{0, time.Hour} {
		simulate(t, func(r *rig) {
			h := r.host(radiosim.Icecast, "radio.example")
			a, b, hidden := r.station(h, "/a"), r.station(h, "/b"), r.station(h, "/hidden")
			h.UpdateMount("/hidden", func(m *radiosim.Mount) { m.Hidden = true })
			time.Sleep(from)
			h.SetHeader(statusPath, "X-Robots-Tag", "noindex")
			r.wait(time.Minute)
			r.expectOut(store.CauseNoIndex, a, b)
			r.wait(time.Hour)
			r.expectMethod(hidden, "icy")
			r.expectCount("late reads of the page", len(since(times(h.RequestsTo(statusPath)), time.Now().Add(-time.Hour))), 0, 0)
		})
	}
}

func TestARefusalOptsOutTheHostOnEveryPort(t *testing.T) {
	t.Parallel()
	challenge := radiosim.Response{Status: http.StatusServiceUnavailable, Header: http.Header{"cf-mitigated": {"challenge"}, "Retry-After": {"5"}}}
	for name, c := range map[string]struct {
		path   string
		answer radiosim.Response
		cause  store.Cause
	}{
		"401":                       {"/new", radiosim.Response{Status: http.StatusUnauthorized}, store.CauseRefusal},
		"403":                       {"/new", radiosim.Response{Status: http.StatusForbidden, Body: "Go away"}, store.CauseRefusal},
		"ICY 403":                   {"/new", radiosim.Response{Raw: "ICY 403 Service Forbidden\r\n"}, store.CauseRefusal},
		"a challenge":               {"/new", challenge, store.CauseChallenge},
		"a challenge with 200":      {"/new", radiosim.Text("text/html", `<html><script id="anubis_challenge" type="application/json">{}</script>`), store.CauseChallenge},
		"a challenge on robots.txt": {robotsPath, challenge, store.CauseChallenge},
		"a challenge on a guess":    {statusPath, challenge, store.CauseChallenge},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h, door := r.host(radiosim.Icecast, "radio.example"), r.host(radiosim.Web, "door.example")
				port, sub := r.hostAt(radiosim.Shoutcast1, h.name, h.ip, 8000), r.hostAt(radiosim.Shoutcast1, "sub.radio.example", h.ip, 8002)
				door.Override("/go", radiosim.Redirect(port.url("/")))
				onPort, led, onSub, onDoor := r.station(port, "/"), r.add(door.url("/go")), r.station(sub, "/"), r.station(door, "/own")
				r.wait(5 * time.Minute)
				h.Override(c.path, c.answer)
				st := r.station(h, "/new")
				r.wait(5 * time.Second)
				r.expectOut(c.cause, st, onPort, led)
				r.expectCount("alerts", r.alerted("radio.example opted out 3 stations"), 1, 1)
				r.expectSilence(2*day, h, port)
				r.expectMethod(onSub, "icy")
				r.expectMethod(onDoor, "icy")
			})
		})
	}
}

func TestOnALiftedHostRefusalsCountPerURL(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Web, "platform.example")
		first, second, fine := r.station(h, "/first"), r.station(h, "/second"), r.station(h, "/fine")
		r.wait(time.Minute)
		h.Override("/first", radiosim.Response{Status: http.StatusForbidden})
		r.wait(2 * time.Minute)
		r.expectOut(store.CauseRefusal, first, second, fine)
		_, err := r.optOuts.Remove([]string{h.name})
		r.check(err)
		r.restart()
		h.Override("/second", radiosim.Response{Status: http.StatusForbidden})
		r.wait(10 * time.Minute)
		r.expectOut(store.CauseRefusal, first, second)
		r.expectMethod(fine, "icy")
		r.expectCount("refused requests", len(h.Where(func(req radiosim.Request) bool { return req.Status == http.StatusForbidden })), 2, 2)
	})
}

func TestAFullOrOffAirServerIsNoOptOut(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		mount, server, cdn := r.host(radiosim.Icecast, "mount.example"), r.host(radiosim.Icecast, "server.example"), r.host(radiosim.Web, "cdn.example")
		full, off := r.host(radiosim.Shoutcast1, "full.example"), r.host(radiosim.Shoutcast1, "off.example")
		hosts := []host{mount, server, cdn, full, off}
		for _, h := range hosts {
			h.SetMount("/", live("/"))
		}
		set := func(bad bool) {
			mount.UpdateMount("/", func(m *radiosim.Mount) { m.Full = bad })
			server.Configure(func(c *radiosim.Config) { c.Full = bad })
			full.UpdateMount("/", func(m *radiosim.Mount) { m.Full = bad })
			off.UpdateMount("/", func(m *radiosim.Mount) { m.OffAir = bad })
			if cdn.ClearOverride("/"); bad {
				cdn.Override("/", radiosim.Response{Status: 522, Header: http.Header{"Server": {"cloudflare"}, "cf-ray": {"1"}}})
			}
		}
		set(true)
		for _, h := range hosts {
			r.add(h.url("/"))
		}
		r.wait(time.Hour)
		for _, h := range hosts {
			r.expectCount("requests to "+h.name+" in an hour", h.Count(), 6, 8)
		}
		set(false)
		r.wait(2 * time.Hour)
		r.expectNoExclusions()
		for _, st := range r.store.Stations() {
			r.expect(st.URL.Host, string(r.health(st).State), "ok")
		}
	})
}

func TestAStreamReadByItsPageIsCheckedEveryTwelveHours(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		h.SetMount("/live", radiosim.Mount{Title: "A - B", MetaInt: 64})
		st := r.add(h.url("/live"))
		r.wait(day)
		r.crash()
		r.wait(day)
		reads := times(h.RequestsTo("/live"))
		r.expectEvery("the one check of a standing title", reads[:2], 30*time.Minute, 1)
		r.expectEvery("checks", reads[1:], 12*time.Hour, 3)

		h.UpdateMount("/live", func(m *radiosim.Mount) { m.Full = true })
		r.wait(9 * day)
		r.expectMethod(st, "icecast")

		h.UpdateMount("/live", func(m *radiosim.Mount) { m.Full, m.Password = false, true })
		r.wait(12 * time.Hour)
		r.expectOut(store.CauseRefusal, st)
	})
}

func TestAnAdminsOptOutHoldsWhenItReturns(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"radio.example", "44.7.7.7", "HTTP://Stream.Radio.Example./live"} {
		simulate(t, func(r *rig) {
			h, door := r.hostAt(radiosim.Icecast, "stream.radio.example", "44.7.7.7", 80), r.host(radiosim.Web, "door.example")
			h.Configure(func(c *radiosim.Config) { c.Latency = 5 * time.Second })
			door.Override("/go", radiosim.Redirect(h.url("/live")))
			door.Override("/list.m3u", radiosim.M3U(h.url("/live")))
			direct, led := r.station(h, "/live"), r.add(door.url("/go"))
			r.wait(time.Minute)
			for r.net.Open(h.ip) == 0 {
				r.wait(time.Second)
			}
			r.optOut(target)
			r.expectCount("connections still open", r.net.Open(h.ip), 0, 0)
			if r.store.Shown(direct.Num) || r.store.Shown(led.Num) {
				t.Errorf("%s: a station is still shown", target)
			}

			// Neither a new id nor a new way there brings it back.
			r.put(store.Details{ID: "again", URL: direct.URL})
			r.add(door.url("/list.m3u"))
			r.expectSilence(2*day, h)
			r.expectCount("stations shown", len(r.store.Stations()), 0, 0)
			r.expectCount("reads of the playlist", len(door.RequestsTo("/list.m3u")), 1, 1)
		})
	}
}

func TestARequestOnTheBotPageTakesEffectByItself(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Shoutcast1, "radio.example")
		st := r.station(h, "/")
		r.wait(time.Minute)
		_, err := r.optOuts.Request(h.name, "", "")
		r.check(err)
		due := time.Now().Add(20 * time.Hour)
		r.wait(time.Hour)
		r.crash()
		r.waitUntil(due.Add(-time.Second))
		r.expectMethod(st, "icy")
		r.wait(2 * time.Second)
		r.expectOut(store.CauseRequest, st)
		r.expectSilence(day, h)
	})
}

func TestTheConnectionLogTellsWhatTheServerSaw(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		h.Override("/go", radiosim.Redirect("/live?token=secret"))
		h.SetMount("/live", live("/live"))
		r.add(h.url("/go?key=secret"))
		r.wait(5 * time.Minute)
		r.restart()
		var logged, seen []string
		r.check(r.connections.Entries(connlog.Query{Host: h.ip}, func(e connlog.Entry) bool {
			logged = append(logged, fmt.Sprint(e.At.Unix(), e.Addr, e.Endpoint, e.Status, e.Bytes > 100))
			return true
		}))
		for _, req := range h.Requests() {
			seen = append(seen, fmt.Sprint(req.Time.Unix(), req.Local, req.Path(), req.Status, true))
		}
		r.expectCount("requests", len(seen), 15, 25)
		slices.Sort(logged)
		slices.Sort(seen)
		r.expect("the log", strings.Join(logged, "\n"), strings.Join(seen, "\n"))
	})
}

func TestNoIndexOnALoginPageIsNoOptOut(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h, other := r.host(radiosim.Icecast, "radio.example"), r.host(radiosim.Web, "sso.example")
		st := r.station(h, "/a")
		r.wait(5 * time.Minute)
		r.expectMethod(st, "icecast")
		login := radiosim.Text("text/html", "<html>Sign in</html>")
		login.Header.Set("X-Robots-Tag", "noindex")
		other.Override("/login", login)
		h.Override(statusPath, radiosim.Redirect(other.url("/login")))
		r.wait(5 * time.Minute)
		r.expectNoExclusions()
	})
}

func TestAChallengeOnAnyStatusPageCoversTheStreamsOwnSpellings(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.RSAS, "radio.example")
		h.Override("/health", radiosim.Response{Status: http.StatusForbidden, Header: http.Header{"cf-mitigated": {"challenge"}}})
		st := r.station(h, "/live")
		r.wait(5 * time.Minute)
		r.expectOut(store.CauseChallenge, st)
		_, err := r.store.RemoveExclusions("host:radio.example")
		r.check(err)
		if r.store.Excluded(store.Hop{URL: r.parse(h.url("/live?from=elsewhere"))}) == nil {
			t.Errorf("another spelling is not covered by %+v", r.store.Exclusions())
		}
	})
}
