package radiosim

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestShoutcast(t *testing.T) {
	simulate(t, Shoutcast1, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/", "A - B")
		c := open(t, n, "/;")
		head := c.head()
		contains(t, head, "ICY 200 OK\r\n")
		contains(t, head, "icy-metaint:8192\r\n")
		equal(t, "block", c.text(8192), "StreamTitle='A - B';")
		contains(t, fetch(t, n, "/status-json.xsl"), "ICY 404 ")

		s.Configure(func(c *Config) { c.Fallback = "/" })
		contains(t, open(t, n, "/robots.txt").head(), "audio/mpeg")
		s.UpdateMount("/", func(m *Mount) { m.OffAir = true })
		contains(t, fetch(t, n, "/"), "ICY 401 Service Unavailable\r\n")
		s.Configure(func(c *Config) { c.Full = true })
		contains(t, fetch(t, n, "/"), "ICY 400 Server Full\r\n")
	})
}

func TestChunkedStream(t *testing.T) {
	simulate(t, Web, func(t *testing.T, n *Network, s *Server) {
		s.Configure(func(c *Config) { c.Chunked = true })
		s.SetTitle("/live", "A - B")
		c := open(t, n, "/live")
		contains(t, c.head(), "Transfer-Encoding: chunked\r\n")
		c.in = bufio.NewReader(httputil.NewChunkedReader(c.in))
		equal(t, "block", c.text(16000), "StreamTitle='A - B';")
		contains(t, fetch(t, n, "/status-json.xsl"), "HTTP/1.1 404 ")
	})
}

func TestBlocksBeforeTheTitle(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.SetMount("/a", Mount{MetaInt: 32, ZeroBlocks: 1, IntroBlocks: 2, Title: "Page", StreamTitle: "Stream"})
		c := open(t, n, "/a")
		c.head()
		for _, want := range []string{"", "StreamTitle='';", "StreamTitle='';", "StreamTitle='Stream';", ""} {
			equal(t, "block", c.text(32), want)
		}
		contains(t, fetch(t, n, "/status-json.xsl"), `"title":"Page"`)

		s.SetMount("/a", Mount{NoMetadata: true, Title: "Page"})
		c = open(t, n, "/a")
		all := c.head() + c.take(40000) + fetch(t, n, "/status-json.xsl")
		equal(t, "has metadata", strings.Contains(all, "metaint") || strings.Contains(all, "Page"), false)
	})
}

func TestStreamLagsThePage(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		change := time.Now().Add(time.Minute)
		s.SetMount("/hand", Mount{MetaInt: 16, Lag: 3 * time.Second, Title: "Old"})
		s.SetMount("/clock", Mount{MetaInt: 16, Lag: 3 * time.Second, TitleAt: func(t time.Time) string {
			if t.Before(change) {
				return "Old"
			}
			return "New"
		}})
		time.Sleep(time.Minute)
		s.SetTitle("/hand", "New")
		equal(t, "new titles on the page", strings.Count(fetch(t, n, "/status-json.xsl"), `"title":"New"`), 2)
		for _, want := range []string{"Old", "Old", "Old", "New"} {
			for _, path := range []string{"/hand", "/clock"} {
				c := open(t, n, path)
				c.head()
				equal(t, path, c.text(16), "StreamTitle='"+want+"';")
				c.leave()
			}
			time.Sleep(time.Second)
		}
	})
}

func TestStreamKeepsItsBitrateAndEnds(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.SetMount("/a", Mount{Bitrate: 32, NoBurst: true})
		start, c := time.Now(), open(t, n, "/a")
		c.head()
		c.block(16000)
		equal(t, "time to the first block", time.Since(start), 4*time.Second)
		must(io.Copy(io.Discard, c.in))
		equal(t, "time to the end", time.Since(start), maxConnectionTime)
	})
}

func TestStatusPagePlacement(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/listen/x/radio.mp3", "A - B")
		s.Configure(func(c *Config) { c.StatusPrefix, c.Hostname = "/listen/x", "inner.example" })
		contains(t, fetch(t, n, "/status-json.xsl"), "HTTP/1.0 404 ")
		contains(t, fetch(t, n, "/listen/x/status-json.xsl?mount=/radio.mp3"), `"listenurl":"http://inner.example:18710/radio.mp3"`)
		s.Configure(func(c *Config) { c.NoStatusPage = true })
		contains(t, fetch(t, n, "/listen/x/status-json.xsl"), "HTTP/1.0 404 ")
	})
}

func TestOverridesAndHeaders(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/a", "A - B")
		s.SetRobots("User-agent: *\nDisallow: /a\n")
		s.Override(AllPaths, RetryAfter(http.StatusTooManyRequests, "120"))
		contains(t, fetch(t, n, "/a"), "HTTP/1.0 429 Too Many Requests\r\n")
		contains(t, fetch(t, n, "/a"), "Retry-After: 120\r\n")
		contains(t, fetch(t, n, "/robots.txt"), "Content-Length: 27\r\n\r\nUser-agent: *\nDisallow: /a\n")
		s.ClearOverride(AllPaths)

		s.SetHeader("/a", "X-Robots-Tag", "nofollow", "noindex")
		contains(t, open(t, n, "/a").head(), "X-Robots-Tag: nofollow\r\nX-Robots-Tag: noindex\r\n")
		s.SetHeader("/a", "X-Robots-Tag")
		equal(t, "header stays", strings.Contains(open(t, n, "/a").head(), "Robots"), false)

		s.Override("/odd", Response{Raw: "nonsense"})
		equal(t, "raw answer", fetch(t, n, "/odd"), "nonsense")
		s.Override("/odd", Response{Drop: true})
		equal(t, "dropped answer", fetch(t, n, "/odd"), "")
		s.RemoveMount("/a")
		contains(t, fetch(t, n, "/a"), "HTTP/1.0 404 ")
	})
}

func TestSlowAndBrokenServers(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.Configure(func(c *Config) { *c = Config{Stall: true} })
		start, c := time.Now(), open(t, n, "/")
		_ = c.SetReadDeadline(start.Add(10 * time.Second))
		_, err := c.in.ReadByte()
		equal(t, "stall times out", errors.Is(err, os.ErrDeadlineExceeded), true)
		equal(t, "stalled for", time.Since(start), 10*time.Second)

		s.Configure(func(c *Config) { *c = Config{Drip: time.Second} })
		start = time.Now()
		equal(t, "dripped", open(t, n, "/").take(8), "HTTP/1.0")
		equal(t, "dripped for", time.Since(start), 7*time.Second)

		s.Configure(func(c *Config) { *c = Config{Full: true} })
		body, err := io.ReadAll(open(t, n, "/").in)
		contains(t, string(body), "connection limit reached")
		equal(t, "a reset follows", errors.Is(err, syscall.ECONNRESET), true)
	})
}

func TestAnyTitleSurvivesTheStream(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		title := string(rapid.SliceOfN(rapid.Byte(), 0, 300).Draw(rt, "title"))
		metaInt := rapid.IntRange(1, 20000).Draw(rt, "metaint")
		n, s := NewNetwork(), NewServer(Icecast)
		defer n.Close()
		n.Serve(testAddress, s)
		s.SetMount("/a", Mount{MetaInt: metaInt, Title: title})
		c := open(t, n, "/a")
		c.head()
		if first, second := c.text(metaInt), c.text(metaInt); first != "StreamTitle='"+title+"';" || second != "" {
			rt.Fatalf("blocks %q and %q", first, second)
		}
	})
}
