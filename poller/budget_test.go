package poller_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
)

// directory syncs n stations of three costs, each less popular than the one before.
func (r *rig) directory(n int) (hosts []host, list []store.Details) {
	for i := range n {
		h := r.host(radiosim.Kind(i%3), fmt.Sprintf("radio%d.example", i))
		h.SetRetention(false)
		// Most titles stand for a day, which keeps a month quick to simulate. Some change by day and stand by night.
		mount := radiosim.Mount{TitleAt: rotation("/a", day), Hidden: i%6 != 0}
		if i%8 == 1 {
			mount.TitleAt = func(t time.Time) string { return rotation("/a", []time.Duration{day, 4 * time.Minute}[t.Hour()/12])(t) }
		}
		h.SetMount("/a", mount)
		hosts, list = append(hosts, h), append(list, store.Details{ID: fmt.Sprint("id", i), Name: h.name, URL: r.parse(h.url("/a")), Votes: 10 * (n - i)})
	}
	r.sync(list)
	return hosts, list
}

func (r *rig) sync(list []store.Details) {
	_, err := r.store.Sync(list, func(int) bool { return true }, true)
	r.check(err)
}

// polled marks the stations that are being read.
func (r *rig) polled(list []store.Details) (marks []bool) {
	for _, d := range list {
		st, shown := r.store.Station(d.ID)
		marks = append(marks, shown && r.health(st).State != store.StateWaiting)
	}
	return marks
}

// trafficSeen sums what the servers sent and were sent, by month, with the same allowance for packets as the bot's.
func (r *rig) trafficSeen() func(time.Month) int {
	var mu sync.Mutex
	months := map[time.Month]int{}
	r.net.SetRetention(false)
	r.net.OnRequest(func(req radiosim.Request) {
		const requestBytes, inFlight = 150, 2000
		mu.Lock()
		defer mu.Unlock()
		months[req.Time.UTC().Month()] += wire.Traffic(req.BytesRead+requestBytes) + min(req.Bytes-req.BytesRead, inFlight)
	})
	return func(month time.Month) int {
		mu.Lock()
		defer mu.Unlock()
		return months[month]
	}
}

func TestAMonthStaysWithinTheBudgetAndUsesIt(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		const budget = 4_000_000_000
		r.budget = budget
		r.restart()
		seen := r.trafficSeen()
		hosts, list := r.directory(60)
		own := r.add(hosts[59].url("/a?own"))
		_, err := r.store.Follow(list[58].ID, true, 50)
		r.check(err)

		changes, before, projected := make([]int, len(list)), r.polled(list), int64(0)
		for hour := 1; hour <= 32*24; hour++ {
			switch r.wait(time.Hour); {
			case hour == 10*24:
				projected = r.poller.Traffic().Projected
			case hour%170 == 0:
				r.crash()
			case hour%50 == 0:
				r.restart()
			case hour%24 == 1:
				for i := range list {
					list[i].Clicks = (i*7 + hour) % 5 // the daily churn
				}
				r.sync(list)
			}
			now := r.polled(list)
			for i := range now {
				if now[i] != before[i] {
					changes[i]++
				}
			}
			before = now
		}
		used := seen(time.January)
		t.Logf("used %.1f%% of the budget, projected %.1f%% on day 10; changes %v", 100*float64(used)/budget, 100*float64(projected)/budget, changes)
		r.expectCount("January's traffic", used, budget*85/100, budget)
		r.expectCount("the projection on day 10", int(projected), used*95/100, used*105/100)
		r.expectCount("the most times that a station came or went", slices.Max(changes), 1, 2)
		r.expectCount("the account of February", int(r.poller.Traffic().Bytes), seen(time.February)*98/100, seen(time.February)*102/100)
		r.expectMethod(own, "icy")
		if !before[58] || slices.Contains(before[:10], false) || slices.Contains(before[40:58], true) {
			t.Errorf("these are read: %v", before)
		}
		r.expectCount("requests to a station that was never taken", hosts[50].Count(), 0, 0)
		r.expectCount("stations in reserve", len(r.store.WaitingStations()), 20, 50)
	})
}

func TestALoweredBudgetHoldsAtOnceAndRobotsIsStillRead(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		hosts, list := r.directory(3)
		r.wait(day)
		spent := r.poller.Traffic().Bytes
		r.stop()
		r.budget = spent
		hosts[1].SetRetention(true)
		r.start()
		r.wait(day)
		r.expect("requests over the budget", targets(hosts[1].Requests()), robotsPath+" "+robotsPath)
		r.expect("polled", fmt.Sprint(r.polled(list)), "[false false false]")

		st, _ := r.store.Station(list[1].ID)
		hosts[1].SetRobots(keepOut)
		r.wait(12 * time.Hour)
		r.expectOut(store.CauseRobots, st)

		r.stop()
		r.budget = 0
		r.start()
		r.wait(2 * time.Minute)
		r.expect("polled with no budget", fmt.Sprint(r.polled(list)), "[true false true]")
	})
}

func TestAStationThatLeavesTheDirectoryKeepsItsHistory(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		hosts, list := r.directory(2)
		r.wait(time.Hour)
		r.sync(list[:1])
		r.wait(time.Second)
		hosts[1].SetRetention(true)
		r.wait(12 * time.Hour)
		st, shown := r.store.Station(list[1].ID)
		if !shown || len(r.titles(st)) != 1 || r.health(st).State != store.StateUnlisted {
			t.Fatalf("shown %v: %+v", shown, st)
		}
		r.expect("requests", targets(hosts[1].Requests()), robotsPath)
		r.sync(list)
		r.wait(2 * time.Minute)
		r.expectMethod(st, "icy")
	})
}

func TestAStationTakenAgainIsReadSoon(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		h := r.host(radiosim.Icecast, "radio.example")
		h.SetMount("/a", live("/a"))
		list := []store.Details{{ID: "a", Name: "A", URL: r.parse(h.url("/a"))}}
		r.sync(list)
		r.wait(10 * time.Minute)
		st, _ := r.store.Station("a")
		r.expectMethod(st, "icecast")
		r.stop()
		r.budget = 1000
		r.start()
		r.wait(10 * time.Minute)
		r.stop()
		r.budget = 0
		r.start()
		start := time.Now()
		r.wait(13 * time.Hour)
		at := since(times(h.Where(func(q radiosim.Request) bool { return q.Target != robotsPath })), start)
		if wait := at[0].Sub(start); wait > 5*time.Minute {
			t.Errorf("first read %v after it was taken again", wait)
		}
	})
}
