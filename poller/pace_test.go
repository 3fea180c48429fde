package poller

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

type alertCount int

func (c *alertCount) Alert(string, string) { *c++ }

func TestLastingLatenessIsToldOnce(t *testing.T) {
	var alerts alertCount
	p := &Poller{schedule: newSchedule(1), alerts: &alerts}
	for _, step := range []struct {
		name         string
		pulses, late int64
		want         alertCount
	}{{"a busy start", 2, 90, 0}, {"a few late", 10, 5, 0}, {"overloaded", 3, 30, 1}, {"and still", 100, 30, 1}} {
		for range step.pulses {
			p.schedule.pace.started.Add(100)
			p.schedule.pace.late.Add(step.late)
			p.judgePace()
		}
		if alerts != step.want {
			t.Errorf("%s: %d alerts", step.name, alerts)
		}
	}
}

func TestJobsGiveWayToVisitorsButAreNotLate(t *testing.T) {
	for _, busyFor := range []time.Duration{0, 300 * time.Millisecond, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			s, start := newSchedule(1), time.Now()
			s.busy = func() bool { return time.Since(start) < busyFor }
			ctx, stop := context.WithCancel(t.Context())
			s.set(&job{run: func(context.Context, func()) { stop() }}, start)
			s.run(ctx)
			if waited := time.Since(start); waited != min(busyFor, giveWay) || s.pace.late.Load() > 0 {
				t.Errorf("busy for %v: the job waited %v", busyFor, waited)
			}
		})
	}
}

func TestAScheduleWhoseWorkersAllHangDoesNotTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSchedule(1), time.Now()
		ctx, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		for range 2 {
			s.set(&job{run: func(ctx context.Context, _ func()) { <-ctx.Done() }}, start)
		}
		if s.run(ctx); s.pace.ticked.Load() != start.Unix() {
			t.Errorf("it ticked %d s into the hang", s.pace.ticked.Load()-start.Unix())
		}
	})
}
