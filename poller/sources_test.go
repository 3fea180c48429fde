package poller_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

// steady lists the distinct targets that a host is asked for in ten minutes.
func (r *rig) steady(h host) string {
	start := time.Now()
	r.wait(10 * time.Minute)
	asked := strings.Fields(targets(h.RequestsSince(start)))
	slices.Sort(asked)
	return strings.Join(slices.Compact(asked), " ")
}

// expectHistory wants each title of the mount's rotation once and in order, up to the present.
func (r *rig) expectHistory(st *store.Station, mount string) {
	r.t.Helper()
	var want []string
	for at := time.Now().Add(-45 * time.Second); len(want) < 3; at = at.Add(-4 * time.Minute) {
		want = slices.Insert(want, 0, rotation(mount, 4*time.Minute)(at))
	}
	got := r.titles(st)
	if !strings.Contains(strings.Join(got, "|"), strings.Join(want, "|")) || len(slices.Compact(slices.Sorted(slices.Values(got)))) != len(got) {
		r.t.Errorf("%s played %q, want no repeat and an end like %q", st.URL, got, want)
	}
}

func TestEachServerIsReadInItsCheapestWay(t *testing.T) {
	t.Parallel()
	type config = radiosim.Config
	const pub = "/admin/publicstats.json"
	for name, c := range map[string]struct {
		kind         radiosim.Kind
		config       config
		mount        radiosim.Mount
		path, listed string // listed is the URL's path, where it is not the mount's
		method, want string
	}{
		"Icecast 2.4 with Opus":      {kind: radiosim.Icecast, mount: radiosim.Mount{Codec: radiosim.Opus}, path: "/a", method: "ogg", want: "/a"},
		"Icecast 2.4 with a preroll": {kind: radiosim.Icecast, mount: radiosim.Mount{PreRoll: true}, path: "/a", method: "icecast", want: statusPath + "?mount=/a"},
		"Icecast 2.5":                {kind: radiosim.Icecast25, path: "/a", method: "icecast", want: statusPath + "?mount=/a"},
		"Icecast 2.5, new page only": {kind: radiosim.Icecast25, config: config{NoStatusJSON: true}, path: "/a", method: "icecast", want: pub},
		"Icecast 2.5 with FLAC":      {kind: radiosim.Icecast25, mount: radiosim.Mount{Codec: radiosim.FLAC}, path: "/a", method: "icecast", want: pub},
		"Icecast 2.5, Opus, proxied": {kind: radiosim.Icecast25, config: config{StatusPrefix: "/p"}, mount: radiosim.Mount{Codec: radiosim.Opus}, path: "/p/a", method: "icecast", want: "/p" + pub},
		"KH":                         {kind: radiosim.IcecastKH, config: config{Chunked: true}, path: "/a", method: "icecast", want: "/a.xspf"},
		"KH behind a proxy":          {kind: radiosim.IcecastKH, config: config{StatusPrefix: "/p"}, path: "/p/a", method: "icecast", want: "/p/a.xspf"},
		"KH, hidden and chunked":     {kind: radiosim.IcecastKH, config: config{Chunked: true}, mount: radiosim.Mount{Hidden: true, ZeroBlocks: 1}, path: "/a", method: "icy", want: "/a"},
		"SHOUTcast 1":                {kind: radiosim.Shoutcast1, config: config{SevenForAll: true}, path: "/", listed: "/;", method: "shoutcast", want: "/7.html"},
		"SHOUTcast 1, audio for all": {kind: radiosim.Shoutcast1, config: config{Fallback: "/"}, path: "/", method: "icy", want: "/"},
		"SHOUTcast 2 by path":        {kind: radiosim.Shoutcast2, config: config{ThreeSpaces: true}, mount: radiosim.Mount{SID: 7}, path: "/a", method: "shoutcast", want: "/currentsong?sid=7"},
		"SHOUTcast 2 by number":      {kind: radiosim.Shoutcast2, mount: radiosim.Mount{SID: 7, PreRoll: true}, path: "/a", listed: "/stream/7/", method: "shoutcast", want: "/currentsong?sid=7"},
		"SHOUTcast 2.0":              {kind: radiosim.Shoutcast2, config: config{Old: true}, mount: radiosim.Mount{SID: 7}, path: "/a", listed: "/stream/7/", method: "shoutcast", want: "/stats?sid=7"},
		"SHOUTcast 2.0, other id":    {kind: radiosim.Shoutcast2, config: config{Old: true}, mount: radiosim.Mount{SID: 7}, path: "/a", method: "icy", want: "/a"},
		"SHOUTcast 2, hidden stats":  {kind: radiosim.Shoutcast2, config: config{HideStats: true}, path: "/a", method: "icy", want: "/a"},
		"AzuraCast":                  {kind: radiosim.AzuraCast, path: "/listen/ferry/radio.mp3", method: "azuracast", want: "/api/nowplaying_static/ferry.txt"},
		"AzuraCast by port":          {kind: radiosim.AzuraCast, path: "/radio/8010/a", method: "icecast", want: "/radio/8010" + statusPath + "?mount=/a"},
		"RSAS":                       {kind: radiosim.RSAS, path: "/a", method: "rsas", want: "/a/health"},
		"RSAS with a password":       {kind: radiosim.RSAS, config: config{HealthPassword: true}, path: "/a", method: "icy", want: "/a"},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h := r.host(c.kind, "radio.example")
				h.Configure(func(config *radiosim.Config) { *config = c.config })
				if c.kind == radiosim.AzuraCast {
					h.SetRobots("")
				}
				for _, other := range []string{"/first", "/second", "/listen/other/radio.mp3"} {
					if c.kind != radiosim.Shoutcast1 {
						h.SetMount(c.config.StatusPrefix+other, live(other))
					}
				}
				c.mount.MetaInt, c.mount.TitleAt, c.mount.Lag = 64, rotation(c.path, 4*time.Minute), 3*time.Second
				h.SetMount(c.path, c.mount)
				if c.listed == "" {
					c.listed = c.path
				}
				st := r.add(h.url(c.listed))
				r.wait(10 * time.Minute)
				r.restart()
				bytes, requests := r.poller.Traffic().Bytes, h.Count()
				r.expect("requests", r.steady(h), c.want)
				t.Logf("%d bytes a read", int(r.poller.Traffic().Bytes-bytes)/(h.Count()-requests))
				r.wait(90 * time.Second)
				r.expectMethod(st, c.method)
				r.expectHistory(st, c.path)
				r.expectNoExclusions()
				r.expectCount("reads of a page that a hidden one redirects to", len(h.RequestsTo("/index.html")), 0, 0)
			})
		})
	}
}

func TestAzuraCastsOwnNoIndexRulesOutItsAPIAlone(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.AzuraCast, "radio.example")
		h.SetRobots("")
		h.SetMount("/listen/ferry/a", live("/a"))
		st := r.put(store.Details{Name: "Ferry", URL: r.parse(h.url("/listen/ferry/a")), StatusURL: r.parse(h.url("/api/nowplaying/ferry"))}).Station
		r.wait(time.Hour)
		r.expectNoExclusions()
		r.expectCount("requests to the API", len(h.RequestsTo("/api/nowplaying/ferry")), 1, 1)
		r.expect("source", r.health(st).Source, "http://radio.example/api/nowplaying_static/ferry.txt")
	})
}

func TestAPageThatStopsWorkingIsReplaced(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		breakIt func(host)
		within  time.Duration
		want    string
	}{
		"gone":    {func(h host) { h.Configure(func(c *radiosim.Config) { c.NoStatusJSON = true }) }, 3 * time.Minute, "/a.xspf"},
		"garbled": {func(h host) { h.Override(statusPath, radiosim.Text("text/html", "<html>")) }, 3 * time.Minute, "/a.xspf"},
		"stuck":   {func(h host) { h.UpdateMount("/a", func(m *radiosim.Mount) { m.PageTitle = "Stuck - Fast" }) }, 70 * time.Minute, "/a"},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h := r.host(radiosim.Icecast, "radio.example")
				st := r.station(h, "/a")
				r.wait(10 * time.Minute)
				c.breakIt(h)
				r.wait(c.within)
				r.expect("requests", r.steady(h), c.want)
				r.wait(90 * time.Second)
				r.expectHistory(st, "/a")
			})
		})
	}
}

func TestAStreamThatNeverGivesATitleIsOpenedTwiceADay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kind   radiosim.Kind
		mount  radiosim.Mount
		after  time.Duration
		reason string
	}{
		"only adverts":        {radiosim.Web, radiosim.Mount{PreRoll: true, Title: "A - B"}, 40 * time.Minute, "each connection starts with an advert"},
		"blank":               {radiosim.Web, radiosim.Mount{}, 7 * time.Hour, "the stream's title is empty"},
		"a name for a title":  {radiosim.AzuraCast, radiosim.Mount{Name: "Ferry"}, 7 * time.Hour, "the stream's title is empty"},
		"blank on a page too": {radiosim.Icecast, radiosim.Mount{}, 7 * time.Hour, "the stream's title is empty"},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				h := r.host(c.kind, "radio.example")
				c.mount.MetaInt = 64
				h.SetRobots("")
				h.SetMount("/listen/a/a", c.mount)
				st := r.add(h.url("/listen/a/a"))
				r.wait(c.after)
				start := time.Now()
				r.restart()
				r.wait(2 * day)
				r.expectCount("requests in two days, robots.txt included", len(h.RequestsSince(start)), 6, 10)
				r.expect("reason", r.health(st).Reason, c.reason)

				h.SetMount("/listen/a/a", live("/a"))
				r.wait(13 * time.Hour)
				r.expectHistory(st, "/a")
			})
		})
	}
}

func TestPlaylistsOfAnyKindLeadToTheStreamAndAreFetchedHourly(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		front, back := r.host(radiosim.Web, "front.example"), r.host(radiosim.Web, "back.example")
		back.SetMount("/a", live("/a"))
		mislabelled := radiosim.XSPF("mms://back.example/a", back.url("/dead"), back.url("/a"))
		mislabelled.Header = http.Header{"Content-Type": {"text/html"}}
		front.Override("/1.m3u", radiosim.ASX(front.url("/2")))
		front.Override("/2", radiosim.PLS("3.pls"))
		front.Override("/3.pls", mislabelled)
		st := r.add(front.url("/1.m3u"))
		r.wait(3*time.Hour + 90*time.Second)
		r.expectHistory(st, "/a")
		r.expectCount("fetches of the playlist", len(front.RequestsTo("/1.m3u")), 4, 5)
		r.expectCount("tries of the dead mirror", len(back.RequestsTo("/dead")), 1, 1)

		back.RemoveMount("/a")
		back.SetMount("/moved", live("/a"))
		front.Override("/3.pls", radiosim.M3U(back.url("/moved")))
		r.wait(70 * time.Second)
		r.expect("state just after the stream moved", string(r.health(st).State), "ok")

		front.SetHeader("/1.m3u", "X-Robots-Tag", "noindex")
		r.wait(62 * time.Minute)
		r.expectOut(store.CauseNoIndex, st)
	})
}
