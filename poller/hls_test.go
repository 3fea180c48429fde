package poller_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
)

const playlistPath = "/live/index.m3u8"

func hls(kind radiosim.HLSKind) radiosim.Mount {
	return radiosim.Mount{HLS: kind, TitleAt: rotation("/a", 4*time.Minute), Master: true, TokenLife: 10 * time.Minute}
}

func isSegment(req radiosim.Request) bool {
	return req.Target != robotsPath && !strings.HasSuffix(req.Path(), ".m3u8")
}

func TestHLSIsReadByItsPlaylistOrTheStartOfOneSegment(t *testing.T) {
	t.Parallel()
	for kind, segments := range map[radiosim.HLSKind]int{
		radiosim.HLSExtinf: 0, radiosim.HLSAttributes: 0, radiosim.HLSPackedAAC: 30, radiosim.HLSMpegTS: 30, radiosim.HLSFragmentedMP4: 30,
	} {
		simulate(t, func(r *rig) {
			h := r.host(radiosim.Web, "radio.example")
			h.SetMount(playlistPath, hls(kind))
			st := r.add(h.url(playlistPath))
			r.wait(30 * time.Minute)
			t.Logf("kind %d: %d bytes a minute", kind, r.poller.Traffic().Bytes/30)
			r.expectMethod(st, "hls")
			r.expectHistory(st, "/a")
			r.expectNoExclusions()
			r.expectCount("segments", len(h.Where(isSegment)), segments*9/10, segments*11/10)
			r.expectCount("reads of the master playlist", len(h.Where(func(req radiosim.Request) bool { return req.Target == playlistPath })), 3, 4)
			r.expectCount("expired variants", len(h.Where(func(req radiosim.Request) bool { return req.Status == http.StatusForbidden })), 2, 3)
			r.check(r.connections.Entries(connlog.Query{Host: h.name}, func(e connlog.Entry) bool {
				if e.Endpoint != robotsPath && e.Endpoint != "/live/" && !strings.HasSuffix(e.Endpoint, ".m3u8") {
					t.Errorf("the log names the segment %s", e.Endpoint)
				}
				return true
			}))
		})
	}
}

func TestAtMost32KBOfASegmentIsTaken(t *testing.T) {
	t.Parallel()
	for _, noRanges := range []bool{false, true} {
		simulate(t, func(r *rig) {
			h := r.host(radiosim.Web, "radio.example")
			h.Configure(func(c *radiosim.Config) { c.NoRanges = noRanges })
			h.SetMount(playlistPath, hls(radiosim.HLSUntitled))
			st := r.add(h.url(playlistPath))
			r.wait(day + time.Hour)
			r.expect("state", string(r.health(st).State), "no-titles")
			r.expectCount("segments in a day", len(h.Where(isSegment)), 6, 7)
			for _, req := range h.Where(isSegment) {
				r.expect("range", req.Range, "bytes=0-27999")
				r.expectCount("bytes read", req.BytesRead, 28_000, 29_000)
			}
		})
	}
}

func TestARefusalOfAFreshHLSVariantIsAnOptOut(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Web, "radio.example")
		h.SetMount(playlistPath, hls(radiosim.HLSExtinf))
		st := r.add(h.url(playlistPath))
		r.wait(5 * time.Minute)
		h.OverrideFunc(radiosim.AllPaths, func(req radiosim.Request) (radiosim.Response, bool) {
			return radiosim.Response{Status: http.StatusForbidden}, req.Target != playlistPath
		})
		r.wait(70 * time.Second)
		r.expectOut(store.CauseRefusal, st)
		r.expectSilence(day, h)
	})
}

func TestAVariantDoesNotExpireInOurOwnQueue(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Web, "radio.example")
		h.SetRobots("User-agent: *\nCrawl-delay: 10\n")
		for i := range 8 {
			m, path := hls(radiosim.HLSExtinf), fmt.Sprintf("/s%d/index.m3u8", i)
			m.TokenLife = time.Minute
			h.SetMount(path, m)
			r.add(h.url(path))
		}
		r.wait(10 * time.Minute)
		r.expectNoExclusions()
		r.expectCount("stations shown", len(r.store.Stations()), 8, 8)
		for _, st := range r.store.Stations() {
			r.expect(st.URL.Target, r.onAir(st).Method, "hls")
		}
	})
}

func TestShortLivedVariantsAreNotAskedForAgainEachMinute(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h, mount := r.host(radiosim.Web, "radio.example"), hls(radiosim.HLSExtinf)
		mount.TokenLife = 30 * time.Second
		h.SetMount(playlistPath, mount)
		st := r.add(h.url(playlistPath))
		r.wait(50 * time.Minute)
		r.expectHistory(st, "/a")
		r.expectCount("expired variants", len(h.Where(func(req radiosim.Request) bool { return req.Status == http.StatusForbidden })), 1, 1)
	})
}
