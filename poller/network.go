package poller

import (
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
)

const (
	// pulseEvery is how often the time online is saved, and how often one station is tried during an outage.
	pulseEvery = 2 * time.Minute
	// Our network is taken to be down when nothing has responded for outageAfter, and outageWitnesses
	// servers that were answering have fallen silent or the system says so. We ask no third party.
	outageAfter     = 30 * time.Second
	outageWitnesses = 3
)

// network tells our own outages from the stations' failures.
type network struct {
	online  time.Duration // all the time ever spent running with a network, up to counted
	counted time.Time

	lastLife  time.Time
	everAlive bool
	witnesses map[string]bool // since lastLife
	local     bool
	downSince time.Time
	tries     uint32
}

func (n *network) suspect() bool {
	return n.local || len(n.witnesses) >= outageWitnesses || !n.downSince.IsZero()
}

// uptime is a clock that stands while we are stopped or offline.
func (n *network) uptime() time.Duration {
	now := time.Now()
	// A step longer than the pulse is a suspended machine or a clock that was set, not time spent polling.
	if n.downSince.IsZero() {
		n.online += min(max(now.Sub(n.counted), 0), 2*pulseEvery)
	}
	n.counted = now
	return n.online
}

func (n *network) record(stopped bool) runRecord {
	return runRecord{Stopped: stopped, Online: n.uptime(), DownSince: n.downSince}
}

func (p *Poller) offline() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.network.suspect()
}

func (p *Poller) observe(out *gate.Outcome, wasAnswering bool) {
	n := &p.network
	switch {
	case out.Alive:
		if n.suspect() && (!n.downSince.IsZero() || time.Since(n.lastLife) >= outageAfter) {
			p.recover()
		}
		n.lastLife, n.everAlive, n.witnesses, n.local = time.Now(), true, nil, false
	case out.Silence != nil && (wasAnswering || !n.everAlive && n.online < pulseEvery):
		if n.witnesses == nil {
			n.witnesses = map[string]bool{}
		}
		n.witnesses[out.Silence.Who], n.local = true, n.local || out.Silence.Local
	}
}

func (p *Poller) pulse() {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := &p.network
	if p.store.Failure() != nil {
		n.counted = time.Now() // no station is being asked
	}
	if n.uptime(); n.downSince.IsZero() && n.suspect() && time.Since(n.lastLife) >= outageAfter {
		n.downSince = n.lastLife
		p.alerts.Alert("network", "No station has answered since "+n.downSince.UTC().Format(time.RFC3339)+
			", so this machine's network seems to be down. The time does not count against any station.")
	}
	if !n.downSince.IsZero() {
		p.tryOne()
	}
	p.meter()
	p.store.Traffic().Put(p.ledger.traffic())
	p.runRows.Put(runKey, n.record(false))
}

// outageStart reaches back to the reads that were under way when the last one got through.
func (n *network) outageStart() time.Time {
	return earlier(n.downSince, n.lastLife).Add(-policy.RequestTimeout)
}

func (s *stream) failingSince(t time.Time) bool {
	return s.Failures > 0 && !s.Retired && !s.FailingSince.Before(t)
}

// tryOne finds out whether the network is back. Everyone else keeps backing off, in case we are wrong.
func (p *Poller) tryOne() {
	var next *stream
	start := p.network.outageStart()
	for _, s := range p.streams {
		if s.failingSince(start) && (next == nil || s.tried < next.tried) {
			next = s
		}
	}
	if next != nil {
		p.network.tries++
		next.tried, next.Due = p.network.tries, time.Now()
		p.gate.Retry(next.url())
		p.planStream(next)
	}
}

// recover forgives every failure that began with the outage, and spreads the reads over one interval.
func (p *Poller) recover() {
	n, now := &p.network, time.Now()
	start := n.outageStart()
	if n.uptime(); !n.downSince.IsZero() {
		p.alerts.Alert("network", "Stations are answering again.")
	}
	n.downSince = time.Time{}
	p.gate.Forgive(start)
	for _, s := range p.streams {
		if s.failingSince(start) {
			s.Failures, s.Due = 0, p.within(now, policy.StreamInterval)
			if !s.Trusted {
				s.Health = store.Health{State: store.StatePaused, Reason: "our own network was down", NextTry: s.Due.UTC().Truncate(time.Second)}
			}
			p.planStream(s)
			p.saveStream(s, false)
		}
	}
	for _, pg := range p.pages {
		if pg.Failures > 0 && !pg.FailingSince.Before(start) {
			pg.Failures, pg.Free = 0, p.within(now, policy.StatusInterval)
			for _, s := range pg.members {
				s.PageDue = pg.Free
			}
			p.pageRows.Put(pg.name, pg.pageRecord)
			p.planPage(pg)
		}
	}
	p.runRows.Put(runKey, n.record(false))
}
