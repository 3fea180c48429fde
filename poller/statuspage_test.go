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
)

func TestOnePageIsReadOnceForAllItsStations(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		var stations []*store.Station
		for i := range 500 {
			stations = append(stations, r.station(h, fmt.Sprint("/m", i)))
		}
		r.wait(2 * time.Minute)
		start := time.Now()
		r.wait(10 * time.Minute)
		r.expectEvery("all requests", times(h.RequestsSince(start)), 20*time.Second, 25)
		for _, st := range stations {
			r.expectMethod(st, "icecast")
			r.expect(st.URL.Target, r.onAir(st).Text, rotation(st.URL.Target, 4*time.Minute)(r.onAir(st).Last))
		}
	})
}

func TestALargePageCostsNoMoreThanAnInStreamRead(t *testing.T) {
	t.Parallel()
	for name, filter := range map[string]bool{"with ?mount=": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h := r.host(radiosim.Icecast, "radio.example")
				for i := range 400 {
					h.SetMount(fmt.Sprint("/other", i), live("/other"))
				}
				if !filter {
					h.SetRobots("User-agent: *\nDisallow: /*?\n")
				}
				stations := []*store.Station{r.station(h, "/a"), r.station(h, "/b")}
				r.wait(20 * time.Minute)
				start, bytes := time.Now(), 0
				r.wait(3 * time.Hour)
				requests := h.RequestsSince(start)
				for _, req := range requests {
					if bytes += req.Bytes; strings.Contains(req.Target, "?mount=") != filter {
						t.Fatalf("asked for %s", req.Target)
					}
				}
				if filter {
					r.expectEvery("one mount", times(h.Where(func(req radiosim.Request) bool {
						return req.Time.After(start) && req.Target == statusPath+"?mount=/a"
					})), 20*time.Second, 400)
				} else {
					r.expectCount("bytes a station a minute", bytes/2/180, 13_000, 16_000)
				}
				for _, st := range stations {
					r.expectMethod(st, "icecast")
				}
			})
		})
	}
}

func TestDiscoveryIsBoundedAndRemembersAMiss(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden, http.StatusOK} {
		simulate(t, func(r *rig) {
			h := r.host(radiosim.Icecast, "radio.example")
			for _, path := range []string{statusPath, "/a/b" + statusPath, "/a/b/live.xspf"} {
				h.Override(path, radiosim.Response{Status: status, Body: "<html>Welcome</html>"})
			}
			h.SetMount("/a/b/live", radiosim.Mount{Title: "A - B", MetaInt: 64})
			st, boundary := r.add(h.url("/a/b/live")), time.Now().Add(7*day)
			guesses := func() string {
				return targets(h.Where(func(req radiosim.Request) bool { return req.Target != robotsPath && req.Target != "/a/b/live" }))
			}
			const once = "/status-json.xsl?mount=/a/b/live /a/b/status-json.xsl?mount=/live /a/b/live.xspf"
			r.wait(day)
			r.crash()
			r.waitUntil(boundary)
			r.expect("guesses within 7 days", guesses(), once)
			r.wait(15 * time.Minute)
			r.expect("guesses just after", guesses(), once+" "+once)
			r.expectMethod(st, "icy")
			r.expectNoExclusions()
		})
	}
}

func TestDiscoveryTriesAtMostThreeURLsOfARoamingStream(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		door := r.host(radiosim.Web, "door.example")
		var edges []host
		for i := range 10 {
			edges = append(edges, r.host(radiosim.Web, fmt.Sprintf("edge%d.example", i)))
			edges[i].SetMount("/live", live("/live"))
		}
		door.OverrideFunc("/live", func(radiosim.Request) (radiosim.Response, bool) {
			return radiosim.Redirect(edges[door.Count()%10].url("/live")), true
		})
		st := r.add(door.url("/live"))
		r.wait(time.Hour)
		r.expectCount("guesses", len(r.net.RequestsTo(statusPath)), 3, 3)
		r.expectMethod(st, "icy")
	})
}

func TestThePageIsFoundBesideTheMount(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		h.Configure(func(c *radiosim.Config) { c.StatusPrefix = "/listen/ferry" })
		st := r.station(h, "/listen/ferry/radio.mp3")
		r.wait(time.Minute)
		r.expectMethod(st, "icecast")
	})
}

func TestAPageThatOmitsOrContradictsAMountIsNotItsSource(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		h.SetMount("/hidden", radiosim.Mount{Title: "A - Hidden", Hidden: true, MetaInt: 64})
		h.SetMount("/wrong", radiosim.Mount{Title: "Not - This", StreamTitle: "A - Heard", MetaInt: 64})
		hidden, wrong, drifts := r.add(h.url("/hidden")), r.add(h.url("/wrong")), r.station(h, "/drifts")
		r.wait(20 * time.Minute)
		r.expectMethod(hidden, "icy")
		r.expectMethod(wrong, "icy")
		r.expect("history", strings.Join(r.titles(wrong), "|"), "A - Heard")
		r.expectMethod(drifts, "icecast")

		h.UpdateMount("/drifts", func(m *radiosim.Mount) { m.StreamTitle = "A - Other" })
		r.wait(12 * time.Hour)
		r.expectMethod(drifts, "icy")
		r.expect("title", r.onAir(drifts).Text, "A - Other")
		start := time.Now()
		r.wait(time.Hour)
		r.expectCount("reads of a page that serves nobody", len(since(times(h.RequestsTo(statusPath)), start)), 0, 0)
	})
}

func TestChangingSourceNeverRepeatsAPlay(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		// The page doubles this encoding and cuts the title at its quote; the stream lags behind.
		h.SetMount("/live", radiosim.Mount{MetaInt: 64, Lag: 12 * time.Second, TitleAt: func(t time.Time) string {
			return fmt.Sprintf("Brüme - Café %d'; Encore", t.Unix()/170)
		}})
		st := r.add(h.url("/live"))
		methods := map[string]int{}
		for i := range 60 {
			if i%2 == 0 {
				h.ClearOverride(statusPath)
			} else {
				h.Override(statusPath, radiosim.Response{Status: http.StatusBadGateway})
			}
			r.wait(17 * time.Minute)
			methods[r.onAir(st).Method]++
		}
		r.expectCount("times read by the page", methods["icecast"], 20, 30)
		r.expectCount("times read in-stream", methods["icy"], 30, 40)
		var songs []string
		for _, title := range r.titles(st) {
			song, _, _ := strings.Cut(title, "'")
			if !strings.HasPrefix(song, "Brüme - Café ") || slices.Contains(songs, song) {
				t.Fatalf("%q follows %q", title, songs)
			}
			songs = append(songs, song)
		}
	})
}

func TestAMountThatGoesOffAirReturnsToItsPage(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		st := r.station(h, "/live")
		r.wait(5 * time.Minute)
		h.UpdateMount("/live", func(m *radiosim.Mount) { m.OffAir = true })
		r.wait(10 * time.Minute)
		r.expect("state", string(r.health(st).State), "failing")
		h.UpdateMount("/live", func(m *radiosim.Mount) { m.OffAir = false })
		r.wait(10 * time.Minute)
		r.expectMethod(st, "icecast")
	})
}

func TestAPageThatListsNobodyKeepsItsInterval(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		h.Configure(func(c *radiosim.Config) { c.Latency = 200 * time.Millisecond })
		for i := range 2 {
			h.SetMount(fmt.Sprint("/listed", i), live("/x"))
		}
		for i := range 60 {
			m := live("/h")
			m.Hidden = true
			h.SetMount(fmt.Sprint("/h", i), m)
			r.add(h.url(fmt.Sprint("/h", i)))
			r.wait(3 * time.Second)
		}
		r.wait(time.Minute)
		asked := h.Where(func(q radiosim.Request) bool { return q.Path() == statusPath })
		between := gaps(times(asked))
		if slices.Min(between) < 18*time.Second {
			t.Errorf("%d requests, gaps %v: %s", len(asked), between[:min(12, len(between))], targets(asked[:min(12, len(asked))]))
		}
	})
}
