package connlog

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
)

type kept struct{ entries, totals, entryFiles, totalFiles int }

func checkKept(t *testing.T, l *Log, want kept) {
	t.Helper()
	got := kept{
		len(entries(t, l, Query{})), connections(t, l, Query{}),
		len(paths(l, entriesKind)) + len(paths(l, journalKind)), len(paths(l, totalsKind)),
	}
	if got != want {
		t.Errorf("at %v: got %+v, want %+v", time.Now().UTC(), got, want)
	}
}

// The fake clock starts at midnight UTC. The entry is made at 05:30.
func boundaries(t *testing.T, check func(want kept)) {
	midnight := time.Now().Truncate(24 * time.Hour)
	for _, step := range []struct {
		after time.Duration
		want  kept
	}{
		{policy.KeepConnections + 330*time.Minute, kept{1, 1, 1, 1}},
		{policy.KeepConnections + 330*time.Minute + time.Millisecond, kept{0, 1, 1, 1}},
		{policy.KeepConnections + 24*time.Hour - time.Second, kept{0, 1, 1, 1}},
		{policy.KeepConnections + 24*time.Hour, kept{0, 1, 0, 1}},
		{policy.KeepHourlyTotals + 5*time.Hour, kept{0, 1, 0, 1}},
		{policy.KeepHourlyTotals + 5*time.Hour + time.Millisecond, kept{0, 0, 0, 1}},
		{policy.KeepHourlyTotals + 24*time.Hour - time.Second, kept{0, 0, 0, 1}},
		{policy.KeepHourlyTotals + 24*time.Hour, kept{}},
	} {
		t.Helper()
		sleep(time.Until(midnight.Add(step.after)))
		check(step.want)
	}
}

func TestExpiryWithoutTraffic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		stop := run(t, l)
		sleep(330 * time.Minute)
		l.Add(entry("radio.example", "/live"))
		boundaries(t, func(want kept) { checkKept(t, l, want) })
		if logged := stop(); logged != "" {
			t.Error(logged)
		}
	})
}

func TestExpiryAtOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		sleep(330 * time.Minute)
		l.Add(entry("radio.example", "/live"))
		packAll(t, l)
		boundaries(t, func(want kept) { checkKept(t, open(t, l.dir), want) })
	})
}

func TestExpiredJournalLeavesItsTotals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		l.Add(entry("radio.example", "/live"))
		must(t, l.Close())
		sleep(policy.KeepConnections + 24*time.Hour)
		checkKept(t, open(t, l.dir), kept{0, 1, 0, 1})
	})
}

func TestEightDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		stop := run(t, l)
		for range 8 * day / 5 {
			for _, endpoint := range []string{"/a", "/b", "/c", "/d", "/e"} {
				e := entry("radio.example", endpoint)
				l.Add(e)
				l.Add(e)
			}
			time.Sleep(5 * time.Second)
		}
		sleep(0)
		if logged := stop(); logged != "" {
			t.Error(logged)
		}
		var n int64
		must(t, l.Entries(Query{}, func(Entry) bool { n++; return true }))
		if total := int64(connections(t, l, Query{})); n != 2*7*day || total != 2*8*day || len(paths(l, entriesKind)) != 7 {
			t.Errorf("%d entries, a total of %d, and files %v", n, total, paths(l, entriesKind))
		}
	})
}
