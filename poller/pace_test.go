package poller

import "testing"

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
