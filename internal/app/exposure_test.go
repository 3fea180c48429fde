package app

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

// exposed is the site under a sub-path, with one wishlist. Its dialer reaches only a server that hangs up.
type exposed struct {
	*services
	handler  http.Handler
	patterns []string
	list     wishlist.Owner
	token    string
	log      bytes.Buffer
}

func expose(t *testing.T) *exposed {
	rude := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(rude.Close)
	e, c := &exposed{}, testConfig(t)
	c.AllowNet, c.PublicURL = "public", "https://tunes.example/radio"
	c.Log = slog.New(slog.NewTextHandler(&e.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	set, err := c.settings()
	must(t, err)
	internet := &pretendInternet{tls: rude.Listener.Addr(), plain: rude.Listener.Addr()}
	set.wire.Dialer, set.wire.Resolver = internet, internet
	e.services, err = openServices(t.Context(), &set, store.Options{Throwaway: true})
	must(t, err)
	t.Cleanup(func() { _ = e.close() }) // one test closes the store early
	site, err := e.siteServer(set, time.Now(), false, new(precedence))
	must(t, err)
	routes := &listingMux{ServeMux: http.NewServeMux()}
	must(t, e.registerPublic(routes, set, time.Now(), false))
	e.handler, e.patterns = site.Handler, routes.patterns
	e.list, e.token, err = e.wishlists.Create(wishlist.Change{})
	must(t, err)
	return e
}

// ask comes straight from this machine, and takes headers as name, value, name, value.
func (e *exposed) ask(route, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	r, w := httptest.NewRequest(method, "https://tunes.example"+path, strings.NewReader(body)), httptest.NewRecorder()
	r.RemoteAddr = "127.0.0.1:50000"
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	e.handler.ServeHTTP(w, r)
	return w
}

func TestNoSpellingOfAPrivateRouteIsOnTheSite(t *testing.T) {
	e := expose(t)
	private := &listingMux{ServeMux: http.NewServeMux()}
	admin.Register(private, admin.Config{})
	if len(private.patterns) < 20 {
		t.Fatalf("the admin has only %q", private.patterns)
	}
	for _, route := range append(private.patterns, "GET /metrics", "GET /debug/pprof/", "GET /debug/pprof/profile", "GET /debug/vars") {
		for _, before := range []string{" /", " /radio/", " /radio/v1/%2e%2e/", " /radio/static/..%2f"} {
			if answer := e.ask(strings.Replace(route, " /", before, 1), "{}"); answer.Code != http.StatusNotFound {
				t.Errorf("%s after %q answered %d", route, before, answer.Code)
			}
		}
	}
}

func TestNoOtherSiteCanChangeAnythingWithAVisitorsCookie(t *testing.T) {
	e := expose(t)
	var routes []string
	for _, pattern := range e.patterns {
		// Making a list through the API uses nothing of the browser's, and gives it nothing.
		if !strings.HasPrefix(pattern, "GET ") && !strings.HasPrefix(pattern, "/") && pattern != "POST /v1/wishlists" && !strings.Contains(pattern, "{action}") {
			routes = append(routes, strings.NewReplacer("{id}", e.list.ID, "{entry}", "x").Replace(pattern))
		}
	}
	for action := range strings.FieldsSeq("add import settings remove drop follow unfollow delete confirm test destination open") {
		routes = append(routes, "POST /wishlist/"+action)
	}
	for _, route := range routes {
		for _, from := range [][]string{
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"}, {"Origin", "null"},
		} {
			answer := e.ask(strings.Replace(route, " ", " /radio", 1), "host=radio.example&text=Kiln&token="+e.token, append(from, "Cookie", "wishlist="+e.token)...)
			if answer.Code != http.StatusForbidden && answer.Code != http.StatusUnauthorized || answer.Header().Get("Set-Cookie")+answer.Header().Get("Access-Control-Allow-Credentials") != "" {
				t.Errorf("%s with %q answered %d %v", route, from, answer.Code, answer.Header())
			}
		}
	}

	// Else a page could slip its own list into a browser, and read what the visitor adds to it.
	for from, opens := range map[string]bool{"cross-site": false, "same-site": false, "none": true, "same-origin": true} {
		answer := e.ask("GET /radio/wishlist/"+e.token, "", "Sec-Fetch-Site", from)
		if (answer.Header().Get("Set-Cookie") != "") != opens || strings.Contains(answer.Body.String(), `action="/radio/wishlist/open"`) == opens {
			t.Errorf("a link from %s answered %d %v", from, answer.Code, answer.Header())
		}
		if policy := answer.Header().Get("Referrer-Policy"); policy != "strict-origin" {
			t.Errorf("with the policy %q, the secret link is sent on as a Referer", policy)
		}
	}
}

func TestSecretsStayOutOfErrorsAndTheLog(t *testing.T) {
	e := expose(t)
	secret := regexp.MustCompile("hush|" + e.token + "|" + e.list.FeedKey)
	_, key, err := webpush.GenerateVAPIDKeys()
	must(t, err)
	for _, d := range []wishlist.NewDestination{
		{Kind: notify.Webhook, URL: "http://me:hush@hook.example.com/hush?key=hush"},
		{Kind: notify.Webhook, URL: "http://me:hush@lan.example.com/hush"},
		{Kind: notify.Webhook, URL: "http://me:hush%@hook.example.com:hush/"},
		{Kind: notify.Ntfy, URL: "https://:hush@ntfy.example.com/hush?auth=hush"},
		{Kind: notify.Push, URL: "https://push.example.com/hush", P256dh: key, Auth: base64.RawURLEncoding.EncodeToString(make([]byte, 16))},
	} {
		body, err := json.Marshal(d)
		must(t, err)
		answer := e.ask("POST /v1/wishlists/"+e.list.ID+"/destinations", string(body), "Authorization", "Bearer "+e.token)
		if answer.Code != http.StatusBadRequest || secret.MatchString(answer.Body.String()) {
			t.Errorf("%s answered %d %s", d.URL, answer.Code, answer.Body)
		}
	}

	must(t, e.store.Close())
	e.ask("GET /wishlist/"+e.token+"?q=hush", "")
	e.ask("GET /feeds/wishlist/"+e.list.FeedKey, "")
	e.ask("POST /wishlist/add", url.Values{"text": {"hush"}}.Encode(), "Cookie", "wishlist="+e.token)
	e.ask("POST /v1/wishlists/"+e.list.ID+"/wishes", `{"text": "hush now"}`, "Authorization", "Bearer "+e.token)
	if log := e.log.String(); !strings.Contains(log, "level=ERROR") || secret.MatchString(log) {
		t.Errorf("the log of a failing store is:\n%s", log)
	}
}

func TestASettingThatIsRefusedKeepsItsPassword(t *testing.T) {
	for _, address := range []string{"https://me:hush@x.example/", "ftp://me:hush@x.example/", "me:hush@x.example", "http://me:hush%@x.example/", "http://me:hush/1@x.example/"} {
		for name, set := range map[string]func(*Config){
			"public-url": func(c *Config) { c.PublicURL = address }, "alert": func(c *Config) { c.Alert = address },
			"directory": func(c *Config) { c.Directory = address }, "musicbrainz": func(c *Config) { c.MusicBrainz = address },
			"domain": func(c *Config) { c.Domain = address }, "acme-directory": func(c *Config) { c.Domain, c.ACMEDirectory = "radio.example", address },
		} {
			c := Config{Listen: "127.0.0.1:0", AllowNet: "127.0.0.0/8", Out: io.Discard}
			if set(&c); strings.Contains(fmt.Sprint(c.Validate()), "hush") {
				t.Errorf("--%s: %v", name, c.Validate())
			}
		}
	}
}
