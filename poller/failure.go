package poller

import (
	"context"
	"errors"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
)

// blockedRetry is how often a host that our own settings rule out is looked at again, in case it has moved.
const blockedRetry = time.Hour

func crowdedOut(out *gate.Outcome) bool { return errors.Is(out.Err, gate.ErrCrowded) }

// interrupted reports whether the visit ended for a reason that says nothing about the server.
func interrupted(out *gate.Outcome) bool {
	return crowdedOut(out) || errors.Is(out.Err, context.Canceled) || errors.Is(out.Err, gate.ErrExcluded)
}

// streamMissed decides when to try again after a visit that gave no reading.
func (p *Poller) streamMissed(s *stream, out *gate.Outcome) {
	now := time.Now()
	health := store.Health{State: store.StateFailing, Reason: gate.Explain(out.Err)}
	var wait *gate.WaitError
	var blocked *wire.NotAllowedError
	switch {
	case out.Sent.IsZero() && (crowdedOut(out) || errors.Is(out.Err, context.Canceled)):
		return // nothing was asked, so it is still due
	case interrupted(out) || errors.Is(out.Err, gate.ErrDisallowed):
		s.Due = p.after(now, s.interval(now))
		return
	case errors.As(out.Err, &blocked) && out.Sent.IsZero():
		s.Due, s.Health = p.after(now, blockedRetry), store.Health{State: store.StatePaused, Reason: health.Reason}
		s.Failures = 0
		return
	case errors.As(out.Err, &wait) && !wait.Failing:
		health.State, s.Due = store.StatePaused, p.afterWait(wait)
		if !out.Sent.IsZero() {
			s.Due = later(s.Due, p.after(now, s.interval(now)))
		}
		if s.Failures > 0 {
			s.FailingFrom += s.Due.Sub(now) // a wait that was asked for is no failure
		}
	case wait != nil && out.Sent.IsZero():
		// The gate is backing off for everyone there. Adding the stream's own back-off would only delay recovery.
		p.countFailure(s)
		s.Due = p.afterWait(wait)
	default:
		p.countFailure(s)
		backoff := policy.Backoff(s.Failures)
		if s.Due = p.after(now, backoff); s.Trusted && backoff >= policy.StreamCheck {
			s.Due = now.Add(policy.Before(policy.StreamCheck, p.chance()))
		}
		if wait != nil {
			s.Due = later(s.Due, p.afterWait(wait))
		}
	}
	if !s.Trusted {
		health.Failures, health.NextTry = s.Failures, s.Due.UTC().Truncate(time.Second)
		s.Health = health
	}
	// The endpoint that an operator asked for does not depend on a stream that may always be full.
	if s.Preferred != 0 && !s.Trusted && !out.Sent.IsZero() {
		s.heard = hearing{}
		p.consultPage(s)
	}
}

func (p *Poller) countFailure(s *stream) {
	if s.Failures++; s.Failures == 1 {
		s.FailingSince, s.FailingFrom = time.Now(), p.network.uptime()
	}
}

// untilRetired counts only the time when we were running and online. A stream whose titles come from a page is alive.
func (p *Poller) untilRetired(s *stream) (left time.Duration, failing bool) {
	return policy.RetireAfter - (p.network.uptime() - s.FailingFrom), s.Failures > 0 && !s.Trusted
}

func (p *Poller) retire(s *stream) bool {
	if left, failing := p.untilRetired(s); !failing || left > 0 {
		return false
	}
	s.Retired, s.Health.State, s.Health.NextTry = true, store.StateRetired, time.Time{}
	p.leavePage(s)
	p.saveStream(s, false)
	return true
}
