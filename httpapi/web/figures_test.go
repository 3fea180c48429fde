package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

func TestWhatWasThatSong(t *testing.T) {
	w := newWorld(t)
	st, noon := w.add(store.Details{ID: "alpha", Name: "<b>Alpha</b>"}), time.Date(2025, 3, 1, 13, 16, 0, 0, time.UTC)
	for minute, text := range []string{"Band - First", "Band - First", "Band - First", "Band - Asked", "Band - Asked", "Band - Asked", "Band - <i>Last</i>"} {
		w.read(st, titleOf(text), noon.Add(time.Duration(minute)*time.Minute))
	}
	w.read(st, titleOf("Band - Night"), noon.Add(10*time.Hour))
	const path = "/stations/alpha?date=2025-03-01"
	w.get(path+"&time=14:20", "Time-Zone", "Europe/Berlin").first("#history").says("Times in Europe/Berlin", "At 14:20 on Saturday, 1 March 2025 it was Asked", "14:22", "14:19")
	w.get(path+"&time=22:20&tz=Asia/Tokyo", "Time-Zone", "Europe/Berlin").says("it was Asked")
	w.get(path+"&time=18:00").says("We read no title at 18:00", "This is what came before", "Last")
	w.get(path + "&tz=Europe/Berlin").first("#history").omits("Night").linksTo("/stations/alpha?date=2025-03-02&tz=Europe%2fBerlin#history")
	w.get("/stations/alpha?date=2025-03-02&tz=Europe/Berlin").first("#history").says("00:16", "Night").omits("Asked")
	w.get("/stations/alpha?date=soon&tz=Nowhere").ok().says("Times in UTC", "Give the day like")

	if feed := w.feed("/feeds/stations/alpha"); len(feed) != 4 || feed[1].Title != "Band - <i>Last</i>" || !strings.Contains(feed[1].Summary, "&lt;b&gt;Alpha") {
		t.Errorf("the feed has %+v", feed)
	}
	if m3u := w.get("/stations/alpha/listen.m3u").ok().body; m3u != "#EXTM3U\n#EXTINF:-1,<b>Alpha</b>\nhttp://alpha.example/live\n" {
		t.Error(m3u)
	}
}

func TestChartsArtistsAndStatus(t *testing.T) {
	w := newWorld(t)
	var first *store.Station
	for i, country := range []string{"JP", "IT", "IT"} {
		first = w.add(store.Details{ID: fmt.Sprint("s", i), Name: fmt.Sprint("Station ", i), Country: country, Tags: []string{"jazz"}})
		w.hear(first, fmt.Sprint("Other - Song ", i), 50*time.Hour)
		w.hear(first, "Band - Hit", 0)
		w.store.StreamHealth().Put(first.URL.String(), store.Health{State: store.StateOK, Method: "icecast"})
	}
	w.get("/").first("#most").says("Hit Band", "3 stations")
	w.get("/stations").first(".browse").says("Italy 2", "Japan 1", "jazz 3").linksTo("/stations?country=IT", "/stations?tag=jazz")
	w.get("/charts").first("#results").says("1 Hit Band 3 stations3 plays", "Song 0")
	w.get("/charts?days=1&country=it").linksTo("/charts?country=IT&days=1&of=artists").first("#results").says("Hit", "2 stations").omits("Song")
	w.get("/charts?days=0").is(http.StatusBadRequest).says("from 1 to 90 days")
	artist := w.get("/charts?of=artists&days=1").first("#results").links()[0]
	p := w.get(artist).ok().says("Band", "3 plays of 1 track", "On air now", "Station 0", "Italy 2", "Japan 1").linksTo(w.trackPath(first))
	if label := p.first("figure").first("svg").attr("aria-label"); !strings.HasSuffix(label, ": 3 plays") {
		t.Errorf("the chart says %q", label)
	}
	const mbid = "0b8e6d3c-1111-4222-8333-444455556666"
	w.must(w.store.PutMatches([]store.Match{{Track: 2, MBID: mbid}}))
	w.get(w.trackPath(first)).linksTo("https://musicbrainz.org/recording/"+mbid, artist)

	w.must(w.store.Seal(time.Now()))
	w.get("/status").ok().says("Plays6", "Plays an hour up to 3", "Plays a day up to 3", "Read on schedule 3", "Icecast status page 3", "Within 30 seconds 3")
	_, err := w.store.Exclude(store.Exclusion{Scope: store.ScopeHost, Target: "s0.example", Cause: store.CauseRobots})
	w.must(err)
	w.get("/status").says("Plays4", "Plays a day up to 2", "Read on schedule 2")
}

func TestTheAPIsPageHasEveryRouteAndNoDeadLink(t *testing.T) {
	w := newWorld(t)
	p := w.get("/docs").ok().says("https://tunes.example/v1/charts/tracks", "GET /v1/now-playing/search", "max_age_seconds", "From 30 to 900", "POST /v1/wishlists")
	for _, link := range p.links() {
		if strings.HasPrefix(link, "#") {
			p.first(link)
		}
	}
}

func TestUnderASubPathEveryLinkStaysUnderIt(t *testing.T) {
	in := fullInstance()
	in.PublicURL += "/radio"
	w := newWorldOf(t, in)
	st := w.add(store.Details{ID: "alpha", Country: "IT", Tags: []string{"jazz"}})
	w.hear(st, "Band - Song", 0)
	added := w.post(visitor, "/wishlist/add", map[string][]string{"text": {"Band"}})
	cookie, _, _ := strings.Cut(added.header.Get("Set-Cookie"), ";")
	if !strings.HasPrefix(added.header.Get("Location"), "/radio/wishlist?") || !strings.Contains(added.header.Get("Set-Cookie"), "Path=/radio/;") {
		t.Errorf("a form answers with %v", added.header)
	}
	for _, path := range w.everyPath(st) {
		for _, query := range []string{"", "?q=song&date=2025-03-01"} {
			p := w.get(path+query, "Cookie", cookie)
			for n := range p.root.Descendants() {
				for _, a := range n.Attr {
					if strings.HasPrefix(a.Val, "/") && !strings.HasPrefix(a.Val+"/", "/radio/") {
						t.Errorf("%s has %s=%q", p.url, a.Key, a.Val)
					}
				}
			}
		}
	}
}
