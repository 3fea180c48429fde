package radiosim

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// visitor is a client with the bot's limits, which learns about a station only from the wire.
type visitor struct {
	t    *testing.T
	dial func(ctx context.Context, network, address string) (net.Conn, error)
	ca   *CA
}

var (
	metaIntHeader  = regexp.MustCompile(`icy-metaint:(\d+)`)
	locationHeader = regexp.MustCompile(`Location: (\S+)`)
	absoluteURL    = regexp.MustCompile(`https?://127[^\s"<]+`)
)

// get returns a head, which is empty if nothing answered, and two ICY blocks or the start of the body.
func (v visitor) get(u *url.URL) (head, body string) {
	conn, err := v.dial(v.t.Context(), "tcp", u.Host)
	if err != nil {
		return "", ""
	}
	defer conn.Close()
	if u.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{RootCAs: v.ca.Pool(), ServerName: u.Hostname(), CurvePreferences: []tls.CurveID{tls.X25519}})
	}
	c := client{conn, bufio.NewReader(conn)}
	_, _ = io.WriteString(c, "GET "+u.RequestURI()+" HTTP/1.1\r\nHost: "+u.Host+"\r\nIcy-MetaData: 1\r\n\r\n")
	if _, err := c.in.Peek(1); err != nil {
		return "", ""
	}
	if head = c.head(); strings.Contains(head, "chunked") {
		c.in = bufio.NewReader(httputil.NewChunkedReader(c.in))
	}
	if match := metaIntHeader.FindStringSubmatch(head); match != nil {
		return head, c.text(must(strconv.Atoi(match[1]))) + c.text(must(strconv.Atoi(match[1])))
	}
	limit := int64(1 << 20)
	if strings.Contains(head, "icy-name") || strings.Contains(head, "Accept-Ranges: ") {
		limit = 2000
	}
	return head, string(must(io.ReadAll(io.LimitReader(c.in, limit))))
}

// visit follows redirects and playlists. For a live stream it returns the last URL and all that may hold a title.
func (v visitor) visit(address string) (outcome Expectation, u *url.URL, seen string) {
	u = must(url.Parse(address))
	if _, robots := v.get(must(u.Parse("/robots.txt"))); strings.Contains(robots, "Disallow: /\n") {
		return Refuses, u, ""
	}
	for range 6 {
		head, body := v.get(u)
		line, _, _ := strings.Cut(head, "\r\n")
		switch {
		case strings.Contains(head, "noindex"), strings.Contains(head, "WWW-Authenticate"), strings.HasSuffix(line, "403 Service Forbidden"):
			return Refuses, u, ""
		case strings.Contains(line, " 302 "):
			u = must(u.Parse(locationHeader.FindStringSubmatch(head)[1]))
		case !strings.Contains(line, " 200 "):
			return ExpectUnreachable, u, ""
		case strings.HasPrefix(body, "#EXTM3U"):
			listed := entries(u.String(), body)
			u, seen = must(url.Parse(listed[len(listed)-1])), body
		case absoluteURL.MatchString(body):
			u = must(url.Parse(absoluteURL.FindString(body)))
		default:
			return Titled, u, seen + body
		}
	}
	v.t.Fatalf("%s leads nowhere", address)
	return
}

// pages joins every status endpoint that any software might have for the stream at u.
func (v visitor) pages(u *url.URL, sid int) (seen string) {
	for _, path := range []string{azuraPrefix(u.Path) + "/status-json.xsl", u.Path + ".xspf", "/7.html", "/stats?sid=" + strconv.Itoa(sid), "/health"} {
		page := *u
		page.Path, page.RawQuery, _ = strings.Cut(path, "?")
		_, body := v.get(&page)
		seen += body
	}
	return seen
}
