package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/tuneping/tuneping/httpapi/web"
	"github.com/tuneping/tuneping/store"
)

// isInert finds nothing that a stranger's text could have become, and nothing that is loaded from elsewhere.
func (p page) isInert() page {
	p.t.Helper()
	for n := range p.root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		if n.Data == "b" || n.Data == "style" || n.Data == "script" && n.FirstChild != nil {
			p.t.Errorf("%s has a <%s>", p.url, n.Data)
		}
		for _, a := range n.Attr {
			own := strings.HasPrefix(a.Val, "/") && !strings.HasPrefix(a.Val, "//")
			link := n.Data == "a" && slices.ContainsFunc([]string{"http://", "https://", "mailto:", "#"}, func(start string) bool {
				return strings.HasPrefix(a.Val, start) && a.Val != "#ZgotmplZ"
			})
			if strings.HasPrefix(a.Key, "on") || a.Key == "style" || (a.Key == "href" || a.Key == "src") && !own && !link {
				p.t.Errorf("%s has <%s %s=%q>", p.url, n.Data, a.Key, a.Val)
			}
		}
	}
	return p
}

// everyPath fills in each registered GET pattern, and adds the catch-all.
func (w *world) everyPath(st *store.Station) []string {
	plays, err := w.store.NowPlaying(st.Num)
	w.must(err)
	fill := strings.NewReplacer("{$}", "", "/artists/{id}", "/artists/"+plays[0].Track.ArtistID, "/stations/{id}", "/stations/"+url.PathEscape(st.ID), "/tracks/{id}", w.trackPath(st))
	paths := []string{"/nowhere"}
	for _, pattern := range w.mux.patterns {
		if path, ok := strings.CutPrefix(pattern, "GET "); ok && path != "/wishlist/events" {
			paths = append(paths, fill.Replace(path))
		}
	}
	return paths
}

func TestStrangersTextStaysText(t *testing.T) {
	const markup = `</title>"'><b onclick=x>bold</b><script>alert(1)</script>`
	in := fullInstance()
	in.Operator, in.RDNSName, in.Version, in.UserAgent, in.Contact = markup, markup, markup, markup, markup
	w := newWorldOf(t, in)
	st := w.add(store.Details{ID: "alpha", Name: "Name" + markup, Homepage: "javascript:alert(1)", Codec: markup, Tags: []string{markup}})
	w.hear(st, "Talk"+markup, 3*time.Minute)
	w.hear(st, "Before"+markup+" - Then"+markup, 2*time.Minute)
	w.hear(st, "Artist"+markup+" - Song"+markup, 0)

	for _, path := range w.everyPath(st) {
		for _, query := range []string{"", "?q=bold", "?q=" + url.QueryEscape(markup) + "&tag=" + url.QueryEscape(markup)} {
			if p := w.get(path + query); p.status/100 != 3 && strings.HasPrefix(p.header.Get("Content-Type"), "text/html") {
				p.isInert()
			}
		}
	}
	w.get("/?q=bold").ok().says("Song"+markup, "Name"+markup, "Then"+markup)
	w.get("/bot").ok().says("run by " + markup)
	p := w.get("/stations/alpha").ok().says("Talk" + markup).omits("Website")
	p.first("h1").first("bdi").says("Name" + markup)
}

func TestAStationWithAnOddIDCanBeReached(t *testing.T) {
	w := newWorld(t)
	d := w.add(store.Details{ID: "plain"}).Details
	d.ID, d.Name = "a/b c?#", "Odd One"
	w.add(d)
	w.get(w.get("/stations?q=odd").first(".name").links()[0]).ok().first("h1").says("Odd One")
}

func TestAnOptOutLeavesEveryPageAtOnce(t *testing.T) {
	w := newWorld(t)
	other := w.add(store.Details{ID: "other", Name: "Other FM"})
	w.hear(other, "Band - Shared Tune", 0)
	st := w.add(store.Details{ID: "gone", Name: "Vanishing Tune FM", Country: "IS"})
	w.hear(st, "Band - Shared Tune", 2*time.Minute)
	w.hear(st, "Band - Vanishing Old Tune", time.Minute)
	w.hear(st, "Band - Vanishing Tune", 0)
	paths, ownTrack := append(w.everyPath(st), w.trackPath(other)), w.trackPath(st)

	showing := func() (found []string) {
		for _, path := range paths {
			for _, query := range []string{"", "?q=tune"} {
				body := w.get(path + query).body
				if strings.Contains(body, "Vanishing") || strings.Contains(body, "gone.example") || strings.Contains(body, "Iceland") {
					found = append(found, path+query)
				}
			}
		}
		return found
	}
	if before := showing(); len(before) < 20 {
		t.Fatalf("before the opt-out it is on %q", before)
	}
	_, err := w.store.Exclude(store.Exclusion{Scope: store.ScopeHost, Target: "gone.example", Cause: store.CauseRobots})
	w.must(err)
	if after := showing(); after != nil {
		t.Errorf("after the opt-out it is on %q", after)
	}
	w.get("/").says("On air now1", "Stations1", "Tracks1", "Plays1").hasHeader("Cache-Control", "private, no-cache")

	unknown := w.get("/stations/unknown").is(http.StatusNotFound)
	for _, path := range []string{"/stations/gone", "/stations/gone?cursor=x", ownTrack, "/tracks/0000000000000000", "/nowhere"} {
		if w.get(path).is(http.StatusNotFound).body != unknown.body {
			t.Errorf("%s differs from the page of an unknown station", path)
		}
	}
}

func TestTheDirectoryIsCreditedOnEveryPage(t *testing.T) {
	w := newWorld(t)
	st := w.add(store.Details{ID: "alpha"})
	w.hear(st, "Band - Song", 0)
	for _, path := range []string{"/", "/stations", "/stations/alpha", w.trackPath(st), "/bot", "/privacy", "/imprint", "/nowhere"} {
		w.get(path).first("footer").says("radio-browser.info (CC0)", "MusicBrainz core data (CC0)").linksTo("https://www.radio-browser.info/", "/bot", "/privacy", "/imprint")
	}
	for _, lang := range languages() {
		w.get("/bot?lang="+lang).first("#kept").says("radio-browser.info", "CC0", "MusicBrainz")
	}
}

func TestEveryRouteHasAStrictPolicyAndSetsNoCookie(t *testing.T) {
	w := newWorld(t)
	st := w.add(store.Details{ID: "alpha"})
	w.hear(st, "Band - Song", 0)
	for _, path := range w.everyPath(st) {
		policy := w.get(path).hasHeader("X-Content-Type-Options", "nosniff").hasHeader("Set-Cookie", "").header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") || strings.ContainsAny(strings.Replace(policy, "media-src http: https:;", "", 1), "*:") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}

func TestAFirstVisitIsSmallAndItsFilesAreCachedByContent(t *testing.T) {
	w := newWorld(t)
	for _, letter := range "abcdefghijklmnop" {
		w.hear(w.add(store.Details{ID: string(letter), Name: "A station with a usual name"}), "An artist - A usual title", 0)
	}
	for _, path := range []string{"/", "/bot?lang=ja"} {
		p := w.get(path).ok()
		size, files := len(p.body), 0
		for n := range p.first("head").root.Descendants() {
			if file := attr(n, "href") + attr(n, "src"); strings.HasPrefix(file, "/static/") {
				size += len(w.get(file).ok().hasHeader("Cache-Control", "public, max-age=31536000, immutable").body)
				files++
			}
		}
		if t.Logf("%s is %d bytes", path, size); size > 100_000 || files != 6 {
			t.Errorf("%s is %d bytes with its %d files", path, size, files)
		}
	}
	w.get("/static/000000000000-base.css").is(http.StatusNotFound)
	w.get("/favicon.ico").ok().hasHeader("Content-Type", "image/svg+xml")
	w.get("/robots.txt").ok().hasHeader("Content-Type", "text/plain; charset=utf-8").says("User-agent: *", "Disallow: /v1/")
}

func TestThePagesShareAMuxWithTheAPI(t *testing.T) {
	w := newWorld(t)
	st := w.add(store.Details{ID: "alpha"})
	w.hear(st, "Band - Song", 0)
	for _, path := range []string{"/stations/alpha", w.trackPath(st)} {
		links := w.get(path).links()
		csv := links[slices.IndexFunc(links, func(link string) bool { return strings.HasSuffix(link, "csv") })]
		w.get(csv).ok().hasHeader("Content-Type", "text/csv; charset=utf-8").says("Band - Song")
	}
	w.get("/v1/nowhere").is(http.StatusNotFound).hasHeader("Content-Type", "application/problem+json")
}

func TestRegisterRefusesAnIncompleteConfig(t *testing.T) {
	if err := web.Register(http.NewServeMux(), web.Config{}); err == nil {
		t.Error("no error")
	}
}
