package web_test

import (
	"bytes"
	"encoding/xml"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

// guest is a browser without JavaScript, which keeps its cookie and follows redirects.
type guest struct {
	*world
	cookie string
}

func (g *guest) follow(p page) page {
	g.Helper()
	if set := p.header.Get("Set-Cookie"); set != "" {
		if g.cookie, _, _ = strings.Cut(set, ";"); !strings.Contains(set, "HttpOnly") || !strings.Contains(set, "SameSite=Lax") {
			g.Errorf("the cookie is %s", set)
		}
	}
	if p.status == http.StatusSeeOther {
		return g.visit(p.header.Get("Location"))
	}
	return p
}

func (g *guest) visit(path string) page {
	g.Helper()
	return g.follow(g.get(path, "Cookie", g.cookie))
}

func (g *guest) send(action string, form url.Values, headers ...string) page {
	g.Helper()
	return g.follow(g.post(visitor, action, form, append(headers, "Cookie", g.cookie)...))
}

// press sends the first form of a part of a page as it stands, with its button.
func (g *guest) press(part page) page {
	g.Helper()
	form, fields := part.first("form"), url.Values{}
	for _, field := range append(form.all("input"), form.first("button")) {
		fields.Add(field.attr("name"), field.attr("value"))
	}
	return g.send(form.attr("action"), fields)
}

func (g *guest) upload(content string) page {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", "songs.csv")
	g.must(err)
	_, err = file.Write([]byte(content))
	g.must(err)
	g.must(form.Close())
	return g.follow(g.do(httptest.NewRequest(http.MethodPost, "/wishlist/import", &body), []string{"Content-Type", form.FormDataContentType(), "Cookie", g.cookie}))
}

func TestAWishlistWorksWithoutJavaScript(t *testing.T) {
	w := newWorld(t)
	g, st := &guest{world: w}, w.add(store.Details{ID: "alpha", Name: "Alpha FM", Country: "IT"})
	w.hear(st, "Mira Vale - Night Train", time.Hour)
	w.hear(st, "Mira Vale - Old Harbour", 0)

	g.press(g.visit("/?q=night+train").first("#results")).ok().says("“Mira Vale - Night Train” is on your wishlist. It played 1 time last week, on 1 station.")
	g.visit("/?q=night+train").first("#results").says("On your wishlist")
	g.press(g.visit("/?q=unheard").first("#results")).says("It did not play last week")
	draft := g.visit("/wishlist?q=mira+vale&country=it").first("#results").says("It played 2 times last week", "Alpha FM", "Or one that we know", "Mira Vale Artist")
	g.press(draft).first("#list").says("mira vale Italy")
	g.press(g.visit("/stations/alpha").first(".actions")).first("#list").says("Followed stations", "Alpha FM")
	g.visit("/wishlist/stations").says("Alpha FM", "2 of your wishes")
	g.upload("Track Name,Artist Name\nKiln,Wren\n").says("1 wish added.", "Wren - Kiln")
	g.upload(strings.Repeat("x", wishlist.MaxFile+1<<16)).is(http.StatusBadRequest).says("a file may have 4 MB")
	g.send("/wishlist/import", url.Values{"lines": {"A - B\nhttp://x.example/"}}).is(http.StatusBadRequest).says("Line 2: a link cannot be a wish").first("textarea").says("A - B")
	g.send("/wishlist/settings", url.Values{"name": {"<b>Mine</b>"}, "cooldown": {"5"}, "daily": {"9"}, "zone": {"UTC"}}).isInert().first("h1").says("<b>Mine</b>")

	g.send("/wishlist/destination", url.Values{"kind": {"ntfy"}, "url": {"https://ntfy.example/songs"}}).first("#destinations").says("unconfirmed")
	code := regexp.MustCompile(`code (\w{8})`).FindStringSubmatch(<-w.inbox)[1]
	g.send("/wishlist/confirm", url.Values{"code": {code}}).first("#destinations").says("ntfy on")

	w.hear(st, "Wren - Kiln", -time.Second)
	<-w.inbox
	p := g.visit("/wishlist")
	p.first("#alerts").says("Kiln Wren", "Alpha FM")
	feed := w.feed(p.first("#alerts").links()[0])
	if len(feed) != 1 || feed[0].Title != "Wren - Kiln on Alpha FM" || !strings.Contains(feed[0].Summary, `href="http://alpha.example/live"`) {
		t.Errorf("the feed has %+v", feed)
	}
	g.visit("/wishlist/export?format=csv").says("Wren - Kiln,Wren,Kiln")

	link, other := strings.TrimPrefix(p.first("#keep").first("code").text(), "https://tunes.example"), &guest{world: w}
	other.visit(link).says("Wren - Kiln")
	third := &guest{world: w}
	third.send("/wishlist/add", url.Values{"text": {"Own - Song"}})
	asked := third.visit(link).says("Open another wishlist?")
	third.visit("/wishlist").says("Own - Song")
	third.press(asked.first("main")).says("Wren - Kiln")

	g.send("/wishlist/delete", nil, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
	g.send("/wishlist/delete", nil).says("Your wishlist is deleted").omits("Wren")
	other.visit(link).is(http.StatusNotFound)
}

func TestAFirstWishThatFailsMakesNoList(t *testing.T) {
	g := &guest{world: newWorld(t)}
	g.send("/wishlist/add", url.Values{"track": {"nothing"}}).is(http.StatusBadRequest).says("There is no such track")
	if _, lists, _, err := g.lists.AdminLists(); lists != 0 || g.cookie != "" || err != nil {
		t.Errorf("%d lists, the cookie %q, %v", lists, g.cookie, err)
	}
	g.lists.VisitorsOff = true
	g.visit("/?q=unheard").omits("Alert me", "Wishlist")
	g.send("/wishlist/add", url.Values{"text": {"A - B"}}).is(http.StatusBadRequest).says("Wishlists are off")
}

type entry struct {
	Title   string `xml:"title"`
	Summary string `xml:"summary"`
}

func (w *world) feed(link string) []entry {
	var feed struct {
		Entries []entry `xml:"entry"`
	}
	w.must(xml.Unmarshal([]byte(w.get(link).ok().body), &feed))
	return feed.Entries
}
