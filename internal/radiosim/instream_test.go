package radiosim

import (
	"encoding/binary"
	"strings"
	"testing"
	"time"
)

func TestFLAC(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.SetMount("/f", Mount{Codec: FLAC, Title: "Brüme Vale - Paper Ferry"})
		c := open(t, n, "/f")
		contains(t, c.head(), "Content-Type: audio/ogg\r\n")
		first, second := oggPage(t, c.take), oggPage(t, c.take)
		equal(t, "first packet", first[:17], "\x7fFLAC\x01\x00\x00\x01fLaC\x00\x00\x00\x22")
		equal(t, "its length", len(first), 17+0x22)
		equal(t, "block header", binary.BigEndian.Uint32([]byte(second)), 0x84<<24|uint32(len(second)-4))
		contains(t, second, "\x12\x00\x00\x00artist=Brüme Vale\x11\x00\x00\x00title=Paper Ferry")
		equal(t, "title on the page", at(get(t, n, "/status-json.xsl").body, "icestats", "source", "title"), "absent")
	})
}

func TestPreRollStartsEveryConnection(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.SetMount("/a", Mount{PreRoll: true, Title: "A - B"})
		equal(t, "page", at(get(t, n, "/status-json.xsl").body, "icestats", "source", "title"), "A - B")
		for range 2 {
			start, c := time.Now(), open(t, n, "/a")
			c.head()
			text := c.text(16000)
			for strings.Contains(text, "adw_ad='true';") {
				text = c.text(16000)
			}
			equal(t, "after the advert", text, "StreamTitle='A - B';")
			equal(t, "advert's length", time.Since(start).Truncate(2*time.Second), 30*time.Second)
		}
	})
}

func TestPlaylists(t *testing.T) {
	const a, b = "http://a.example/x?y=1&z=2", "http://b.example/"
	contains(t, ASX(a, b).Body, `<REF HREF="`+a+`" /></ENTRY>`+"\r\n"+`<Entry><REF HREF="`+b)
	equal(t, "XSPF", strings.Join(fromXML[struct {
		URLs []string `xml:"trackList>track>location"`
	}](XSPF(a, b).Body).URLs, " "), a+" "+b)
}
