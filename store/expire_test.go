package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestExpiryDeletesWholeDaysAndCountsWhatIsKept(t *testing.T) {
	f, a, b := threeDays(t)
	quiet := f.add("quiet", "http://quiet.example/")
	f.hear(quiet, 5, "Same - For Ever")
	f.hear(quiet, 2*day, "Same - For Ever")
	f.exclude(ScopeHost, "b.example")
	days, err := f.Expire(t0().Add(47 * time.Hour))
	f.check(err)
	expect(t, "days", days, 1)
	for range 2 {
		expect(t, "files", f.files(), "2026-03-02.db 2026-03-03.db")
		expect(t, "plays", f.Totals(t0()).Plays, 4)
		expect(t, "history", strings.Count(f.history(a), "a "), 4)
		every, _ := f.track("Every - Day")
		expect(t, "plays of a track", every.Plays, 2)
		gone, _ := f.SongTrack("day", "0")
		expect(t, "a track of that day alone", gone, 0)
		expect(t, "problems", f.problems(), "")
		f.crash()
	}
	f.hear(quiet, 2*day+60, "Same - For Ever")
	expect(t, "a title still on air", f.history(quiet), "quiet Same - For Ever 172860-172860")
	_, err = f.RemoveExclusions("host:b.example")
	f.check(err)
	expect(t, "history that was hidden", strings.Count(f.history(b), "b "), 2)
	expect(t, "plays", f.Totals(t0()).Plays, 7)
	expect(t, "problems", f.problems(), "")
}

func TestAKeptChartDropsExpiredDays(t *testing.T) {
	f := newFixture(t)
	a, now := f.add("a", "http://a.example/"), time.Now()
	for i, text := range []string{"Old - Song", "Any - Day", "New - Song", "Any - Day"} {
		f.hear(a, int(now.Unix()-t0().Unix())-(5-i/2*4)*day+i, text)
	}
	chart := func() (names string) {
		entries, _, err := f.Chart(t.Context(), ChartQuery{Days: 30, Limit: 10})
		f.check(err)
		for _, e := range entries {
			names += fmt.Sprint(e.Track.Artist, e.Plays, " ")
		}
		return names
	}
	expect(t, "before", chart(), "Any2 Old1 New1 ")
	_, err := f.Expire(now.AddDate(0, 0, -3))
	f.check(err)
	expect(t, "after", chart(), "Any1 New1 ")
}

func TestAFileThatWasSetAsideExpiresWithItsDay(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"2026-03-01.db", "2026-03-01T23.db", "2026-03-02T00.db", "x"} {
		f.check(os.WriteFile(filepath.Join(f.dir, historyDir, name+damagedSuffix), nil, 0o600))
	}
	_, err := f.Expire(t0().Add(47 * time.Hour))
	f.check(err)
	expect(t, "files", f.files(), "2026-03-02T00.db.damaged x.damaged")
}
