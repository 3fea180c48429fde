package radiosim

import "testing"

func TestShoutcast1SevenWantsMozilla(t *testing.T) {
	simulate(t, Shoutcast1, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/", "A - B, C")
		contains(t, get(t, n, "/7.html", "User-Agent: x (Mozilla)\r\n").body, "<body>0,1,0,512,0,128,A - B, C</body>")
		contains(t, fetch(t, n, "/7.html"), "ICY 404 ")
		s.Configure(func(c *Config) { c.Fallback = "/" })
		contains(t, open(t, n, "/7.html").head(), "audio/mpeg")
		s.Configure(func(c *Config) { c.SevenForAll = true })
		s.UpdateMount("/", func(m *Mount) { m.OffAir = true })
		contains(t, get(t, n, "/7.html").body, "<body>0,0,0,512,0,128,</body>")
	})
}

func TestShoutcast2(t *testing.T) {
	type server struct {
		Title string `xml:"SONGTITLE"`
	}
	simulate(t, Shoutcast2, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/z", "A - One")
		s.SetTitle("/b", awkward)
		s.SetMount("/c", Mount{SID: 7, Title: "Seven"})
		for path, want := range map[string]string{"/": "A - One", "/;": "A - One", "/;x.mp3": "A - One", "/b;": awkward, "/stream/2/": awkward, "/stream/7/;": "Seven"} {
			c := open(t, n, path)
			contains(t, c.head(), "icy-notice2:SHOUTcast DNAS/posix(linux x64) v2.6")
			equal(t, path, c.text(16384), "StreamTitle='"+want+"';")
		}
		equal(t, "unknown sid", get(t, n, "/stream/3/").status, 404)

		second := at(get(t, n, "/statistics?json=1").body, "streams", "1")
		equal(t, "statistics", at(second, "id")+at(second, "streampath")+at(second, "songtitle"), "2/b"+awkward)
		contains(t, second, `"bitrate":"128"`)
		equal(t, "JSON", at(get(t, n, "/stats?sid=7&json=1").body, "songtitle"), "Seven")
		equal(t, "XML", fromXML[server](get(t, n, "/stats?sid=2").body).Title, awkward)
		equal(t, "currentsong", get(t, n, "/currentsong").body, "A - One")
		equal(t, "7.html", get(t, n, "/7.html?sid=7").body, "<html><body>0,1,0,512,0,128,Seven</body></html>")

		s.Configure(func(c *Config) { *c = Config{Old: true, ThreeSpaces: true} })
		equal(t, "2.0", fromXML[server](get(t, n, "/stats?sid=1&json=1").body).Title, "A   One")
		contains(t, open(t, n, "/").head(), "ICY 200 OK")
		contains(t, fetch(t, n, "/statistics?json=1"), " 404 ")
		contains(t, fetch(t, n, "/7.html"), " 404 ")

		s.Configure(func(c *Config) { *c = Config{HideStats: true} })
		for _, page := range []string{"/statistics", "/stats", "/currentsong", "/7.html"} {
			equal(t, page, get(t, n, page).header.Get("Location"), "/index.html?sid=1")
		}
	})
}
