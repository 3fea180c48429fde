package search

import (
	"fmt"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

func (w *world) onAir(q OnAirQuery) (titles []string) {
	w.Helper()
	plays, _, err := w.index.OnAir(q)
	w.must(err)
	for _, p := range plays {
		titles = append(titles, p.Text)
	}
	return titles
}

func TestOnAir(t *testing.T) {
	w, now := newWorld(t), time.Now()
	air := func(country string, title store.Title, age time.Duration) *store.Station {
		st := w.add(store.Details{ID: fmt.Sprint(len(w.store.Stations())), Country: country})[0]
		w.record(st, title, now.Add(-age))
		w.must(w.store.Flush())
		return st
	}
	edit := titleOf("B - Blue Moon")
	edit.Text += " (Radio Edit)"
	w.play("B - Blue Moon", 2)
	first := air("DE", titleOf("A - Blue Sky"), 0)
	second := air("FR", edit, 100*time.Second)
	air("DE", titleOf("Blue hour with Ann"), 0)
	air("DE", titleOf("C - Blue Yesterday"), 10*time.Minute)
	air("DE", store.Title{Raw: "Blue soap", Text: "Blue soap", Kind: store.KindAd}, 0)
	air("DE", store.Title{Raw: "Blue FM", Text: "Blue FM", Kind: store.KindStation}, 0)

	w.expect("not stale", w.onAir(OnAirQuery{Text: "blue"}), edit.Text, "A - Blue Sky", "Blue hour with Ann")
	w.expect("everything", w.onAir(OnAirQuery{}), edit.Text, "A - Blue Sky", "Blue hour with Ann")
	w.expect("as published", w.onAir(OnAirQuery{Text: edit.Text}), edit.Text)
	w.expect("country", w.onAir(OnAirQuery{Text: "blue", Country: "fr"}), edit.Text)
	w.expect("fresh", w.onAir(OnAirQuery{Text: "blue", MaxAge: time.Minute}), "A - Blue Sky", "Blue hour with Ann")
	w.expect("old", w.onAir(OnAirQuery{Text: "yesterday", MaxAge: 15 * time.Minute}), "C - Blue Yesterday")
	for limit, want := range map[int]bool{2: true, 3: false} {
		if plays, truncated, _ := w.index.OnAir(OnAirQuery{Text: "blue", Limit: limit}); len(plays) != limit || truncated != want {
			t.Errorf("limit %d: %d plays, truncated %v", limit, len(plays), truncated)
		}
	}

	w.record(first, titleOf("A - Red Sky"), now.Add(2*time.Second))
	w.must(w.store.Flush())
	w.optOut(second)
	w.expect("changed and opted out", w.onAir(OnAirQuery{Text: "blue"}), "Blue hour with Ann")
	w.expect("new title", w.onAir(OnAirQuery{Text: "sky"}), "A - Red Sky")
}

func TestStationsThatListOneStreamAreFoundOnce(t *testing.T) {
	w := newWorld(t)
	url := streamurl.URL{Scheme: "http", Host: "one.example", Port: 80, Target: "/"}
	puts, err := w.store.PutStations([]store.Details{{ID: "a", URL: url, Country: "FR"}, {ID: "b", URL: url, Country: "DE", Votes: 9}})
	w.must(err)
	for _, put := range puts {
		w.record(put.Station, titleOf("A - Blue Sky"), time.Now())
	}
	w.must(w.store.Flush())
	for country, want := range map[string]string{"": "b", "FR": "a"} {
		if plays, _, err := w.index.OnAir(OnAirQuery{Text: "blue", Country: country}); err != nil || len(plays) != 1 || plays[0].Station.ID != want {
			t.Errorf("in %q: %+v, %v", country, plays, err)
		}
	}
}
