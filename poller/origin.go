package poller

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store/streamurl"
)

// origin keeps the robots.txt of an origin fresh for as long as a stream there is shown and not retired,
// however rarely that stream is read.
type origin struct {
	visitor
	url     streamurl.URL
	streams []*stream
	// recheck is its own job, so that an operator need not wait for the regular one to get its turn.
	recheck *visitor
}

// register lists the stream under the origins where its URL starts and ends.
func (p *Poller) register(s *stream) {
	var now [2]*origin
	for i, u := range []streamurl.URL{s.url(), s.Final} {
		if u.IsZero() {
			continue
		}
		o := p.origins[u.Origin()]
		if o == nil {
			o = p.newOrigin(u.At("/"))
		}
		if o != now[0] {
			now[i] = o
		}
	}
	p.setOrigins(s, now)
}

func (p *Poller) setOrigins(s *stream, now [2]*origin) {
	for _, o := range now {
		if o != nil && !slices.Contains(s.origins[:], o) {
			o.streams = append(o.streams, s)
		}
	}
	for _, o := range s.origins {
		if o == nil || slices.Contains(now[:], o) {
			continue
		}
		if o.streams = without(o.streams, s); len(o.streams) == 0 {
			p.schedule.set(&o.job, time.Time{})
			delete(p.origins, o.url.Origin())
		}
	}
	s.origins = now
}

// without makes a new list, so that a loop over the old one may remove from it.
func without(streams []*stream, s *stream) []*stream {
	return slices.DeleteFunc(slices.Clone(streams), func(other *stream) bool { return other == s })
}

func (p *Poller) newOrigin(u streamurl.URL) *origin {
	o := &origin{url: u}
	o.lane, o.run = u.Host, func(ctx context.Context, yield func()) { p.readRobots(ctx, o, false, yield) }
	p.origins[u.Origin()] = o
	due := p.gate.RobotsDue(u.Origin())
	if due.IsZero() {
		due = p.within(time.Now().Add(policy.IdleInterval), time.Hour) // for a stream that waits; any other fetches it first
	}
	p.schedule.set(&o.job, p.resumeAt(due, policy.StreamInterval, policy.IdleInterval))
	return o
}

func (p *Poller) readRobots(ctx context.Context, o *origin, urgent bool, yield func()) {
	v := &o.visitor
	if urgent {
		v = o.recheck
	}
	p.mu.Lock()
	visit := gate.Visit{URL: o.url, Patience: v.patience(), Yield: yield}
	for _, s := range o.streams {
		if urgent || !s.Retired {
			visit.Stations = append(visit.Stations, s.stations...)
		}
	}
	p.mu.Unlock()
	out := gate.Outcome{Err: gate.ErrExcluded}
	if visit.Stations != nil {
		out = p.gate.RefreshRobots(ctx, visit, urgent)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.charge(out.Traffic)
	p.returned(v, &out, false)
	now, due := time.Now(), p.gate.RobotsDue(o.url.Origin())
	var wait *gate.WaitError
	switch {
	case len(o.streams) == 0:
		return
	case urgent:
		if crowdedOut(&out) {
			p.schedule.hurry(&v.job)
		}
		return
	case crowdedOut(&out):
		due = now
	case errors.As(out.Err, &wait):
		due = wait.Until
	case !due.After(now):
		due = p.after(now, blockedRetry)
	}
	p.schedule.set(&o.job, due)
}

// RecheckRobots has the robots.txt of each origin on host read now, and returns how many those are.
// Only origins of stations that are shown are ever asked.
func (p *Poller) RecheckRobots(host string) (origins int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, o := range p.origins {
		if o.url.Host == host {
			if origins++; o.recheck == nil {
				o.recheck = &visitor{job{lane: host, run: func(ctx context.Context, yield func()) { p.readRobots(ctx, o, true, yield) }}, true}
			}
			p.schedule.hurry(&o.recheck.job)
		}
	}
	return origins
}

func (p *Poller) streamsOn(key string) (streams []gate.Stream) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if o := p.origins[key]; o != nil {
		for _, s := range o.streams {
			if s.url().Origin() == key {
				streams = append(streams, gate.Stream{URL: s.url(), Stations: s.stations})
			}
			if s.Final.Origin() == key && s.Final != s.url().At(s.url().Path()) {
				streams = append(streams, gate.Stream{URL: s.Final.At(s.Final.Target + s.query), Stations: s.stations})
			}
		}
	}
	return streams
}
