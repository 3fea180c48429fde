package poller_test

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/reader"
)

func TestAHostileStationCostsLittleAndDelaysNobody(t *testing.T) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, _ = zipper.Write(make([]byte, 32<<20))
	_ = zipper.Close()
	bomb := radiosim.Text("application/json", packed.String())
	bomb.Header.Set("Content-Encoding", "gzip")
	endless := strings.Repeat("aaaaaaaa", reader.MaxPageBytes/4)
	answers := func(path string, with radiosim.Response) func(host) {
		return func(h host) { h.Override(path, with) }
	}
	for name, c := range map[string]struct {
		path  string
		fault func(host)
	}{
		"drips":               {robotsPath, func(h host) { h.Configure(func(c *radiosim.Config) { c.Drip = time.Second }) }},
		"endless headers":     {"/live", answers("/live", radiosim.Response{Raw: "HTTP/1.0 200 OK\r\nX: " + endless})},
		"endless robots.txt":  {robotsPath, answers(robotsPath, radiosim.Text("text/plain", endless))},
		"endless status page": {statusPath, answers(statusPath, radiosim.Text("application/json", `{"icestats":{"a":"`+endless))},
		"endless playlist":    {"/live", answers("/live", radiosim.M3U(endless))},
		"gzip bomb":           {statusPath, answers(statusPath, bomb)},
		"redirect loop":       {"/live", answers("/live", radiosim.Redirect("/live"))},
		"playlist loop":       {"/live", answers("/live", radiosim.M3U("http://bad.example/live"))},
		"a new title at every read": {"/live", func(h host) {
			h.SetMount("/live", radiosim.Mount{MetaInt: 64, TitleAt: rotation("/live", time.Second)})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				bad, good := r.host(radiosim.Icecast, "bad.example"), r.host(radiosim.Web, "good.example")
				bad.SetMount("/live", live("/live"))
				c.fault(bad)
				hostile := r.add(bad.url("/live"))
				r.station(good, "/live")
				r.wait(30 * time.Minute)

				seen, read := bad.Requests(), 0
				if !slices.ContainsFunc(seen, func(req radiosim.Request) bool { return strings.HasPrefix(req.Target, c.path) }) {
					t.Fatalf("the fault was never met: %s", targets(seen))
				}
				for _, req := range seen {
					if read += req.BytesRead; req.End.Sub(req.Time) > policy.RequestTimeout+time.Second {
						t.Errorf("%s was held for %v", req.Target, req.End.Sub(req.Time))
					}
				}
				const mostReads = 30 * 4
				r.expectCount("requests", len(seen), 1, mostReads)
				r.expectCount("plays", len(r.titles(hostile)), 0, mostReads)
				r.expectCount("bytes read", read, 1, reader.MaxPageBytes*3/2)
				r.expectEvery("the other station", times(good.RequestsTo("/live")), policy.StreamInterval, 25)
			})
		})
	}
}
