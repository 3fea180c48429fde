package poller

import (
	"sync/atomic"
	"time"

	"github.com/tuneping/tuneping/store"
)

// LateAfter is how long after its turn a job may start and still be on time.
const LateAfter = 2 * time.Second

// pace counts how well the schedule is kept. Time spent waiting for a crowded address is not lateness.
type pace struct {
	started, late, readings atomic.Int64
	ticked                  atomic.Int64 // Unix seconds of the schedule's last pass
}

// Pace says whether this machine keeps up.
func (p *Poller) Pace() store.Pace {
	c := &p.schedule.pace
	return store.Pace{Started: c.started.Load(), Late: c.late.Load(), Readings: c.readings.Load(), Ticked: time.Unix(c.ticked.Load(), 0)}
}
