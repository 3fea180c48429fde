package poller

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tuneping/tuneping/store"
)

// LateAfter is how long after its turn a job may start and still be on time.
const LateAfter = 2 * time.Second

// pace counts how well the schedule is kept. Time spent waiting for a crowded address is not lateness.
type pace struct {
	started, late, readings atomic.Int64
	ticked                  atomic.Int64 // Unix seconds of the schedule's last pass that was not stuck
}

// Pace says whether this machine keeps up.
func (p *Poller) Pace() store.Pace {
	p.mu.Lock() // so that a hang under this lock shows as a pace that is not told
	defer p.mu.Unlock()
	c := &p.schedule.pace
	return store.Pace{Started: c.started.Load(), Late: c.late.Load(), Readings: c.readings.Load(), Ticked: time.Unix(c.ticked.Load(), 0)}
}

// judgePace tells the admin, once a day, when a tenth of the jobs have been late for several pulses in a row.
// A start, when every station is due at once, passes sooner.
func (p *Poller) judgePace() {
	const pulses = 3
	now, before := p.Pace(), p.lastPace
	if p.lastPace, p.behind = now, p.behind+1; 10*(now.Late-before.Late) <= now.Started-before.Started {
		p.behind = 0
	}
	if p.behind%int(24*time.Hour/pulseEvery) == pulses {
		p.alerts.Alert("overload", fmt.Sprintf("%d%% of reads start late, because this machine lacks processor time or open files (it may use %d for "+
			"stations). Stations are read less often. Give it more, or take fewer with --max-stations.",
			100*(now.Late-before.Late)/(now.Started-before.Started), p.schedule.maxWorkers))
	}
}
