package store

import (
	"bytes"
	"errors"
	"net/netip"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func TestWhatAnExclusionCovers(t *testing.T) {
	for _, c := range []struct {
		scope       Scope
		target, url string
		want        bool
	}{
		{ScopeDomain, "radio.example", "http://radio.example:8000/a", true},
		{ScopeDomain, "radio.example", "https://a.b.radio.example/", true},
		{ScopeDomain, "radio.example", "http://myradio.example/", false},
		{ScopeHost, "radio.example", "https://radio.example:8443/", true},
		{ScopeHost, "radio.example", "http://a.radio.example/", false},
		{ScopeAddress, "192.0.2.7", "http://192.0.2.7:8000/", true},
		{ScopeAddress, "192.0.2.7", "http://192.0.2.70/", false},
		{ScopeStream, "radio.example/live", "https://radio.example/live?ref=x", true},
		{ScopeStream, "radio.example/live", "https://radio.example/live2", false},
		{ScopeStream, "[2001:db8::1]:8000/live", "http://[2001:db8::1]:8000/live", true},
	} {
		f := newFixture(t)
		st := f.add("a", c.url)
		removed := len(f.exclude(c.scope, c.target)) == 1
		f.crash()
		for what, got := range map[string]bool{
			"removed": removed, "hidden": !f.Shown(st.Num), "not asked": f.Excluded(Hop{URL: st.URL}) != nil,
			"not added again": f.put(Details{ID: "new", URL: st.URL}).Outcome == OptedOut,
		} {
			expect(t, c.url+" "+what+" by "+c.target, got, c.want)
		}
	}
}

func TestAStationThatLeadsToAnExcludedPlaceIsOut(t *testing.T) {
	f := newFixture(t)
	before, after := f.add("before", "http://go.example/1"), f.add("after", "http://go.example/2")
	edge := Hop{f.url("http://edge.example/live?token=secret"), netip.MustParseAddr("192.0.2.7")}
	f.check(f.Led([]StationNum{before.Num}, []Hop{{URL: before.URL}, edge}, true))
	// A read that fails on the way must not make us forget where the station leads.
	f.check(f.Led([]StationNum{before.Num}, []Hop{{URL: before.URL}}, false))
	expect(t, "stations removed", len(f.exclude(ScopeAddress, "192.0.2.7")), 1)
	f.check(f.Led([]StationNum{after.Num}, []Hop{{URL: after.URL}, edge}, false))
	f.crash()
	expect(t, "stations shown", len(f.Stations()), 0)
	expect(t, "a token is stored", f.stores("secret"), false)

	back, err := f.RemoveExclusions("address:192.0.2.7")
	f.check(err)
	expect(t, "stations back", len(back), 2)
}

// stores reports whether any record of the database holds text.
func (f *fixture) stores(text string) (found bool) {
	f.check(f.db.View(func(tx *bolt.Tx) error {
		return tx.ForEach(func(_ []byte, b *bolt.Bucket) error {
			return b.ForEach(func(_, v []byte) error {
				found = found || bytes.Contains(v, []byte(text))
				return nil
			})
		})
	}))
	return found
}

func TestAnImportDoesNotUndoAnOptOut(t *testing.T) {
	f := newFixture(t)
	f.add("a", "http://old.example/")
	f.exclude(ScopeHost, "old.example")
	expect(t, "a new URL", f.put(Details{ID: "a", URL: f.url("http://new.example/")}).Outcome, OptedOut)
	expect(t, "a URL resolved there", f.put(Details{ID: "b", URL: f.url("http://go.example/"), ResolvedURL: f.url("http://old.example/")}).Outcome, OptedOut)
	if _, err := f.Correct("a", Details{URL: f.url("http://new.example/")}, FieldURL, 0); !errors.Is(err, ErrNoStation) {
		t.Errorf("Correct: %v", err)
	}
	expect(t, "stations shown", len(f.Stations()), 0)
}

func TestAnExclusionKeepsItsFirstCause(t *testing.T) {
	f := newFixture(t)
	first := Exclusion{Scope: ScopeHost, Target: "a.example", Cause: CauseRefusal, At: t0(), Evidence: "403"}
	_, err := f.Exclude(first)
	f.check(err)
	f.exclude(ScopeHost, "a.example")
	f.crash()
	got := f.Exclusions()
	if len(got) != 1 || got[0].Cause != first.Cause || !got[0].At.Equal(t0()) || got[0].Evidence != "403" {
		t.Errorf("Exclusions() = %+v", got[0])
	}
}

func TestHistoryIsHiddenUntilPurged(t *testing.T) {
	f := newFixture(t)
	a, b := f.add("a", "http://a.example/"), f.add("b", "http://b.example/")
	f.hear(a, 10, "X - Shared")
	f.hear(b, 20, "X - Shared")
	f.hear(a, 100, "X - Sealed Alone")
	f.check(f.Seal(t0().Add(time.Hour)))
	f.hear(a, 3700, "X - Logged Alone")
	whole := f.history(a)
	hidden := func() {
		t.Helper()
		_, station := f.Station("a")
		_, track := f.track("X - Sealed Alone")
		shared, _ := f.track("X - Shared")
		plays, _ := f.TrackPlays(shared.Num, Window{Limit: 9})
		onAir, _ := f.NowPlaying(a.Num)
		if station || track || shared.Plays != 1 || len(plays.Plays) != 1 || len(onAir) > 0 || f.history(a) != "" {
			t.Errorf("station %v, its track %v, shared plays %d and %d, on air %v", station, track, shared.Plays, len(plays.Plays), onAir)
		}
		expect(t, "totals", f.Totals(t0()), Totals{Stations: 1, OnAir: 1, Tracks: 1, Plays: 1})
	}
	lift := func() {
		_, err := f.RemoveExclusions("station:a")
		f.check(err)
	}

	f.exclude(ScopeStation, "a")
	f.hear(a, 3800, "X - Read Too Late")
	hidden()
	f.crash()
	hidden()
	lift()
	expect(t, "history after optout remove", f.history(a), whole)

	f.exclude(ScopeStation, "a")
	plays, err := f.Purge([]*Station{a, b})
	f.check(err)
	expect(t, "plays purged", plays, 3)
	f.crash()
	hidden()
	lift()
	expect(t, "history after a purge", f.history(a), "")
	expect(t, "its titles are stored", f.stores("Alone"), false)
	expect(t, "the other's history", f.history(b), "b X - Shared 20-20")

	f.hear(b, 4000, "X - Logged Alone")
	f.restart()
	track, _ := f.track("X - Logged Alone")
	expect(t, "plays of a track heard again", track.Plays, 1)
}
