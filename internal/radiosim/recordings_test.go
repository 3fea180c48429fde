package radiosim

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const recordings = "../../testdata/icecast/"

func recording(name string) string { return string(must(os.ReadFile(recordings + name))) }

// timeless masks what differs between two runs of a real server, and keeps its length.
func timeless(answer string) string {
	varying := regexp.MustCompile(`\w{3}, \d\d Jan \d{4} [\d:]{8}|\d{4}-\d\d-\d\dT[\d:]{8}|"listener_peak":\d`)
	return varying.ReplaceAllStringFunc(answer, func(s string) string { return strings.Repeat("#", len(s)) })
}

func TestTitlesComeOutAsFromRealIcecast(t *testing.T) {
	blocks := must(filepath.Glob(recordings + "icy-block-*.bin"))
	if len(blocks) < 25 {
		t.Fatalf("found only %d recordings", len(blocks))
	}
	for _, file := range blocks {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "icy-block-"), ".bin")
		t.Run(name, func(t *testing.T) {
			simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
				block := recording(filepath.Base(file))
				title := strings.TrimSuffix(strings.TrimPrefix(strings.TrimRight(block[1:], "\x00"), "StreamTitle='"), "';")
				path, isUTF8 := "/a.mp3", strings.HasPrefix(name, "utf8mount")
				if isUTF8 {
					path = "/utf8.mp3"
				}
				s.SetMount(path, Mount{Name: "Radio Quillon", UTF8: isUTF8, Title: "Reset - Reset"})
				s.SetTitle(path, title)

				equal(t, "page", timeless(fetch(t, n, "/status-json.xsl")), timeless(recording("status-json-title-"+name+".http")))
				c := open(t, n, path)
				equal(t, "headers", timeless(c.head()), timeless(recording("icy-mp3-headers.http")))
				equal(t, "block", c.block(16000), block)
				equal(t, "next block", c.block(16000), "\x00")
			})
		})
	}
}

func TestAnswersMatchRealIcecast(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		same := func(target, name string) {
			t.Helper()
			equal(t, name, timeless(fetch(t, n, target)), timeless(recording(name+".http")))
		}
		const name = "Radio Quillon"
		s.SetMount("/hidden.mp3", Mount{Hidden: true, Title: "x"})
		s.SetMount("/off.mp3", Mount{OffAir: true, Title: "x"})
		same("/status-json.xsl", "status-json-0-mounts")
		s.SetMount("/a.mp3", Mount{Name: name})
		same("/status-json.xsl", "status-json-1-mount-no-title")
		s.SetMount("/b.aac", Mount{Name: name, Codec: AAC, Title: "Oska Tern - Low Tide"})
		s.SetTitle("/a.mp3", "Brume Vale - Paper Ferry")
		same("/status-json.xsl", "status-json-2-mounts")
		same("/status-json.xsl?mount=/hidden.mp3", "status-json-mount-filter-hidden")
		same("/status-json.xsl?mount=/none", "status-json-mount-filter-unknown")
		same("/robots.txt", "robots-404")
		same("/off.mp3", "unknown-mount")
		same("/7.html", "7html-404")
		same("/7.xsl", "7xsl-404")
		same("/a.mp3.m3u", "mount-m3u")
		same("/admin/publicstats", "publicstats-on-2.4")

		s.SetTitle("/a.mp3", "Oska Tern - a")
		equal(t, "XSPF", timeless(fetch(t, n, "/a.mp3.xspf")),
			timeless(strings.Replace(recording("mount-xspf.http"), "Peak Listeners: 1", "Peak Listeners: 0", 1)))

		s.SetMount("/full.mp3", Mount{Full: true})
		same("/full.mp3", "mount-full")
		s.SetMount("/auth.mp3", Mount{Name: name, Password: true, Title: "Oska Tern - auth"})
		same("/auth.mp3", "mount-auth-401")
		s.SetMount("/o.opus", Mount{Name: name, Codec: Opus, Title: "Brüme Vale - Paper Ferry"})
		s.SetMount("/f.oga", Mount{Name: name, Codec: FLAC, Title: "Brüme Vale - Paper Ferry"})
		for _, path := range []string{"%2Fauth.mp3", "/o.opus", "/f.oga"} {
			_, source, found := strings.Cut(fetch(t, n, "/status-json.xsl?mount="+path), `"source":`)
			equal(t, path+" is listed", found, true)
			contains(t, timeless(recording("status-json-all-kinds.http")), timeless(strings.TrimSuffix(source, "}}")))
		}

		s.Configure(func(c *Config) { c.Full = true })
		same("/a.mp3", "server-full-stream")
		same("/robots.txt", "server-full-robots")
		same("/status-json.xsl", "server-full-status")
	})
}

// oggPage reads a page and checks its checksum.
func oggPage(t *testing.T, take func(int) string) (body string) {
	t.Helper()
	header := take(27)
	equal(t, "capture pattern", header[:4], "OggS")
	segments, size := take(int(header[26])), 0
	for _, length := range []byte(segments) {
		size += int(length)
	}
	body = take(size)
	sum := newAudio().oggChecksum([]byte(header[:22] + "\x00\x00\x00\x00" + header[26:] + segments + body))
	equal(t, "checksum", sum, binary.LittleEndian.Uint32([]byte(header[22:])))
	return body
}

func TestOggStartsAsFromRealIcecast(t *testing.T) {
	for codec, name := range map[Codec]string{Vorbis: "ogg-start-v-ogg.http", Opus: "ogg-start-o-opus.http"} {
		simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
			head, rest, _ := strings.Cut(recording(name), "\r\n\r\n")
			takeReal := func(n int) (taken string) {
				taken, rest = rest[:n], rest[n:]
				return taken
			}
			s.SetMount("/x", Mount{Name: "Radio Quillon", Codec: codec, Title: "Brüme Vale - Paper Ferry"})
			c := open(t, n, "/x")
			equal(t, "headers", timeless(c.head()), timeless(head+"\r\n\r\n"))
			equal(t, "first packet", oggPage(t, c.take), oggPage(t, takeReal))

			const comments = "\x12\x00\x00\x00artist=Brüme Vale\x11\x00\x00\x00title=Paper Ferry"
			second := oggPage(t, c.take)
			contains(t, rest, comments)
			contains(t, second, comments)
			contains(t, rest, second[:7])
			contains(t, oggPage(t, c.take), AudioMarker)
		})
	}
}
