package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

func TestANewInstanceSaysWhatToDoAndHowFarItIs(t *testing.T) {
	w := newWorld(t)
	w.get("/").ok().says("No stations yet", "tuneping station add").omits("This is a demo")
	w.get("/stations").ok().says("No stations here yet")

	first := w.add(store.Details{ID: "alpha", Name: "Alpha"})
	for id, state := range map[string]store.State{"mute": store.StateNoTitles, "down": store.StateFailing} {
		w.store.StreamHealth().Put(w.add(store.Details{ID: id}).URL.String(), store.Health{State: state})
	}
	w.get("/").ok().says("Waiting for the first titles", "2 of 3 stations tried", "Without titles: 1", "at the moment: 1")

	w.hear(first, "Mira Vale - Night Train", 0)
	w.get("/").ok().says("On air now1", "Stations3", "Tracks1", "Plays1", "Just started", "Night Train").omits("Waiting")
}

func TestADemoSaysSo(t *testing.T) {
	in := fullInstance()
	in.Demo = true
	newWorldOf(t, in).get("/").says("This is a demo")
}

func TestHomeShowsTheNewestSongsOnAir(t *testing.T) {
	w := newWorld(t)
	for i := range 20 {
		age := i * 7 % 20
		w.hear(w.add(store.Details{ID: fmt.Sprint("s", i), Country: "IT"}), fmt.Sprintf("Band - Song %02d", age), time.Duration(age+1)*5*time.Second)
	}
	w.read(w.add(store.Details{ID: "ads"}), store.Title{Raw: "Buy soap", Text: "Buy soap", Kind: store.KindAd}, time.Now())
	w.hear(w.add(store.Details{ID: "old", Country: "JP"}), "Band - Long Over", time.Hour)

	rows := w.get("/").ok().omits("Buy soap", "Long Over").first("ol").all(".row")
	if len(rows) != 10 {
		t.Fatalf("%d rows, want 10", len(rows))
	}
	for i, row := range rows {
		row.says(fmt.Sprintf("Song %02d", i))
	}
	w.get("/?country=jp").ok().says("No song is on air in Japan").omits("Song 00")
}

func TestSearchPutsStationsOnAirFirstGroupedBySong(t *testing.T) {
	w := newWorld(t)
	alpha := w.add(store.Details{ID: "alpha", Name: "Alpha FM", Country: "IT"})
	w.hear(alpha, "Mira Vale - Old Harbour", 5*time.Minute)
	w.hear(alpha, "Mira Vale - Old Harbour", 3*time.Minute)
	w.hear(alpha, "Mira Vale - Night Train", 2*time.Minute)
	for i := range 5 {
		w.hear(w.add(store.Details{ID: fmt.Sprint("s", i), Name: fmt.Sprint("Station ", i), Country: "JP"}), "MIRA VALE - NIGHT TRAIN", 0)
	}
	w.hear(w.add(store.Details{ID: "talk", Name: "Vale Talk", Country: "GB"}), "An hour with Mira Vale", 0)

	sections := w.get("/?q=mira+vale").ok().all("section")
	songs := sections[0].all("article")
	if len(songs) != 2 {
		t.Fatalf("%d songs on air, want 2: %s", len(songs), sections[0].text())
	}
	songs[0].says("Night Train", "6 stations", "Japan", "first heard just now", "2 more", "Alpha FM", "Italy", "started 2 minutes ago").
		linksTo(w.trackPath(alpha), "/stations/alpha", "http://alpha.example/live")
	songs[1].says("An hour with Mira Vale", "1 station", "Vale Talk")
	sections[1].says("Heard before", "Old Harbour", "last heard 3 minutes ago on Alpha FM", "1 play").omits("Night Train")

	w.get("/?q=night+train&country=it").ok().says("1 station", "Alpha FM").omits("Station 0")
	w.get("/?q=night+train&country=DE").ok().says("No station that we read in Germany has played it", "Search all countries")
	w.get("/?q=old+harbour&country=IT").ok().says("No station in Italy is playing that", "Heard before · Italy", "Old Harbour")
	w.get("/?q=alpha+fm").ok().first("#results").says("Stations", "Alpha FM", "Night Train").omits("On air now")
	w.get("/?q=zzyzx").ok().says("Nothing found for “zzyzx”")
}

func TestASearchPastItsLimitsIsExplained(t *testing.T) {
	w := newWorld(t)
	for _, path := range []string{"/", "/stations"} {
		w.get(path + "?q=" + strings.Repeat("夜", 120)).ok()
		w.get(path + "?q=%ff%00%22*(").ok()
		w.get(path + "?q=" + strings.Repeat("夜", 121)).is(http.StatusBadRequest).says("up to 120 characters")
		w.get(path + "?country=Italy").is(http.StatusBadRequest).says("two letters")
	}
}
