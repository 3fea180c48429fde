package e2e

import (
	"bufio"
	"bytes"
	"crypto/x509"
	"fmt"
	"html"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const proxiedSite = "https://example.com/radio"

// proxied is the server behind nginx, both set up as docs/install.md says.
type proxied struct {
	*tuneping
	dir   string
	front *net.TCPAddr
	roots *x509.CertPool
}

func startProxied(t *testing.T, args ...string) proxied {
	nginx := program(t, "nginx", "/usr/sbin/nginx")
	manual, err := os.ReadFile("../../docs/install.md")
	must(t, err)
	_, section, _ := strings.Cut(string(manual), "## Behind nginx")
	block := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(section)[1]
	}
	p := proxied{tuneping: newTuneping(t), dir: t.TempDir(), front: freeAddress(t)}
	p.roots = writeCertificate(t, p.dir)
	settings := filepath.Join(p.dir, "config.toml")
	must(t, os.WriteFile(settings, []byte(strings.ReplaceAll(block("toml"), "example.org", "example.com")), 0o600))
	p.start(append([]string{"serve", "--contact", "admin@example.org", "--config", settings}, args...)...)

	// As one process it keeps our user, and ends with one signal.
	config := "daemon off; master_process off; pid nginx.pid; error_log stderr; events {} http { access_log access.log;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "scgi", "uwsgi"} {
		config += fmt.Sprintf("%s_temp_path %[1]s;\n", kind)
	}
	config += fmt.Sprintf("server { listen %s ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;\n%s} }",
		p.front, strings.ReplaceAll(block("nginx"), "http://127.0.0.1:8080", p.url))
	must(t, os.WriteFile(filepath.Join(p.dir, "nginx.conf"), []byte(config), 0o600))
	background(t, exec.Command(nginx, "-p", p.dir, "-c", "nginx.conf", "-e", "stderr"))
	awaitListening(t, p.front)
	return p
}

func (p proxied) visitor(from string) caller { return newCaller(p.t, from, p.front, p.roots) }

func TestBehindNginxUnderASubPath(t *testing.T) {
	t.Parallel()
	p := startProxied(t, "--rate-limit", "0")
	visitor := p.visitor("127.0.0.2")

	// One event is far less than nginx's buffer, so it comes only where that is off.
	events, err := visitor.Get(proxiedSite + "/v1/events?q=tide")
	must(t, err)
	defer events.Body.Close()
	station := p.add(newAudible(t, "Mira Voss - Low Tide").URL+"/live", "Quay FM")
	for lines := bufio.NewScanner(events.Body); !strings.Contains(lines.Text(), `"raw_title":"Mira Voss - Low Tide"`); {
		if !lines.Scan() {
			t.Fatalf("the stream ended without the play: %s, %v", events.Status, lines.Err())
		}
	}

	wish := func(origin string) reply {
		return visitor.ask(http.MethodPost, proxiedSite+"/wishlist/add", strings.NewReader("text=Wren+-+Kiln"),
			"Content-Type", "application/x-www-form-urlencoded", "Origin", origin)
	}
	if page := wish("https://other.example"); page.StatusCode != http.StatusForbidden {
		t.Errorf("a form from another site got %s", page.Status)
	}
	page := wish("https://example.com")
	cookies := page.Cookies()
	if !strings.Contains(page.text, "“Wren - Kiln” is on your wishlist") || len(cookies) != 1 || !cookies[0].Secure || cookies[0].Path != "/radio/" {
		t.Fatalf("a wish led to %s with %v: %s", page.Request.URL, cookies, page.text)
	}
	if page := p.visitor("127.0.0.3").get(proxiedSite + "/wishlist/" + cookies[0].Value); !strings.Contains(page.text, "Wren - Kiln") {
		t.Errorf("the secret link led to %s at %s", page.Status, page.Request.URL)
	}

	var upload bytes.Buffer
	form := multipart.NewWriter(&upload)
	file, err := form.CreateFormFile("file", "songs.csv")
	must(t, err)
	fmt.Fprint(file, "Track Name,Artist Name,Notes\n"+strings.Repeat("Pale Moth,Wren,"+strings.Repeat("x", 4000)+"\n", 1000))
	must(t, form.Close())
	if page := visitor.ask(http.MethodPost, proxiedSite+"/wishlist/import", &upload, "Content-Type", form.FormDataContentType()); !strings.Contains(page.text, "1 wish added") {
		t.Errorf("a file of nearly 4 MB got %s", page.Status)
	}

	reached := crawl(visitor)
	for _, want := range []string{"/stations/" + station, "/tracks/", "/artists/", "/bot", "/wishlist/export", "/feeds/wishlist/", "-site.js", "-base.css", "/manifest.json"} {
		if !strings.Contains(reached, want) {
			t.Errorf("no link led to %s", want)
		}
	}
	if log, err := os.ReadFile(filepath.Join(p.dir, "access.log")); err != nil || bytes.Contains(log, []byte(cookies[0].Value)) {
		t.Errorf("nginx logged the secret link, or has no log: %v", err)
	}
}

// crawl follows one link to each path of our host, and returns them. nginx has nothing outside the sub-path.
func crawl(visitor caller) (reached string) {
	link, seen := regexp.MustCompile(`(?:href|src)="([^"#]+)`), map[string]bool{}
	for todo := []string{proxiedSite + "/"}; len(todo) > 0; todo = todo[1:] {
		page := visitor.get(todo[0])
		if reached += todo[0] + "\n"; page.StatusCode != http.StatusOK {
			visitor.t.Errorf("%s answered %s", todo[0], page.Status)
		}
		if !strings.HasPrefix(page.Header.Get("Content-Type"), "text/html") {
			continue
		}
		for _, match := range link.FindAllStringSubmatch(page.text, -1) {
			to, err := page.Request.URL.Parse(html.UnescapeString(match[1]))
			must(visitor.t, err)
			if to.Host == page.Request.URL.Host && !seen[to.Path] && !strings.HasSuffix(to.Path, "/events") {
				seen[to.Path], todo = true, append(todo, to.String())
			}
		}
	}
	return reached
}

func TestBehindNginxOnlyATrustedProxySaysWhoIsAsking(t *testing.T) {
	t.Parallel()
	// Each client gets one request, and the next a minute later.
	admitted := func(c caller, site, claims string) bool {
		return c.get(site+"/v1/stations", "X-Forwarded-For", claims).StatusCode != http.StatusTooManyRequests
	}
	expect := func(what string, got, want bool) {
		t.Helper()
		if got != want {
			t.Errorf("%s: admitted is %v", what, got)
		}
	}
	p := startProxied(t, "--rate-limit", "1")
	expect("a visitor", admitted(p.visitor("127.0.0.2"), proxiedSite, "192.0.2.1"), true)
	expect("the same, claiming another address", admitted(p.visitor("127.0.0.2"), proxiedSite, "192.0.2.2"), false)
	expect("another visitor", admitted(p.visitor("127.0.0.3"), proxiedSite, "127.0.0.2"), true)
	back, err := net.ResolveTCPAddr("tcp", strings.TrimPrefix(p.url, "http://"))
	must(t, err)
	expect("one who goes round the proxy", admitted(newCaller(t, "127.0.0.4", back, nil), p.url, "192.0.2.3"), true)
	expect("the same, claiming another address", admitted(newCaller(t, "127.0.0.4", back, nil), p.url, "192.0.2.4"), false)

	p = startProxied(t, "--rate-limit", "1", "--trusted-proxy", "127.0.0.9")
	expect("a visitor through an unknown proxy", admitted(p.visitor("127.0.0.2"), proxiedSite, "192.0.2.1"), true)
	expect("another through it", admitted(p.visitor("127.0.0.3"), proxiedSite, "192.0.2.2"), false)
}
