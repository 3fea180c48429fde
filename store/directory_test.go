package store

import "testing"

func TestStationsThatListOneStreamCountOnce(t *testing.T) {
	f := newFixture(t)
	first, second, other := f.add("a", "http://a.example/"), f.add("b", "HTTP://A.example:80"), f.add("c", "http://c.example/")
	for _, st := range []*Station{first, second, other} {
		f.hear(st, 10, "Band - Song")
	}
	check := func(when string, want ...*Station) {
		t.Helper()
		track, _ := f.track("Band - Song")
		page, err := f.TrackPlays(track.Num, Window{Limit: 10})
		f.check(err)
		if track.Plays != len(want) || len(page.Plays) != len(want) || page.Plays[len(want)-1].Station.Num != want[0].Num {
			t.Errorf("%s: %d plays, and %+v", when, track.Plays, page.Plays)
		}
	}
	check("at first", first, other)
	expect(t, "the duplicate's own history", f.history(second) != "", true)
	f.crash()
	check("after a crash", first, other)
	f.check(f.Seal(t0().AddDate(0, 0, 2)))
	f.restart()
	check("once sealed", first, other)
	_, err := f.RemoveStation("a")
	f.check(err)
	check("once the first is removed", second, other)
}

func TestAWaitingStationIsShownNowhereUntilTakenOrFollowed(t *testing.T) {
	f := newFixture(t)
	list := []Details{{ID: "a", URL: f.url("http://a.example/")}, {ID: "b", URL: f.url("http://b.example/")}, {ID: "c", URL: f.url("http://c.example/")}}
	_, err := f.Sync(list, func(int) bool { return true }, true)
	f.check(err)
	f.restart()
	expect(t, "shown", len(f.Stations())+len(f.OptedOutStations()), 0)
	waiting := f.WaitingStations()
	f.exclude(ScopeHost, "c.example")
	_, err = f.Follow("b", true, 1)
	f.check(err)
	expect(t, "waiting", len(f.WaitingStations()), 1)
	f.check(f.Take(waiting))
	expect(t, "shown once taken", len(f.Stations()), 2)
}
