package refusal

import (
	"bufio"
	"io"
	"math/rand/v2"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

// answer reads a response as it is on the wire.
func answer(t *testing.T, raw string) Answer {
	t.Helper()
	if !strings.Contains(raw, "\n\n") && !strings.Contains(raw, "\r\n\r\n") {
		raw += "\n\n"
	}
	r := textproto.NewReader(bufio.NewReader(strings.NewReader(raw)))
	line, _ := r.ReadLine()
	proto, rest, _ := strings.Cut(line, " ")
	code, reason, _ := strings.Cut(rest, " ")
	status, _ := strconv.Atoi(code)
	header, err := r.ReadMIMEHeader()
	if err != nil || status == 0 {
		t.Fatalf("%.80q is no response: %v", raw, err)
	}
	a := Answer{Proto: proto, Status: status, Reason: reason, Header: http.Header(header)}
	if WantsBody(status, a.Header) {
		a.Body, _ = io.ReadAll(io.LimitReader(r.R, BodyLimit))
	}
	return a
}

func verdict(a Answer) string {
	if _, ok := Challenge(a); ok {
		return "challenge"
	}
	what, _ := Busy(a)
	if _, ok := Refused(a); ok {
		return what + "refused"
	}
	return what
}

func TestIcecastRecordings(t *testing.T) {
	want := map[string]string{
		"mount-auth-401.http": "refused", "mount-full.http": Full,
		"server-full-robots.http": Full, "server-full-status.http": Full, "server-full-stream.http": Full,
	}
	paths, _ := filepath.Glob("../../testdata/icecast/*.http")
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(path)
		if got := verdict(answer(t, string(raw))); got != want[name] {
			t.Errorf("%s is %q, want %q", name, got, want[name])
		}
		delete(want, name)
	}
	if len(want) > 0 {
		t.Errorf("recordings are missing: %v", want)
	}
}

func TestBusyOrRefused(t *testing.T) {
	for raw, want := range map[string]string{
		"HTTP/1.0 403 Forbidden\n\nbusy, please try again later":                                       Full,
		"HTTP/1.0 403 Forbidden\n\nmountpoint unavailable\r\n":                                         MissingMount,
		"HTTP/1.0 403 max listeners reached":                                                           Full,
		"HTTP/1.1 403 Too many clients connected":                                                      Full,
		"HTTP/1.0 403 server bandwidth reached":                                                        Full,
		"HTTP/1.0 403 system limit reached":                                                            Full,
		"HTTP/1.0 403 busy, please try again later":                                                    Full,
		"HTTP/1.1 403 Forbidden\nServer: nginx\n\nMax listeners reached":                               Full,
		"ICY 400 Server Full":                                                                          Full,
		"ICY 401 Service Unavailable":                                                                  OffAir,
		"HTTP/1.1 401 Unauthorized\nicy-notice2:The resource requested is currently unavailable<BR>":   OffAir,
		"HTTP/1.0 403 Forbidden\nx-stw-error: 430 Invalid Mount":                                       MissingMount,
		"ICY 403 Service Forbidden":                                                                    "refused",
		"ICY 401 Authentication Required":                                                              "refused",
		"HTTP/1.0 403 Forbidden\nServer: MediaGateway":                                                 "refused",
		"HTTP/1.0 403 Forbidden\nx-stw-error: 403 Forbidden":                                           "refused",
		"HTTP/1.1 401 Unauthorized\nServer: RSAS":                                                      "refused",
		"HTTP/1.1 401 Unauthorized\nWWW-Authenticate: Basic\nicy-notice2:SHOUTcast DNAS v2.6<BR>":      "refused",
		"HTTP/1.0 401 Authentication Required\n\nmax listeners reached":                                "refused",
		"HTTP/1.1 403 Forbidden\n\nNo bots: because of you we keep seeing max listeners reached here.": "refused",
		"HTTP/1.1 503 Service Unavailable\nServer: Icecast 2.5.0":                                      "",
		"HTTP/1.1 429 Too Many Requests":                                                               "",
		"HTTP/1.1 400 Bad Request":                                                                     "",
		"ICY 404 Resource Not Found":                                                                   "",
		"HTTP/1.1 200 OK\nContent-Type: text/html\n\nmax listeners reached":                            "",
	} {
		if got := verdict(answer(t, raw)); got != want {
			t.Errorf("%q is %q, want %q", raw, got, want)
		}
	}
}

func TestWantsBody(t *testing.T) {
	for _, c := range []struct {
		status      int
		contentType string
		want        bool
	}{
		{200, "Text/HTML; charset=utf-8", true}, {202, "application/xhtml+xml", true}, {403, "", true}, {503, "text/plain", true},
		{200, "audio/mpeg", false}, {206, "application/json", false}, {200, "", false}, {302, "", false},
	} {
		if got := WantsBody(c.status, http.Header{"Content-Type": {c.contentType}}); got != c.want {
			t.Errorf("%d with %q: %v", c.status, c.contentType, got)
		}
	}
}

func TestEvidence(t *testing.T) {
	got, _ := Refused(answer(t, "HTTP/1.0 401 Authentication Required\nContent-Type: text/plain\n\nYou need to\r\nauthenticate\r\n"))
	if want := "HTTP/1.0 401 Authentication Required: You need to authenticate"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\r", "\x1b[2J", "\xff", "\u202e", "\u2028", "é", "日本", " ", "words and words", "<script>", ":", ","}
	noise := func() string {
		var b strings.Builder
		for range rng.IntN(120) {
			b.WriteString(pieces[rng.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 500 {
		a := Answer{Proto: "ICY", Status: 403, Reason: noise(), Body: []byte(noise()), Header: http.Header{
			"Content-Type": {"text/plain"}, "X-Sucuri-Block": {noise()}, "X-Robots-Tag": {noise() + ", tunepingbot: none," + noise()},
		}}
		refused, _ := Refused(a)
		challenged, _ := Challenge(a)
		tagged, _ := NoIndex(a.Header, "TunepingBot", time.Time{})
		for _, line := range []string{refused, challenged, tagged} {
			if line == "" || len(line) > 170 || !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Fatalf("evidence %q for %+v", line, a)
			}
		}
	}
}
