package search

import (
	"errors"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

func (w *world) stations(q StationQuery) (ids []string, next string) {
	w.Helper()
	list, next, err := w.index.Stations(q)
	w.must(err)
	for _, st := range list {
		ids = append(ids, st.ID)
	}
	return ids, next
}

func TestStations(t *testing.T) {
	w := newWorld(t)
	list := w.add(
		store.Details{ID: "a", Name: "Jazz", Country: "DE", Votes: 1, Tags: []string{"jazz"}},
		store.Details{ID: "b", Name: "Radio Jazz Café", Country: "FR", Votes: 9, Tags: []string{"Hip-Hop", "jazz"}},
		store.Details{ID: "c", Name: "Jazzy 101.5", Country: "DE", Votes: 5, Tags: []string{"smooth jazz"}},
	)
	w.record(list[0], titleOf("A - B"), time.Now())
	w.record(list[1], titleOf("A - B"), time.Now().Add(-time.Hour))
	w.must(w.store.Flush())
	check := func(what string, q StationQuery, want ...string) {
		t.Helper()
		got, _ := w.stations(q)
		w.expect(what, got, want...)
	}
	check("by votes", StationQuery{}, "b", "c", "a", "radio")
	check("exact name first", StationQuery{Text: "jazz"}, "a", "b", "c")
	check("folded", StationQuery{Text: "cafe radio"}, "b")
	check("typo", StationQuery{Text: "raido jazz"}, "b")
	check("country", StationQuery{Country: "de"}, "c", "a")
	check("whole tag", StationQuery{Tag: "Jazz"}, "b", "a")
	check("folded tag", StationQuery{Tag: "hip hop"}, "b")
	check("playing", StationQuery{HasNowPlaying: new(true)}, "a")
	check("silent", StationQuery{HasNowPlaying: new(false)}, "b", "c", "radio")
	w.optOut(list[0])
	w.add(store.Details{ID: "c", Name: "Rock"})
	check("opted out and renamed", StationQuery{Text: "jazz"}, "b")
}

func TestStationCursorOutlastsChanges(t *testing.T) {
	w := newWorld(t)
	list := w.add(store.Details{ID: "a", Votes: 4}, store.Details{ID: "b", Votes: 3}, store.Details{ID: "c", Votes: 3}, store.Details{ID: "d", Votes: 1})
	page, next := w.stations(StationQuery{Limit: 2})
	w.expect("first page", page, "a", "b")
	w.optOut(list[1])
	w.add(store.Details{ID: "new", Votes: 50}, store.Details{ID: "d", Votes: 99}, store.Details{ID: "a", Votes: 0})
	page, next = w.stations(StationQuery{Limit: 3, Cursor: next})
	if w.expect("second page", page, "c", "d", "radio"); next != "" {
		t.Errorf("the last page has the cursor %q", next)
	}
	for _, cursor := range []string{"x", "1-2", "1-2-3-4", "100-1-1", "01-1-1"} {
		if _, _, err := w.index.Stations(StationQuery{Cursor: cursor}); !errors.Is(err, store.ErrBadCursor) {
			t.Errorf("cursor %q: %v", cursor, err)
		}
	}
}
