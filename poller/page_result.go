package poller

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// failuresBeforeFallback keeps a hiccup of one page from setting off a stream read for each of its mounts.
const failuresBeforeFallback = 3

var errNoIndex = errors.New("it is marked noindex")

// finder looks up streams on what was read.
func (read *pageRead) finder() func(*stream) *reader.Mount {
	listed := newListing(read)
	return func(s *stream) *reader.Mount {
		return listed.find(s.Mount, s.Name, func(only *reader.Mount) bool { return !s.Pinned && renamed(s.page.url, s.preferred(), &s.heard, only) })
	}
}

// optOutServed carries out a status page's X-Robots-Tag, and reports whether it took anybody out.
func (p *Poller) optOutServed(pg *page, read *pageRead, evidence string) bool {
	var stations []*store.Station
	p.mu.Lock()
	find := read.finder()
	for _, s := range pg.members {
		if s.Trusted || find(s) != nil && (!read.one || slices.Contains(read.streams, s)) {
			stations = append(stations, s.stations...)
		}
	}
	p.mu.Unlock()
	refuseServed(p.optOuts, pg.url, evidence, stations)
	return stations != nil
}

func refuseServed(list *optout.List, page streamurl.URL, evidence string, stations []*store.Station) {
	// The opt-out holds in memory even if it cannot be written, and the writer reports a failing disk.
	_ = list.Refuse(optout.Refusal{Cause: store.CauseNoIndex, Evidence: page.String() + " answers " + evidence, Stations: stations})
}

func (p *Poller) pageAnswered(pg *page, read *pageRead, out *gate.Outcome) {
	now := time.Now()
	pg.Failures, pg.FailingSince = 0, time.Time{}
	if read.one && len(read.mounts) > 1 {
		pg.NoFilter = true
	}
	if !read.one || pg.NoFilter {
		pg.WholeBytes = out.Bytes
	} else {
		pg.MountBytes = out.Bytes
	}

	var served []*stream
	find := read.finder()
	for _, s := range read.streams {
		if s.page != pg {
			continue
		}
		switch s.listed = find(s); {
		case s.listed == nil && s.Trusted:
			p.distrust(s, now) // most likely off air; the stream will tell
		case s.listed == nil && s.Failures > 0:
			s.unjudged = false // off air, by the stream's word too
		case s.listed == nil:
			p.rejectPage(s)
		case s.Trusted && s.listed.Raw == "" && !s.onPreferredPage() && s.silentFor(policy.BlankPatience):
			p.rejectPage(s)
		case s.unjudged:
			p.judge(s)
		}
		if s.page == pg && s.Trusted {
			if s.MountID = cmp.Or(s.listed.ID, s.MountID); s.onPreferredPage() {
				s.Mount, s.Pinned = cmp.Or(s.listed.Path, s.Mount), true
			}
			served = append(served, s)
		}
	}
	// The interval depends on whether any title changed, so the readings wait until all are known.
	var newest time.Time
	for _, s := range served {
		s.notice(s.listed.Raw, false, pg.endpoint.Method)
		p.doubtStandingTitle(s)
		newest = later(newest, s.changed)
	}
	interval := pg.interval(read, len(served), now.Sub(newest))
	for _, s := range served {
		s.Health = store.Health{State: store.StateOK, Method: pg.endpoint.Method, Source: pg.name}
		if s.raw == "" {
			s.Health.Reason = "the status page lists it without a title"
		}
		p.record(s, pg.endpoint.Method, interval+lateness(s.PageDue, out.Sent))
	}
	pg.rest(read, p.after(out.Sent, interval), out.Sent.Add(policy.Jitter(pg.interval(read, len(served), 0), 1)))
}

// doubtStandingTitle opens the stream once for a title that has stood long, in case it is the page that is stuck.
func (p *Poller) doubtStandingTitle(s *stream) {
	now, since := time.Now(), s.changed.Add(policy.IdleAfter)
	if s.Titled && s.Failures == 0 && !s.onPreferredPage() && now.After(since) && s.LastRead.Before(since) && s.Due.After(now.Add(policy.StreamInterval)) {
		s.Due = p.within(now, policy.StreamInterval)
		p.planStream(s)
	}
}

// leavePlatform has the streams take over at once, since a platform's API is another server than theirs.
func (p *Poller) leavePlatform(pg *page) {
	if !pg.endpoint.Platform {
		return
	}
	for _, s := range pg.members {
		p.distrust(s, p.within(time.Now(), policy.StatusInterval))
	}
}

// interval is the time to the next read for the streams just served, by the way that it will be made.
func (pg *page) interval(read *pageRead, served int, unchanged time.Duration) time.Duration {
	if served == 0 {
		unchanged = 0
	}
	mounts, first := pg.wanted()
	if _, cheaper := pg.alone(first, mounts); cheaper || first == nil && read.one {
		return policy.StatusEvery(pg.MountBytes, 1, unchanged)
	}
	if read.one {
		served = mounts
	}
	return policy.StatusEvery(pg.WholeBytes, served, unchanged)
}

// rest leaves the page alone until due on behalf of the streams just read. A newcomer need not sit out a
// rest that is long only because their titles stand still, so it may come after busy.
func (pg *page) rest(read *pageRead, due, busy time.Time) {
	pg.Free = earlier(due, busy)
	if !read.one {
		pg.hold(pg.Free)
	}
	for _, s := range read.streams {
		if s.page == pg {
			s.PageDue = due
		}
	}
}

// hold leaves the page alone until due, for everyone.
func (pg *page) hold(due time.Time) {
	pg.Free = due
	for _, s := range pg.members {
		s.PageDue = later(s.PageDue, due)
	}
}

func (p *Poller) pageMissed(pg *page, read *pageRead, out *gate.Outcome) {
	now := time.Now()
	var wait *gate.WaitError
	switch {
	case errors.Is(out.Err, gate.ErrExcluded) && slices.ContainsFunc(out.Hops, func(hop store.Hop) bool { return p.store.Excluded(hop) != nil }):
		p.pageGone(pg)
	case interrupted(out):
		if !out.Sent.IsZero() || !crowdedOut(out) {
			pg.hold(p.after(now, policy.StatusInterval))
		}
	case errors.As(out.Err, &wait) && !wait.Failing:
		pg.hold(later(p.afterWait(wait), p.after(now, policy.StatusInterval)))
		p.report(pg, store.StatePaused, out.Err)
		p.leavePlatform(pg)
	case read.one && errors.Is(out.Err, gate.ErrDisallowed):
		pg.NoFilter = true // the rule may be about queries only
	case read.one && pg.WholeBytes > 0 && noSuchPage(out.Err):
		pg.NoFilter = true
		pg.hold(p.after(now, policy.StatusInterval))
	case !read.one && !pg.NoFilter && pg.endpoint.One != nil && pg.WholeBytes < reader.MaxPageBytes && errors.Is(out.Err, reader.ErrTooLarge):
		pg.WholeBytes = reader.MaxPageBytes
		pg.hold(p.after(now, policy.StatusInterval))
	case noSuchPage(out.Err) || pg.neverAnswered() && !passing(out.Err):
		p.pageGone(pg)
	default:
		p.pageFailed(pg, out, wait)
	}
}

func (pg *page) neverAnswered() bool { return pg.WholeBytes+pg.MountBytes == 0 }

func noSuchPage(err error) bool {
	var status *gate.StatusError
	var blocked *wire.NotAllowedError
	return errors.As(err, &status) && !status.Passing() || errors.As(err, &blocked) ||
		errors.Is(err, gate.ErrDisallowed) || errors.Is(err, gate.ErrTooManyRedirects) ||
		errors.Is(err, reader.ErrNotStatus) || errors.Is(err, reader.ErrTooLarge) || errors.Is(err, errNoIndex)
}

// passing reports whether a fault is the kind that mends itself, so that a guessed page is worth another try.
func passing(err error) bool {
	var status *gate.StatusError
	var wait *gate.WaitError
	return errors.As(err, &status) && status.Passing() || errors.As(err, &wait) || errors.Is(err, reader.ErrNotReady)
}

func (p *Poller) pageGone(pg *page) {
	pg.MissingUntil, pg.Free, pg.Failures = time.Now().Add(policy.MissMemory), time.Now(), 0
	for _, s := range pg.members {
		p.rejectPage(s)
		p.saveStream(s, false)
	}
}

// pageFailed backs off. If that goes on, the streams take over, and carry on the same back-off.
func (p *Poller) pageFailed(pg *page, out *gate.Outcome, wait *gate.WaitError) {
	now := time.Now()
	if pg.Failures++; pg.Failures == 1 {
		pg.FailingSince = now
	}
	due := p.after(now, policy.Backoff(pg.Failures))
	if wait != nil {
		due = p.afterWait(wait)
	}
	pg.hold(due)
	p.report(pg, store.StateFailing, out.Err)
	p.leavePlatform(pg)
	if pg.neverAnswered() && pg.Failures >= failuresBeforeFallback {
		p.pageGone(pg)
		return
	}
	for _, s := range pg.members {
		if !s.Trusted {
			s.unjudged = false // the next stream read asks again
		} else if pg.Failures >= failuresBeforeFallback {
			p.distrust(s, p.within(due, min(time.Until(due)/20, policy.StreamInterval)))
			s.Failures, s.FailingSince, s.FailingFrom = pg.Failures, pg.FailingSince, p.network.uptime()
			p.saveStream(s, false)
		}
	}
}

// report tells the admin why the streams that the page serves have no fresh titles.
func (p *Poller) report(pg *page, state store.State, err error) {
	for _, s := range pg.members {
		if s.Trusted {
			s.Health.State, s.Health.Reason = state, "its status page: "+gate.Explain(err)
			s.Health.Failures, s.Health.NextTry = pg.Failures, pg.Free.UTC().Truncate(time.Second)
			p.saveStream(s, false)
		}
	}
}
