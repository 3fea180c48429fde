package poller_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

func TestRetryAfterHoldsForTheWholeOrigin(t *testing.T) {
	t.Parallel()
	const wait = 30 * time.Hour // beyond the longest back-off and the refresh of robots.txt
	for name, c := range map[string]struct {
		path   string
		status int
		value  func() string
	}{
		"seconds on a stream":   {"/hidden", http.StatusTooManyRequests, func() string { return fmt.Sprint(int(wait.Seconds())) }},
		"a date on a page":      {statusPath, http.StatusServiceUnavailable, func() string { return time.Now().Add(wait).UTC().Format(http.TimeFormat) }},
		"seconds on robots.txt": {robotsPath, http.StatusServiceUnavailable, func() string { return fmt.Sprint(int(wait.Seconds())) }},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h := r.host(radiosim.Icecast, "radio.example")
				neighbour := r.hostAt(radiosim.Shoutcast1, "radio.example", h.ip, 8000)
				listed, hidden := r.station(h, "/listed"), r.station(h, "/hidden")
				h.UpdateMount("/hidden", func(m *radiosim.Mount) { m.Hidden = true })
				r.station(neighbour, "/")
				r.wait(5 * time.Minute)

				asked := make(chan time.Time, 1)
				h.OverrideFunc(c.path, func(radiosim.Request) (radiosim.Response, bool) {
					asked <- time.Now()
					return radiosim.RetryAfter(c.status, c.value()), true
				})
				until := (<-asked).Add(wait).Truncate(time.Second)
				h.ClearOverride(c.path)
				r.wait(time.Millisecond)
				r.poller.RecheckRobots(h.name)
				_, err := r.store.Retry(hidden.ID)
				r.check(err)
				added := r.station(h, "/added")
				r.expectSilence(time.Until(until)-time.Millisecond, h)
				r.expectCount("reads of another port meanwhile", len(neighbour.RequestsSince(until.Add(-time.Hour))), 50, 70)

				r.wait(4 * time.Minute)
				r.expectMethod(listed, "icecast")
				r.expectMethod(hidden, "icy")
				r.expectMethod(added, "icecast")
			})
		})
	}
}

func TestFailuresBackOffAndRetireAfterSevenDays(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kind    radiosim.Kind
		path    string
		failure radiosim.Response
	}{
		"a missing mount":         {radiosim.Shoutcast1, "/", radiosim.Response{Status: http.StatusNotFound}},
		"503 with no Retry-After": {radiosim.Shoutcast1, "/", radiosim.Response{Status: http.StatusServiceUnavailable}},
		"a web page":              {radiosim.Shoutcast1, "/", radiosim.Text("text/html", "<html>Coming soon</html>")},
		"a page and its stream":   {radiosim.Icecast, radiosim.AllPaths, radiosim.Response{Drop: true}},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h := r.host(c.kind, "radio.example")
				h.SetRobots("")
				st := r.station(h, "/")
				r.wait(5 * time.Minute)
				h.Override(c.path, c.failure)
				start := time.Now()
				tries := func() []time.Time {
					return times(h.Where(func(req radiosim.Request) bool { return req.Time.After(start) && req.Path() != robotsPath }))
				}
				r.wait(3 * day)
				r.crash()
				r.waitUntil(tries()[0].Add(7*day - time.Second))
				r.expect("state just before 7 days", string(r.health(st).State), "failing")
				r.wait(6 * time.Minute)
				r.expect("state just after", string(r.health(st).State), "retired")

				between := gaps(tries())
				r.expectCount("tries", len(between), 15, 17)
				for i, gap := range between {
					if want := min(time.Minute<<i, day); !near(gap, want) && !near(gap-want/20, want) {
						t.Errorf("gap %d is %v, want %v", i, gap, want)
					}
				}
				h.ClearOverride(c.path)
				r.expectSilence(30*day, h)

				_, err := r.store.Retry(st.ID)
				r.check(err)
				r.wait(5 * time.Second)
				r.expect("state after a retry", string(r.health(st).State), "ok")
			})
		})
	}
}

func TestADeadServerIsTriedOnceForAllItsStations(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		r.net.Stop(h.ip + ":80")
		var stations []*store.Station
		for i := range 20 {
			stations = append(stations, r.station(h, fmt.Sprint("/m", i)))
		}
		r.wait(7*day + time.Minute)
		for i, gap := range gaps(r.dialsTo(h)) {
			if want := min(time.Minute<<i, day); !near(gap, want) && !near(gap-want/20, want) {
				t.Errorf("gap %d is %v, want %v", i, gap, want)
			}
		}
		for _, st := range stations {
			r.expect("state", string(r.health(st).State), "retired")
		}

		moved := r.host(radiosim.Shoutcast1, "moved.example")
		moved.SetMount("/", live("/"))
		r.put(store.Details{ID: stations[0].ID, URL: r.parse(moved.url("/"))})
		r.wait(5 * time.Second)
		r.expectMethod(stations[0], "icy")
	})
}

func TestTimeSpentStoppedIsNoFailure(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		st := r.add(r.host(radiosim.Icecast, "radio.example").url("/gone"))
		r.wait(day)
		r.stop()
		r.wait(30 * day)
		r.start()
		r.wait(6*day - time.Minute)
		r.expect("state", string(r.health(st).State), "failing")
		r.wait(2 * time.Minute)
		r.expect("state", string(r.health(st).State), "retired")
	})
}

func TestOurOwnOutageRetiresNobodyAndEndsInMinutes(t *testing.T) {
	t.Parallel()
	for name, state := range map[string]radiosim.State{"no route": radiosim.Unreachable, "silence": radiosim.Silent} {
		for _, length := range []time.Duration{10 * time.Minute, day, 9 * day} {
			t.Run(fmt.Sprint(name, " for ", length), func(t *testing.T) {
				simulate(t, func(r *rig) {
					want := map[*store.Station]string{}
					for i := range 3 {
						ice, web := r.host(radiosim.Icecast, fmt.Sprintf("ice%d.example", i)), r.host(radiosim.Web, fmt.Sprintf("web%d.example", i))
						for _, path := range []string{"/a", "/b", "/c"} {
							want[r.station(ice, path)], want[r.station(web, path)] = "icecast", "icy"
						}
					}
					ailing := r.add("http://ice0.example/gone")
					r.wait(time.Hour)
					r.net.SetState(state)
					r.wait(length / 2)
					r.restart()
					r.wait(length / 2)
					r.net.SetState(radiosim.Up)
					r.wait(6 * time.Minute)

					for st, method := range want {
						r.expectMethod(st, method)
					}
					r.expect("a station that was failing before", string(r.health(ailing).State), "failing")
					r.expectCount("alerts of the outage", r.alerted("seems to be down"), 1, 1)
					r.expectCount("alerts of paused addresses", r.alerted("address-paused"), 0, 0)
				})
			})
		}
	}
}

func TestAnAddressThatStartsTimingOutIsPausedForAnHour(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		blocked, never := r.host(radiosim.Web, "blocked.example"), r.host(radiosim.Web, "never.example")
		r.net.BlackHole(never.ip, true)
		for i := range 8 {
			r.station(blocked, fmt.Sprint("/m", i))
			r.add(fmt.Sprintf("http://never.example:%d/", 8000+i))
		}
		fine := r.station(r.host(radiosim.Icecast, "fine.example"), "/live")
		r.wait(30 * time.Minute)
		r.net.BlackHole(blocked.ip, true)
		start := time.Now()
		for r.alerted("address-paused") == 0 && time.Since(start) < time.Hour {
			r.wait(time.Second)
		}
		dials := since(r.dialsTo(blocked), start)
		r.expectCount("timeouts before the pause", len(dials), 5, 6) // the other connection may be under way
		until := dials[4].Add(5*time.Second + time.Hour)
		r.net.BlackHole(blocked.ip, false)
		r.expectSilence(time.Until(until)-time.Millisecond, blocked)
		r.wait(2 * time.Minute)
		r.expectCount("reads just after the hour", len(blocked.RequestsSince(until)), 8, 24)
		r.expectCount("alerts", r.alerted("address-paused"), 1, 1)
		r.expectCount("alerts that name it", r.alerted(blocked.ip+" (blocked.example)"), 1, 1)
		r.expectMethod(fine, "icecast")
	})
}
