package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

// everyPage follows the links to the next page, and returns the text of what selector finds on each.
func (w *world) everyPage(path, selector string) (texts []string, pages int) {
	w.Helper()
	for ; path != "" && pages < 10; pages++ {
		p := w.get(path).ok()
		for _, found := range p.all(selector) {
			texts = append(texts, found.text())
		}
		path = p.next()
	}
	return texts, pages
}

func TestStationsAreSearchedAndPaged(t *testing.T) {
	w := newWorld(t)
	var jazz []string
	for i := range 45 {
		jazz = append(jazz, w.add(store.Details{ID: fmt.Sprint("j", i), Name: fmt.Sprint("Blue ", i), Country: "IT", Tags: []string{"jazz"}, Votes: 100 - i}).Name)
	}
	w.hear(w.add(store.Details{ID: "rock", Name: "Granite", Country: "JP", Tags: []string{"rock"}}), "Band - Loud", 0)
	w.hear(w.add(store.Details{ID: "old", Name: "Dusty", Country: "JP"}), "Band - Long Over", time.Hour)

	if names, pages := w.everyPage("/stations?tag=jazz", ".name"); !slices.Equal(names, jazz) || pages != 2 {
		t.Errorf("%d pages with %q", pages, names)
	}
	w.get(w.get("/stations?tag=jazz").next()).linksTo("/stations?tag=jazz")
	w.get("/stations?country=JP").ok().says("Granite", "Band - Loud").says("Dusty").omits("Blue", "Long Over")
	w.get("/stations?q=gran").ok().says("Granite").omits("Blue", "Dusty")
	w.get("/stations?on_air=1").ok().says("Granite").omits("Blue", "Dusty")
	w.get("/stations?q=granite&country=IT").ok().says("No station matches")
	w.get("/stations").first("select").says("All countries", "Italy", "Japan")
}

func TestAStationsHistoryHasDaysMarksAndGaps(t *testing.T) {
	w := newWorld(t)
	st := w.add(store.Details{ID: "alpha", Name: "Alpha FM", Country: "IT", Homepage: "https://alpha.example/about"})
	evening := time.Date(2025, 3, 1, 23, 50, 0, 0, time.UTC)
	w.read(st, titleOf("Band - First"), evening)
	w.read(st, store.Title{Raw: "Buy soap", Text: "Buy soap", Kind: store.KindAd}, evening.Add(5*time.Minute))
	w.read(st, store.Title{Raw: "Alpha!", Text: "Alpha!", Kind: store.KindStation}, evening.Add(11*time.Minute))
	w.read(st, titleOf("Band - Second"), evening.Add(200*time.Minute))

	p := w.get("/stations/alpha").ok().
		says("Alpha FM", "Italy", "History", "Times in UTC",
			"Sunday, 2 March 2025", "03:10", "Second", "No titles read for 3 hours", "00:01", "Alpha! Station ident",
			"Saturday, 1 March 2025", "23:55", "Buy soap Advert", "23:50", "First").
		linksTo("https://alpha.example/about", "http://alpha.example/live", "/v1/stations/alpha/history?format=csv", w.trackPath(st))
	p.first("main").linksTo("/bot")
	if gaps := len(p.all(".gap")); gaps != 1 {
		t.Errorf("%d gaps, want 1", gaps)
	}
}

func TestAStationPageIsHonestAboutWhatIsOnAir(t *testing.T) {
	w := newWorld(t)
	st := w.add(store.Details{ID: "alpha"})
	now := func() page { return w.get("/stations/alpha").ok().omits("10.0.0.7").first(".now") }
	state := func(s store.State) {
		w.store.StreamHealth().Put(st.URL.String(), store.Health{State: s, Reason: "dial 10.0.0.7: refused"})
	}
	w.get("/stations/alpha").first("h1").says("alpha.example")
	now().says("No title yet", "not been read yet")
	state(store.StateNoTitles)
	now().says("No title yet", "carries no titles")

	w.hear(st, "Band - Song", 2*time.Hour)
	state(store.StateFailing)
	now().says("Last heard", "Song", "2 hours ago", "cannot reach the stream").omits("Now playing")

	w.hear(st, "Band - Next", 0)
	now().says("Now playing", "Next", "first heard just now").omits("cannot reach")
}

func TestHistoryIsPaged(t *testing.T) {
	w := newWorld(t)
	st := w.add(store.Details{ID: "alpha"})
	start := time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
	var all, ofTrack []string
	for i := range 120 {
		at := start.Add(time.Duration(i) * time.Minute)
		w.read(st, titleOf(fmt.Sprint("Band - Song ", i%2)), at)
		if all = slices.Insert(all, 0, at.Format("15:04")); i%2 == 1 {
			ofTrack = slices.Insert(ofTrack, 0, all[0])
		}
	}
	for path, want := range map[string][]string{"/stations/alpha": all, w.trackPath(st): ofTrack} {
		if got, pages := w.everyPage(path, ".clock"); !slices.Equal(got, want) || pages < 2 {
			t.Errorf("%s has %d pages with %q", path, pages, got)
		}
		w.get(path + "?cursor=nonsense").is(http.StatusBadRequest).says("link is damaged")
	}
	w.get("/stations?cursor=nonsense").is(http.StatusBadRequest).says("link is damaged")
}

func TestATrackPageSaysWhereItIsAndWas(t *testing.T) {
	w := newWorld(t)
	earlier := w.add(store.Details{ID: "earlier", Name: "Earlier FM", Country: "TR"})
	w.hear(earlier, "Mira Vale - Night Train", time.Hour)
	path := w.trackPath(earlier)
	w.get(path).ok().says("Night Train", "Mira Vale", "1 play so far", "No station is playing it", "Where it played", "Earlier FM").
		linksTo("/v1"+path+"/plays?format=csv", "/stations/earlier")

	for i := range 22 {
		w.hear(w.add(store.Details{ID: fmt.Sprint("s", i), Name: fmt.Sprint("Live ", i)}), "Mira Vale - Night Train", time.Duration(i)*2*time.Second)
	}
	w.get(path).ok().says("23 plays").first("section").says("On air now", "Live 0", "Live 19", "2 other stations").
		omits("Earlier FM", "Live 20").linksTo("http://s0.example/live")
}
