package poller_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
)

func TestAnInStreamReadTakesOnlyWhatItMust(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Web, "radio.example")
		blocks := map[string]int{"/plain": 1, "/zero": 2, "/zeros": 2, "/intro": 1}
		h.SetMount("/plain", radiosim.Mount{Title: "A - B"})
		h.SetMount("/zero", radiosim.Mount{Title: "A - B", ZeroBlocks: 1})
		h.SetMount("/zeros", radiosim.Mount{Title: "A - B", ZeroBlocks: 3})
		h.SetMount("/intro", radiosim.Mount{Title: "A - B", IntroBlocks: 3})
		for path := range blocks {
			r.add(h.url(path))
		}
		r.wait(10 * time.Second)
		for path, n := range blocks {
			req := h.RequestsTo(path)[0]
			r.expectCount("bytes taken of "+path, req.BytesRead, n*16000, n*16000+1000)
			if !req.FIN {
				t.Errorf("%s: no FIN", path)
			}
		}
	})
}

func TestRequestsSayWhoWeAreAndClose(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.hostAt(radiosim.Icecast, "radio.example", "44.1.1.1", 8000)
		r.station(h, "/live")
		r.wait(10 * time.Second)
		r.expect("requests", targets(h.Requests()), "/robots.txt /live /status-json.xsl?mount=/live")
		for _, req := range h.Requests() {
			r.expect(req.Target, strings.Join([]string{req.Method, req.Proto, req.Host, req.UserAgent, req.Connection}, "|"),
				"GET|HTTP/1.1|radio.example:8000|"+agent+"|close")
			if (req.IcyMetaData == "1") != (req.Target == "/live") {
				t.Errorf("%s has Icy-MetaData %q", req.Target, req.IcyMetaData)
			}
		}
	})
}

func TestEveryKindOfStreamGivesItsTitle(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		ca, err := radiosim.NewCA()
		r.check(err)
		r.wire.RootCAs = ca.Pool()
		r.restart()
		const title = "Brüme - Café"
		ice, web, cast := r.host(radiosim.Icecast, "ice.example"), r.host(radiosim.Web, "web.example"), r.host(radiosim.Shoutcast1, "cast.example")
		r.net.ServeTLS(ice.ip+":443", ice.Server, ca)
		web.Configure(func(c *radiosim.Config) { c.Chunked = true })
		ice.SetMount("/a b", radiosim.Mount{Title: title})
		ice.SetMount("/vorbis", radiosim.Mount{Title: title, Codec: radiosim.Vorbis})
		ice.SetMount("/opus", radiosim.Mount{Title: title, Codec: radiosim.Opus})
		ice.SetMount("/intro", radiosim.Mount{Title: title, IntroBlocks: 6})
		web.SetMount("/chunked", radiosim.Mount{Title: title})
		cast.SetMount("/", radiosim.Mount{Title: "Br\xfcme - Caf\xe9"})
		web.Override("/listen.pls", radiosim.PLS(web.url("/inner.m3u")))
		web.Override("/inner.m3u", radiosim.M3U(cast.url("/")))
		web.Override("/mirrors.m3u", radiosim.M3U(web.url("/gone"), web.url("/chunked")))
		want := map[*store.Station]string{}
		for url, method := range map[string]string{
			"https://ice.example/a b": "icecast", ice.url("/vorbis"): "icecast", ice.url("/opus"): "ogg", ice.url("/intro"): "icecast",
			web.url("/chunked"): "icy", cast.url("/"): "icy", web.url("/listen.pls"): "icy", web.url("/mirrors.m3u"): "icy",
		} {
			want[r.add(url)] = method
		}
		r.wait(90 * time.Second)
		for st, method := range want {
			r.expectMethod(st, method)
			r.expect(st.URL.String(), strings.Join(r.titles(st), "|"), title)
		}
		r.expectCount("requests for a status page to SHOUTcast", len(cast.RequestsTo(statusPath)), 0, 0)
	})
}

func TestACertificateMustBeTrusted(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		ca, err := radiosim.NewCA()
		r.check(err)
		h := r.host(radiosim.Icecast, "radio.example")
		h.SetMount("/live", live("/live"))
		r.net.ServeTLS(h.ip+":443", h.Server, ca)
		st := r.add("https://radio.example/live")
		r.wait(time.Minute)
		if health := r.health(st); len(r.titles(st)) > 0 || !strings.Contains(health.Reason, "certificate") {
			t.Errorf("titles %v, health %+v", r.titles(st), health)
		}
	})
}

func TestIntervals(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		ice, cast, followed := r.host(radiosim.Icecast, "ice.example"), r.host(radiosim.Shoutcast1, "cast.example"), r.host(radiosim.Shoutcast1, "followed.example")
		added := time.Now()
		r.station(ice, "/live")
		r.station(cast, "/")
		st := r.station(followed, "/")
		_, err := r.store.Follow(st.ID, true, 1)
		r.check(err)
		r.wait(2 * time.Hour)
		r.expectEvery("status page", times(ice.RequestsTo(statusPath)), 20*time.Second, 300)
		r.expectEvery("in-stream", times(cast.RequestsTo("/")), time.Minute, 100)
		r.expectEvery("followed", times(followed.RequestsTo("/")), 30*time.Second, 200)
		r.expectCount("stream reads beside a status page", len(ice.RequestsTo("/live")), 1, 1)
		if first := cast.RequestsTo("/")[0].Time.Sub(added); first > time.Second {
			t.Errorf("a new station was first read after %v", first)
		}
		if between := gaps(times(cast.RequestsTo("/"))); slices.Min(between) > 55*time.Second || slices.Max(between) < 65*time.Second {
			t.Errorf("the jitter only spans %v to %v", slices.Min(between), slices.Max(between))
		}

		_, err = r.store.Follow(st.ID, false, 1)
		r.check(err)
		r.wait(time.Minute)
		start := time.Now()
		r.wait(10 * time.Minute)
		r.expectEvery("no longer followed", since(times(followed.RequestsTo("/")), start), time.Minute, 7)
	})
}

func TestAStandingTitleSlowsReadsUntilItChanges(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind   radiosim.Kind
		path   string
		normal time.Duration
	}{{radiosim.Icecast, statusPath, 20 * time.Second}, {radiosim.Shoutcast1, "/", time.Minute}} {
		simulate(t, func(r *rig) {
			h := r.host(c.kind, "radio.example")
			h.SetMount("/", radiosim.Mount{Title: "A - Long", MetaInt: 64})
			st := r.add(h.url("/"))
			boundary := time.Now().Add(30 * time.Minute)
			r.waitUntil(boundary)
			r.expectEvery("before 30 minutes", times(h.RequestsTo(c.path)), c.normal, 25)
			r.wait(30 * time.Minute)
			r.expectEvery("after 30 minutes", since(times(h.RequestsTo(c.path)), boundary), 5*time.Minute, 4)

			r.restart()
			r.wait(30 * time.Minute)
			r.expectEvery("over a restart", since(times(h.RequestsTo(c.path)), boundary), 5*time.Minute, 9)

			h.SetTitle("/", "A - New")
			changed := time.Now()
			r.wait(20 * time.Minute)
			r.expectEvery("after a change", since(times(h.RequestsTo(c.path)), changed), c.normal, 12)
			r.expect("history", strings.Join(r.titles(st), "|"), "A - Long|A - New")
		})
	}
}

func TestARestartCausesNoBurst(t *testing.T) {
	t.Parallel()
	for name, restart := range map[string]func(*rig){
		"at once": (*rig).restart,
		"a crash": (*rig).crash,
		"a day later": func(r *rig) {
			r.stop()
			r.wait(day)
			r.start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				var hosts []host
				for i := range 200 {
					hosts = append(hosts, r.host([]radiosim.Kind{radiosim.Shoutcast1, radiosim.Icecast}[i%2], fmt.Sprintf("r%d.example", i)))
					r.station(hosts[i], "/")
				}
				r.wait(10 * time.Minute)
				restart(r)
				start := time.Now()
				r.wait(7 * time.Minute)

				perSecond := map[int64]int{}
				for i, h := range hosts {
					path, interval := "/", time.Minute
					if i%2 == 1 {
						path, interval = statusPath, 20*time.Second
					}
					at := times(h.RequestsTo(path))
					if shortest := slices.Min(gaps(at)); shortest < interval*9/10 || len(since(at, start)) == 0 {
						t.Fatalf("%s: shortest gap %v, %d reads since the restart", h.name, shortest, len(since(at, start)))
					}
					for _, t := range since(at, start) {
						perSecond[t.Unix()]++
					}
				}
				for second, n := range perSecond { // the steady rate is under 7
					r.expectCount(fmt.Sprint("reads in second ", second-start.Unix()), n, 0, 20)
				}
			})
		})
	}
}

func TestStationsWithOneURLShareOneRead(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Shoutcast1, "radio.example")
		h.SetMount("/", live("/"))
		var stations []*store.Station
		for i := range 5 {
			stations = append(stations, r.put(store.Details{ID: fmt.Sprint("s", i), URL: r.parse(h.url("/"))}).Station)
			r.wait(7 * time.Second)
		}
		r.wait(10 * time.Minute)
		r.expectEvery("reads", times(h.RequestsTo("/")), time.Minute, 9)
		for _, st := range stations {
			r.expect(st.ID, r.onAir(st).Text, rotation("/", 4*time.Minute)(r.onAir(st).Last))
		}
	})
}

func TestACrowdedAddressTakesTurnsAndSlowsNobodyElse(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		// 300 reads of 2 s through two connections take five minutes a round.
		door, calm := r.host(radiosim.Web, "door.example"), r.host(radiosim.Shoutcast1, "calm.example")
		var crowd []host
		for i := range 300 {
			h := r.hostAt(radiosim.Shoutcast1, fmt.Sprintf("r%d.example", i), "44.9.9.9", 8000+i)
			h.Configure(func(c *radiosim.Config) { c.Latency = 2 * time.Second })
			h.SetMount("/", live("/"))
			url := h.url("/")
			if crowd = append(crowd, h); i%3 == 0 {
				door.Override(fmt.Sprint("/", i), radiosim.Redirect(url))
				url = door.url(fmt.Sprint("/", i))
			}
			r.add(url)
		}
		r.station(calm, "/")
		r.station(door, "/own")
		r.wait(20 * time.Minute)
		start := time.Now()
		r.wait(time.Hour)

		r.expectCount("connections at once", r.net.Peak("44.9.9.9"), 2, 2)
		r.expectEvery("another address", times(calm.RequestsTo("/")), time.Minute, 70)
		r.expectEvery("the address that redirects to it", since(times(door.RequestsTo("/own")), start), time.Minute, 50)
		for _, h := range crowd {
			r.expectCount("reads of "+h.name, len(since(times(h.RequestsTo("/")), start)), 10, 13)
		}
	})
}

func TestTimeLimits(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		hole, stall, drip := r.host(radiosim.Web, "hole.example"), r.host(radiosim.Web, "stall.example"), r.host(radiosim.Web, "drip.example")
		r.net.BlackHole(hole.ip, true)
		stall.Override("/live", radiosim.Response{Stall: true})
		drip.Configure(func(c *radiosim.Config) { c.Drip = time.Second })
		unreachable := r.station(hole, "/live")
		r.station(stall, "/live")
		r.station(drip, "/live")
		r.wait(4900 * time.Millisecond)
		r.expect("just before 5 s", string(r.health(unreachable).State), "")
		r.wait(400 * time.Millisecond)
		r.expect("just after 5 s", string(r.health(unreachable).State), "failing")
		for _, wait := range []struct {
			d    time.Duration
			open int
		}{{4600 * time.Millisecond, 1}, {time.Second, 0}} {
			r.wait(wait.d)
			r.expectCount("open to the staller", r.net.Open(stall.ip), wait.open, wait.open)
			r.expectCount("open to the dripper", r.net.Open(drip.ip), wait.open, wait.open)
		}
	})
}

func TestAtMostFiveRedirects(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Web, "radio.example")
		for i := 1; i <= 6; i++ {
			h.Override(fmt.Sprint("/", i), radiosim.Redirect(fmt.Sprint("/", i-1)))
		}
		h.Override("/loop.m3u", radiosim.M3U(h.url("/loop.m3u")))
		h.SetMount("/0", live("/0"))
		five, six := r.add(h.url("/5")), r.add(h.url("/6"))
		r.add(h.url("/loop.m3u"))
		r.wait(30 * time.Second)
		r.expectMethod(five, "icy")
		r.expect("six redirects", r.health(six).Reason, "too many redirects")
		r.expectCount("reads of the stream", len(h.RequestsTo("/0")), 1, 1)
		r.expectCount("reads of a looping playlist", len(h.RequestsTo("/loop.m3u")), 5, 5)
	})
}

func TestOnlyAllowedAddressesAreDialled(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		allow     string
		noContact bool
		want      string
		lookups   bool
	}{
		{"public", false, "44.1.1.1", true},
		{"public,10.0.0.0/8", false, "10.0.0.1 44.1.1.1", true},
		{"127.0.0.0/8", false, "127.0.0.1", false},
		{"public,10.0.0.0/8,44.0.0.0/8", true, "10.0.0.1", true},
		{"public", true, "", false},
	} {
		simulate(t, func(r *rig) {
			var err error
			if r.wire.Allow, err = wire.ParseAllowList(c.allow); c.noContact {
				r.wire.Allow = r.wire.Allow.WithoutPublic()
			}
			r.check(err)
			r.restart()
			public, lan := r.hostAt(radiosim.Web, "public.example", "44.1.1.1", 80), r.hostAt(radiosim.Web, "lan.example", "10.0.0.1", 80)
			local := r.hostAt(radiosim.Web, "local.example", "127.0.0.1", 80)
			public.Override("/to-lan", radiosim.Redirect(lan.url("/live")))
			public.Override("/to-local.m3u", radiosim.M3U("http://[::ffff:127.0.0.1]/live"))
			for _, h := range []host{public, lan, local} {
				r.station(h, "/live")
			}
			for _, url := range []string{public.url("/to-lan"), public.url("/to-local.m3u"), "http://localhost/live", "http://10.0.0.1/live"} {
				r.add(url)
			}
			r.wait(5 * time.Minute)
			var dialled []string
			for _, dial := range r.net.Dials() {
				dialled = append(dialled, dial.Address.Addr().String())
			}
			slices.Sort(dialled)
			r.expect(c.allow, strings.Join(slices.Compact(dialled), " "), c.want)
			if looked := len(r.net.Lookups()) > 0; looked != c.lookups {
				t.Errorf("%s: DNS queries sent: %v", c.allow, looked)
			}
		})
	}
}

func TestTheDirectoryIsNeverAskedForAStream(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		directory, h := r.host(radiosim.Web, "de1.api.radio-browser.info"), r.host(radiosim.Web, "radio.example")
		h.Override("/live", radiosim.Redirect(directory.url("/m3u/url/1234")))
		r.add(h.url("/live"))
		r.wait(time.Hour)
		r.expectCount("requests to the station", len(h.RequestsTo("/live")), 1, 10)
		r.expectCount("requests to the directory", directory.Count(), 0, 0)
	})
}

func TestAStreamWithoutTitlesIsRarelyOpened(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Web, "radio.example")
		h.SetMount("/mute", radiosim.Mount{NoMetadata: true})
		st := r.add(h.url("/mute"))
		r.wait(time.Hour)
		r.crash()
		r.wait(2 * day)
		r.expectEvery("reads", times(h.RequestsTo("/mute")), 12*time.Hour, 4)
		r.expect("state", string(r.health(st).State), "no-titles")
	})
}
