package poller

import (
	"context"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
)

// postponed puts a read of titles off while they could not be stored. robots.txt is still read, so opt-outs are heard.
func (p *Poller) postponed(j *job) bool {
	if p.store.Failure() == nil {
		return false
	}
	p.schedule.set(j, p.within(time.Now().Add(time.Second), policy.StreamInterval))
	return true
}

// watchWrites tells the admin when polling pauses for the disk, and when it goes on.
func (p *Poller) watchWrites(ctx context.Context) {
	const every = 5 * time.Second
	for paused := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}
		err := p.store.Failure()
		if err != nil && !paused {
			p.alerts.Alert("disk", "The data directory cannot be written ("+err.Error()+"). Polling pauses until it can. Nothing is deleted: make room.")
		} else if err == nil && paused {
			p.alerts.Alert("disk", "The data directory can be written again, and polling goes on.")
		}
		paused = err != nil
	}
}
