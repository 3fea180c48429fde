package radiosim

import (
	"bufio"
	"fmt"
	"net/http/httputil"
	"strings"
	"testing"
	"time"
)

// simulatePlatform puts the API at testAddress, and passes on the server that has the streams.
func simulatePlatform(t *testing.T, p Platform, test func(*testing.T, *Network, *Server)) {
	simulate(t, Web, func(t *testing.T, n *Network, streams *Server) {
		n.Serve(testAddress, NewPlatformAPI(p, streams))
		test(t, n, streams)
	})
}

func TestPlatformsThatAnswerInJSON(t *testing.T) {
	for p, c := range map[Platform]struct{ stream, api, fields string }{
		LautFM:   {"stream.laut.fm/ferry", "api.laut.fm/station/ferry/current_song", "artist.name title"},
		RadioCo:  {"streaming.radio.co/ferry/listen", "public.radio.co/stations/ferry/status", "current_track.title"},
		Radiojar: {"stream.radiojar.com/ferry", "www.radiojar.com/api/stations/ferry/now_playing/", "artist title"},
		Live365:  {"streaming.live365.com/ferry", "api.live365.com/station/ferry", "current-track.artist current-track.title"},
		SomaFM:   {"ice1.somafm.com/ferry-128-mp3", "somafm.com/songs/ferry.json", "songs.0.artist songs.0.title"},
	} {
		simulatePlatform(t, p, func(t *testing.T, n *Network, streams *Server) {
			equal(t, "stream", p.StreamHost()+p.StreamPath("ferry"), c.stream)
			target := strings.TrimPrefix(c.api, p.APIHost())
			equal(t, "unknown", get(t, n, target).status, 404)
			streams.SetMount(p.StreamPath("ferry"), Mount{Title: awkward, StreamTitle: "Other"})
			var parts []string
			for field := range strings.FieldsSeq(c.fields) {
				parts = append(parts, at(get(t, n, target).body, strings.Split(field, ".")...))
			}
			equal(t, c.api, strings.Join(parts, " - "), awkward)
			streams.UpdateMount(p.StreamPath("ferry"), func(m *Mount) { m.Hidden = true })
			equal(t, "hidden", get(t, n, target).status, 404)
		})
	}
}

func TestTriton(t *testing.T) {
	type list struct {
		Properties []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:",chardata"`
		} `xml:"nowplaying-info>property"`
	}
	simulatePlatform(t, Triton, func(t *testing.T, n *Network, streams *Server) {
		const query = "/public/nowplaying?numberToFetch=1&eventType=track&mountName="
		streams.SetTitle(Triton.StreamPath("WAAA"), "A & B - C]]>")
		streams.SetTitle("/WBBB_SC", "A & B - C]]>")
		streams.SetMount("/WCCC_SC", Mount{})
		for _, id := range []string{"WAAA", "WBBB"} {
			equal(t, id, fmt.Sprint(fromXML[list](get(t, n, query+id).body).Properties),
				"[{cue_time_duration 240000} {cue_time_start 946684800000} {cue_title C]]>} {track_artist_name A & B}]")
		}
		equal(t, "untitled", len(fromXML[list](get(t, n, query+"WCCC").body).Properties), 0)
		equal(t, "with _SC", get(t, n, query+"WBBB_SC").status, 404)
	})
}

func TestZenoStaysOpen(t *testing.T) {
	simulatePlatform(t, Zeno, func(t *testing.T, n *Network, streams *Server) {
		streams.SetTitle("/abc", awkward)
		c := open(t, n, "/mounts/metadata/subscribe/abc")
		contains(t, c.head(), "Content-Type: text/event-stream\r\n")
		events := bufio.NewScanner(httputil.NewChunkedReader(c.in))
		next := func() string {
			for events.Scan() {
				if data, ok := strings.CutPrefix(events.Text(), "data:"); ok && data != "" {
					return at(data, "streamTitle")
				}
			}
			return "closed"
		}
		equal(t, "first", next(), awkward)
		time.Sleep(40 * time.Second)
		streams.SetTitle("/abc", "C - D")
		equal(t, "second", next(), "C - D")
		equal(t, "unknown", get(t, n, "/mounts/metadata/subscribe/none").status, 404)
	})
}
