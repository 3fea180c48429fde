package gate

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/optout/robots"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const robotsPath = "/robots.txt"

// RobotsDue is when the origin's robots.txt should be read next. It is zero before the first try.
func (g *Gate) RobotsDue(origin string) time.Time {
	record, _ := g.snapshot(g.origin(origin))
	return record.Refresh
}

// RefreshRobots reads the robots.txt of v.URL's origin if it is due, and opts out the streams that it covers.
// When urgent, an operator asked for it, so it waits for nothing but Retry-After and a paused address.
func (g *Gate) RefreshRobots(ctx context.Context, v Visit, urgent bool) Outcome {
	t := g.newTrip(v)
	t.urgent = urgent
	o := g.origin(v.URL.Origin())
	if urgent {
		t.out.Err = t.fetchRobots(ctx, o, v.URL, true)
	} else {
		t.out.Err = t.loadRobots(ctx, o, v.URL, func() bool { return time.Now().Before(o.Refresh) })
	}
	return t.out
}

// obeyRobots returns nil when the hop may be asked for.
func (t *trip) obeyRobots(ctx context.Context, o *origin, hop store.Hop) error {
	err := t.loadRobots(ctx, o, hop.URL, func() bool {
		allowed, _ := o.rules.Check(hop.URL.Target)
		return o.fresh() && (allowed || t.StatusPage || !o.Fetched.Before(t.Since))
	})
	if err != nil {
		return err
	}
	record, rules := t.gate.snapshot(o)
	allowed, rule := rules.Check(hop.URL.Target)
	t.traceRobots(hop.URL, &record, allowed, rule)
	switch {
	case allowed:
		return nil
	case t.StatusPage:
		return ErrDisallowed
	default:
		return t.optOut(store.CauseRobots, robotsEvidence(o, rule), hop.URL)
	}
}

func (o *origin) fresh() bool {
	age := time.Since(o.Fetched)
	return age >= 0 && age < policy.RobotsRefresh
}

func robotsEvidence(o *origin, rule string) string { return o.key + robotsPath + " says " + rule }

func robotsFailing(record originRecord) error {
	return &WaitError{Until: record.Refresh, Reason: "robots.txt cannot be read: " + record.Fault, Failing: true}
}

// loadRobots fetches the origin's file, once for all who need it, unless the copy at hand will do.
// willDo runs under the gate's lock.
func (t *trip) loadRobots(ctx context.Context, o *origin, u streamurl.URL, willDo func() bool) error {
	g := t.gate
	for {
		g.mu.Lock()
		record, fetching, slow := o.originRecord, o.fetching, o.rules.CrawlDelay() > 0
		ready := record.Failures == 0 && willDo()
		resting := record.Failures > 0 && time.Now().Before(record.Refresh)
		if !ready && !resting && fetching == nil {
			o.fetching = make(chan struct{})
		}
		g.mu.Unlock()

		switch {
		case ready:
			return nil
		case resting:
			return robotsFailing(record)
		case fetching == nil:
			err := t.fetchRobots(ctx, o, u, true)
			g.mu.Lock()
			close(o.fetching)
			o.fetching = nil
			g.mu.Unlock()
			return err
		case slow:
			t.yield()
		}
		select {
		case <-fetching:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// fetchRobots reads the file and stores what came of it.
func (t *trip) fetchRobots(ctx context.Context, o *origin, u streamurl.URL, mayNest bool) error {
	g := t.gate
	body, err := t.downloadRobots(ctx, u.At(robotsPath), mayNest)
	now := time.Now()
	var wait *WaitError
	var notAllowed *wire.NotAllowedError
	switch {
	case err == nil:
	case ctx.Err() != nil, errors.Is(err, ErrCrowded), errors.Is(err, ErrExcluded), errors.As(err, &wait), errors.As(err, &notAllowed):
		return err // no failure of the file's
	default:
		chance := g.Chance()
		g.editOrigin(o, func() {
			if o.Failures++; o.Failures == 1 {
				o.FailingSince = now
			}
			o.Fault, o.Refresh = Explain(err), now.Add(policy.Jitter(policy.Backoff(o.Failures), chance))
			err = robotsFailing(o.originRecord)
		})
		return err
	}

	rules := robots.Parse(body, policy.RobotsToken)
	if rules.BareDefault() {
		rules = robots.Rules{}
	}
	// The opt-outs come first: were the file stored and they lost, it would not be read again for hours.
	if err := g.refuseCovered(o, rules); err != nil {
		return err
	}
	refresh := now.Add(policy.Before(policy.RobotsRefresh, g.Chance()))
	g.editOrigin(o, func() {
		o.rules, o.Robots, o.Fetched, o.LastRobots, o.Refresh = rules, rules.Text(), now, now, refresh
		o.Failures, o.FailingSince, o.Fault = 0, time.Time{}, ""
	})
	return nil
}

func (g *Gate) refuseCovered(o *origin, rules robots.Rules) error {
	if rules.Text() == "" {
		return nil
	}
	var refusals []optout.Refusal
	for _, stream := range g.StreamsOn(o.key) {
		if allowed, rule := rules.Check(stream.URL.Target); !allowed {
			refusals = append(refusals, optout.Refusal{
				Cause: store.CauseRobots, Evidence: robotsEvidence(o, rule), URL: stream.URL, Stations: stream.Stations,
			})
		}
	}
	if refusals == nil {
		return nil
	}
	return g.OptOuts.Refuse(refusals...)
}

// downloadRobots returns no body where there is no such file.
func (t *trip) downloadRobots(ctx context.Context, first streamurl.URL, mayNest bool) (body []byte, err error) {
	u := first
	for range policy.MaxRedirects + 1 {
		hop, err := t.locate(ctx, u)
		o := t.gate.origin(u.Origin())
		if err == nil && u.Target != robotsPath && u.Origin() != first.Origin() {
			if allowed, err := t.mayFollow(ctx, o, u, mayNest); err != nil || !allowed {
				return nil, err
			}
		}
		var next string
		if err == nil {
			err = t.request(ctx, o, hop, true, func(resp *wire.Response, answer refusal.Answer) (err error) {
				if next = location(answer); next == "" {
					body, err = robotsBody(resp, answer)
				}
				return err
			})
		}
		var notAllowed *wire.NotAllowedError
		if u != first && (errors.As(err, &notAllowed) || errors.Is(err, ErrExcluded)) {
			return nil, errors.New("it is redirected to a host that we may not ask")
		}
		if err != nil || next == "" {
			return body, err
		}
		if u, err = u.Resolve(next); err != nil {
			return nil, nil //nolint:nilerr // a redirect to nowhere is a missing file
		}
	}
	return nil, nil
}

// mayFollow decides on a redirect from robots.txt to an ordinary page of another origin, whose own file comes
// first. That file is fetched without queueing, as two origins may each be waiting for the other's.
func (t *trip) mayFollow(ctx context.Context, o *origin, u streamurl.URL, mayNest bool) (bool, error) {
	g := t.gate
	g.mu.Lock()
	record, fresh := o.originRecord, o.fresh()
	g.mu.Unlock()
	switch {
	case record.Failures > 0 && time.Now().Before(record.Refresh):
		return false, errors.New(record.Fault)
	case fresh && record.Failures == 0:
	case !mayNest:
		return false, nil
	default:
		if err := t.fetchRobots(ctx, o, u, false); errors.Is(err, ErrCrowded) {
			return false, err
		} else if err != nil {
			return false, errors.New(Explain(err))
		}
	}
	_, rules := g.snapshot(o)
	allowed, _ := rules.Check(u.Target)
	return allowed, nil
}

func robotsBody(resp *wire.Response, answer refusal.Answer) ([]byte, error) {
	if answer.Status >= http.StatusMultipleChoices {
		if status := statusError(answer); status.Passing() {
			return nil, status
		}
		return nil, nil
	}
	if resp.IsAudio() {
		return nil, nil
	}
	return io.ReadAll(io.LimitReader(resp.Body, robots.MaxSize))
}
