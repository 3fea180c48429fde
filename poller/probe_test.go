package poller_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/trace"
	"github.com/tuneping/tuneping/store"
)

func (r *rig) probe(url string) trace.Report {
	return r.poller.Probe(context.Background(), r.parse(url), r.wire)
}

func TestAProbeExplainsOneRead(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		front, back := r.host(radiosim.Web, "front.example"), r.host(radiosim.Icecast, "back.example")
		front.Override("/go", radiosim.Redirect(back.url("/a")))
		back.SetMount("/a", radiosim.Mount{Title: "Br\xfcme - Tide"})
		p := r.probe(front.url("/go"))
		r.expect("requests", targets(r.net.Requests()), "/robots.txt /go /robots.txt /a /status-json.xsl?mount=/a")
		r.expect("report", fmt.Sprintln(p.Robots, p.Redirects, p.Server, p.Method, p.RawTitle, p.Artist, p.Title, p.Classification, p.Problem),
			"allowed [http://back.example/a] Icecast icecast Brüme - Tide Brüme Tide song \n")
		r.expectCount("bytes", p.Bytes, 21_000, 28_000)
		r.expectCount("stations", len(r.store.Stations()), 0, 0)
	})
}

func TestAProbeKeepsEveryPromise(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		expectProblem := func(url, want string) {
			t.Helper()
			if got := r.probe(url).Problem; !strings.Contains(got, want) {
				t.Errorf("%s: %q, want %q", url, got, want)
			}
		}
		h := r.host(radiosim.Web, "radio.example")
		h.Configure(func(c *radiosim.Config) { c.Latency = time.Second })
		h.SetRobots("User-agent: *\nDisallow: /private\n")
		listed := r.station(h, "/a")
		var wg sync.WaitGroup
		for range 6 { // the rig checks the most connections at once
			wg.Go(func() { r.expect("a probe beside others", r.probe(h.url("/a")).Problem, "") })
		}
		wg.Wait()

		expectProblem(h.url("/private"), "Disallow: /private")
		h.Override("/admin", radiosim.Response{Status: http.StatusUnauthorized})
		expectProblem(h.url("/admin"), "401")
		r.expectNoExclusions()

		h.Override("/busy", radiosim.RetryAfter(http.StatusTooManyRequests, "600"))
		expectProblem(h.url("/busy"), "Retry-After")
		requests := h.Count()
		expectProblem(h.url("/a"), "nothing is asked there before")
		r.expectCount("requests inside Retry-After or against robots.txt", h.Count()-requests+len(h.RequestsTo("/private")), 0, 0)

		r.wait(10 * time.Minute)
		h.Override("/a", radiosim.Response{Status: http.StatusForbidden})
		expectProblem(h.url("/a"), "opted out")
		r.expectOut(store.CauseRefusal, listed)
		requests = h.Count()
		expectProblem(h.url("/other"), "the host radio.example opted out")
		expectProblem("http://mirror.example/m3u/url/1", "click")
		r.expectCount("requests after the opt-out", h.Count()-requests, 0, 0)
	})
}

func TestAProbeRecordsAPagesNoIndex(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		m := live("/a")
		m.PageTitle = "Someone - Else"
		h.SetMount("/a", m)
		st := r.add(h.url("/a"))
		r.wait(10 * time.Minute)
		h.SetMount("/a", live("/a"))
		h.SetHeader(statusPath, "X-Robots-Tag", "noindex")
		r.probe(h.url("/a"))
		r.expectOut(store.CauseNoIndex, st)
	})
}
