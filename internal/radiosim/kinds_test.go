package radiosim

import (
	"bufio"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"testing"
	"time"
)

const awkward = `Brüme & "Vale" - <Paper>, Ferry`

type reply struct {
	status int
	header http.Header
	body   string
}

// get reads a whole answer with net/http. Headers are whole lines.
func get(t *testing.T, n *Network, target string, headers ...string) reply {
	conn := must(n.DialContext(t.Context(), "tcp", testAddress))
	defer conn.Close()
	must(fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: radio.example\r\n%s\r\n", target, strings.Join(headers, "")))
	r, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatalf("%s: %v", target, err)
	}
	defer r.Body.Close()
	return reply{r.StatusCode, r.Header, string(must(io.ReadAll(r.Body)))}
}

// at is the raw JSON under a path of keys and indexes, a string's text, or "absent".
func at(document string, path ...string) string {
	value := json.RawMessage(document)
	for _, step := range path {
		var object map[string]json.RawMessage
		var array []json.RawMessage
		if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(value, &array) == nil && i < len(array) {
			value = array[i]
		} else if err := json.Unmarshal(value, &object); err != nil {
			return err.Error()
		} else if value = object[step]; value == nil {
			return "absent"
		}
	}
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

func fromXML[T any](document string) (value T) {
	return must(value, xml.Unmarshal([]byte(document), &value))
}

func TestEachKindRefusesInItsOwnWords(t *testing.T) {
	for kind, want := range map[Kind]string{ // on air, full, off air, password, missing, server full
		Icecast25:  "HTTP/1.1 200 OK|503 Service Unavailable|404 File Not Found|401 Authentication Required|404 File Not Found|503 Service Unavailable",
		IcecastKH:  "HTTP/1.0 200 OK|403 max listeners reached|404 File Not Found|401 Authentication Required|404 File Not Found|403 Too many clients connected",
		Shoutcast2: "HTTP/1.0 200 OK|503 Server Full|401 Service Unavailable|401 Unauthorized|404 Resource Not Found|503 Server Full",
		AzuraCast:  "HTTP/1.1 200 OK|403 max listeners reached|404 Not Found|401 Unauthorized|404 Not Found|403 Too many clients connected",
		RSAS:       "HTTP/1.1 200 OK|503 Service Unavailable|404 Not Found|401 Unauthorized|404 Not Found|503 Service Unavailable",
	} {
		simulate(t, kind, func(t *testing.T, n *Network, s *Server) {
			var lines []string
			note := func(path string) {
				line, _, _ := strings.Cut(open(t, n, path).head(), "\r\n")
				lines = append(lines, line[min(len(lines), 1)*len("HTTP/1.1 "):])
			}
			for _, m := range []Mount{{}, {Full: true}, {OffAir: true}, {Password: true}} {
				s.SetMount("/listen/x/a", m)
				note("/listen/x/a")
			}
			note("/none")
			s.Configure(func(c *Config) { c.Full = true })
			note("/robots.txt")
			equal(t, "status lines", strings.Join(lines, "|"), want)
		})
	}
}

func TestHiddenMountsAndRemovedPagesGiveNoTitle(t *testing.T) {
	const path = "/listen/x/a"
	for kind, pages := range map[Kind][]string{
		Icecast:    {"/status-json.xsl", path + ".xspf"},
		Icecast25:  {"/status-json.xsl", path + ".xspf", "/admin/publicstats", "/admin/publicstats.json"},
		IcecastKH:  {"/status-json.xsl", path + ".xspf", "/7.xsl"},
		Shoutcast1: {"/7.html"},
		Shoutcast2: {"/statistics", "/statistics?json=1", "/stats", "/stats?sid=1&json=1", "/currentsong", "/7.html"},
		AzuraCast:  {"/api/nowplaying", "/api/nowplaying/x", "/api/nowplaying_static/x.json", "/api/nowplaying_static/x.txt", "/listen/x/status-json.xsl"},
		RSAS:       {"/health", path + "/health"},
	} {
		simulate(t, kind, func(t *testing.T, n *Network, s *Server) {
			for _, c := range []struct{ hidden, removed bool }{{}, {hidden: true}, {removed: true}} {
				s.SetMount(path, Mount{Title: "Stream", PageTitle: "Ferry", MetaInt: 16, Hidden: c.hidden})
				s.Configure(func(to *Config) { *to = Config{NoStatusPage: c.removed, SevenForAll: true, CopiedStatusJSON: true} })
				for _, page := range pages {
					equal(t, fmt.Sprint(kind, page, c), strings.Contains(fetch(t, n, page), "Ferry"), !c.hidden && !c.removed)
				}
				stream := open(t, n, path)
				stream.head()
				equal(t, "block", stream.text(16), "StreamTitle='Stream';")
			}
		})
	}
}

func TestDefaultRobots(t *testing.T) {
	for kind, want := range map[Kind]string{Shoutcast2: "User-agent:*\r\nDisallow:/", AzuraCast: "User-agent: *\nDisallow: /\nAllow: /public/\n"} {
		simulate(t, kind, func(t *testing.T, n *Network, s *Server) {
			equal(t, "as shipped", get(t, n, "/robots.txt").body, want)
			s.SetRobots("# all welcome")
			equal(t, "replaced", get(t, n, "/robots.txt").body, "# all welcome")
		})
	}
}

func TestIcecast25(t *testing.T) {
	simulate(t, Icecast25, func(t *testing.T, n *Network, s *Server) {
		s.Configure(func(c *Config) { c.StatusPrefix = "/p" })
		s.SetMount("/p/a", Mount{Title: awkward, UTF8: true})
		s.SetMount("/p/o", Mount{Title: "Oska Tern - Low Tide", Codec: Opus})
		equal(t, "status-json", at(get(t, n, "/p/status-json.xsl").body, "icestats", "source", "1", "artist"), "Oska Tern")
		s.Configure(func(c *Config) { c.NoStatusJSON = true })
		equal(t, "status-json", get(t, n, "/p/status-json.xsl").status, 404)

		stats := get(t, n, "/p/admin/publicstats.json").body
		equal(t, "name", at(stats, "0", "name"), "icestats")
		equal(t, "MP3", at(stats, "1", "source", "/a", "display-title"), awkward)
		equal(t, "Ogg", at(stats, "1", "source", "/o", "display-title"), "Low Tide")
		equal(t, "comments", at(stats, "1", "source", "/o", "metadata"), `{"artist":"Oska Tern","title":"Low Tide"}`)
		equal(t, "filtered", at(get(t, n, "/p/admin/publicstats.json?mount=/o").body, "1", "source", "/a"), "absent")
		equal(t, "XML", fromXML[struct {
			Title string `xml:"source>display-title"`
		}](get(t, n, "/p/admin/publicstats?mount=/a").body).Title, awkward)
	})
}

func TestIcecastKH(t *testing.T) {
	simulate(t, IcecastKH, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/a", "Brüme & Co - Я")
		s.SetTitle("/b", "Second")
		equal(t, "status-json", get(t, n, "/status-json.xsl").status, 404)
		equal(t, "7.xsl", get(t, n, "/7.xsl").body, "0,1,0,512,0,128,Br\xfcme &amp; Co - &#1071;\n")
		s.Configure(func(c *Config) { c.CopiedStatusJSON, c.Chunked = true, true })
		equal(t, "title", at(get(t, n, "/status-json.xsl").body, "icestats", "source", "0", "title"), "Brüme & Co - Я")
		c := open(t, n, "/b")
		contains(t, c.head(), "HTTP/1.1 200 OK\r\nServer: Icecast 2.4.0-kh22\r\n")
		c.in = bufio.NewReader(httputil.NewChunkedReader(c.in))
		equal(t, "block", c.text(16000), "StreamTitle='Second';")
	})
}

func TestAzuraCast(t *testing.T) {
	simulate(t, AzuraCast, func(t *testing.T, n *Network, s *Server) {
		change := time.Now().Add(97 * time.Second)
		s.SetMount("/listen/ferry/radio.mp3", Mount{TitleAt: func(t time.Time) string {
			if t.Before(change) {
				return "Old"
			}
			return awkward
		}})
		s.SetMount("/listen/mute/radio.mp3", Mount{Name: "Mute FM"})
		s.SetMount("/listen/off/radio.mp3", Mount{OffAir: true})
		time.Sleep(5 * time.Minute)

		one, all := get(t, n, "/api/nowplaying/ferry"), get(t, n, "/api/nowplaying").body
		equal(t, "tag", one.header.Get("X-Robots-Tag"), "noindex, nofollow")
		equal(t, "size is realistic", len(one.body) > 3000 && len(one.body) < 6000, true)
		equal(t, "artist", at(one.body, "now_playing", "song", "artist"), `Brüme & "Vale"`)
		equal(t, "start", at(one.body, "now_playing", "played_at"), fmt.Sprint(change.Unix()))
		equal(t, "mount", at(all, "0", "station", "mounts", "0", "url"), "http://radio.example/listen/ferry/radio.mp3")
		equal(t, "no song", at(all, "1", "now_playing"), "null")
		equal(t, "online", at(all, "2", "is_online"), "false")
		equal(t, "unknown", get(t, n, "/api/nowplaying/none").status, 404)

		static := get(t, n, "/api/nowplaying_static/ferry.json")
		equal(t, "static", at(static.body, "now_playing", "song", "text"), awkward)
		equal(t, "static tag", static.header.Get("X-Robots-Tag"), "")
		equal(t, "text", get(t, n, "/api/nowplaying_static/ferry.txt").body, awkward)
		equal(t, "text without a song", get(t, n, "/api/nowplaying_static/mute.txt").body, "Mute FM")
		equal(t, "listenurl", at(get(t, n, "/listen/ferry/status-json.xsl").body, "icestats", "source", "listenurl"), "http://localhost:18710/radio.mp3")
	})
}

func TestRSAS(t *testing.T) {
	simulate(t, RSAS, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/a", awkward)
		s.SetTitle("/b", "Caf\xe9")
		contains(t, open(t, n, "/a").head(), "Server: rocketstreamingserver\r\n")
		equal(t, "title", at(get(t, n, "/health").body, "mounts", "/a", "metadata", "now_playing"), awkward)
		one := get(t, n, "/b/health").body
		equal(t, "one mount", at(one, "mounts", "/b", "metadata", "now_playing")+at(one, "total_source_count"), "Café1")
		equal(t, "unknown", get(t, n, "/c/health").status, 404)
		s.Configure(func(c *Config) { c.HealthPassword = true })
		equal(t, "locked", [2]int{get(t, n, "/health").status, get(t, n, "/a/health").status}, [2]int{401, 401})
	})
}
