package store

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type waitRecord struct{ Until time.Time }

func (r *waitRecord) Times() []*time.Time { return []*time.Time{&r.Until} }

// restartWithClockSet restarts as if the system's clock had been set by so much in between.
func (f *fixture) restartWithClockSet(by time.Duration) {
	f.saveClock()
	last, err := f.clockRow().Get()
	f.check(err)
	f.clockRow().Put(clockRecord{Wall: last.Wall.Add(-by), Steady: last.Steady, Sure: last.Sure.Add(-by)})
	f.restart()
}

func TestAWaitIsNoLongerAfterTheClockWasSetBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		left := func() time.Duration {
			wait, _, err := NewTable[waitRecord](f.Store, "waits").Get("a")
			f.check(err)
			return time.Until(wait.Until)
		}
		NewTable[waitRecord](f.Store, "waits").Put("a", waitRecord{time.Now().Add(time.Hour)})
		f.restartWithClockSet(-1000 * time.Hour)
		expect(t, "after a start in the past", left(), time.Hour)
		time.Sleep(10 * time.Minute)
		f.restartWithClockSet(20 * time.Minute)
		expect(t, "after a stop of 20 minutes", left(), 30*time.Minute)
	})
}

func TestSureNowFollowsALeapSlowly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		time.Sleep(time.Hour)
		expect(t, "behind a steady clock", time.Since(f.SureNow()), 0)
		f.restartWithClockSet(90 * time.Hour)
		expect(t, "behind after a leap", time.Since(f.SureNow()), 90*time.Hour)
		time.Sleep(time.Hour)
		expect(t, "behind an hour later", time.Since(f.SureNow()), 81*time.Hour)
		time.Sleep(10 * time.Hour)
		expect(t, "behind in the end", time.Since(f.SureNow()), 0)
	})
}

func TestPlaysFromAClockThatWasAheadComeBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const year = 365 * day
		time.Sleep(time.Until(t0().Add(1000 * time.Second)))
		f := newFixture(t)
		a, b := f.add("a", "http://a.example/"), f.add("b", "http://b.example/")
		f.hear(a, 100, "Before - It")
		f.hear(a, 160, "Before - It")
		f.hear(b, 170, "Same - Throughout")
		f.hear(a, year+200, "Sealed - Ahead")
		f.hear(a, year+260, "Sealed - Ahead")
		f.hear(b, year+270, "Same - Throughout")
		f.check(f.Seal(t0().Add((year + hour) * time.Second)))
		f.hear(a, year+400, "Logged - Ahead")
		f.hear(a, 900, "After - It")

		moved, err := f.Redate()
		f.check(err)
		expect(t, "moved", moved, 3)
		for range 2 {
			expect(t, "a", f.history(a), "a After - It 1000-1000, a Logged - Ahead 999-999, a Sealed - Ahead 799-859, a Before - It 100-160")
			expect(t, "b", f.history(b), "b Same - Throughout 170-869")
			expect(t, "files", f.files(), "2026-03-01.db")
			expect(t, "plays", f.Totals(t0()).Plays, 5)
			expect(t, "problems", f.problems(), "")
			f.crash()
		}
		f.hear(a, 1100, "On - Time")
		expect(t, "the next play", strings.HasPrefix(f.history(a), "a On - Time 1100-1100,"), true)
	})
}

func TestAClockThatIsBehindMovesNoPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(t0()))
		f := newFixture(t)
		a := f.add("a", "http://a.example/")
		f.hear(a, 30*day, "Truly - Dated")
		f.restartWithClockSet(-30 * day * time.Second)
		f.hear(a, 0, "Heard - Later")
		_, err := f.Redate()
		f.check(err)
		expect(t, "history", f.history(a), fmt.Sprintf("a Heard - Later %d-%[1]d, a Truly - Dated %d-%[2]d", 30*day+1, 30*day))
	})
}
