package poller

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// stream is one stream URL, read once for all the stations that list it. There are 50,000, so it is kept small.
type stream struct {
	visitor
	streamRecord
	saved savedRecord

	stations []*store.Station // replaced, never changed
	since    *time.Time
	origins  [2]*origin // where its URL starts and ends
	sibling  *stream    // the next at its Place

	playing
	shortcut *shortcut
	query    string // of Final, which a robots.txt rule may depend on

	// spent is the traffic that Meter has not taken in yet.
	spent        int
	storedHealth uint64 // a hash
	meteredWay   uint32 // likewise
	tried        uint32 // which of the tests of our own network it made last

	page *page
	// The two sides of a comparison with the page. unjudged means that the stream has spoken since the page did.
	heard                hearing
	listed               *reader.Mount
	unjudged, retryPages bool

	followed, gone bool
	received       int32 // by the last read, if that had a title
}

func (s *stream) url() streamurl.URL { return s.stations[0].URL }

// preferred is the status endpoint that its operator asked for, if any.
func (s *stream) preferred() streamurl.URL {
	for _, st := range s.stations {
		if !st.StatusURL.IsZero() {
			return st.StatusURL
		}
	}
	return streamurl.URL{}
}

func (s *stream) onPreferredPage() bool { return s.page.url == s.preferred() }

func (s *stream) interval(now time.Time) time.Duration {
	if s.changed.IsZero() {
		return policy.StreamEvery(s.followed, 0)
	}
	return policy.StreamEvery(s.followed, now.Sub(s.changed))
}

func (s *stream) answering() bool { return s.Failures == 0 && !s.FirstRead.IsZero() }

// planStream puts the stream on the schedule for its next read, or for its retirement if that comes first.
func (p *Poller) planStream(s *stream) {
	due := s.Due
	if s.Retired || !s.Taken {
		due = time.Time{}
	} else if left, failing := p.untilRetired(s); failing {
		due = earlier(due, time.Now().Add(max(left, time.Second)))
	}
	p.schedule.set(&s.job, due)
}

func (p *Poller) readStream(ctx context.Context, s *stream, yield func()) {
	visit, cut, mirror, ok := p.beginStream(s)
	if !ok {
		return
	}
	visit.Yield = yield
	heard, out := listen(ctx, p.gate, visit, &cut, mirror)

	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.charge(out.Traffic, s)
	if s.gone {
		return
	}
	p.returned(&s.visitor, &out, s.answering())
	if s.shortcut, s.received = nil, 0; !cut.url.IsZero() {
		s.shortcut = new(cut)
	}
	if heard.Raw != "" && !heard.IsHLS() {
		s.received = int32(out.Received)
	}
	if !out.Sent.IsZero() {
		s.LastRead = out.Sent
	}
	if answered(&out) {
		p.streamAnswered(s, &out, heard)
	} else {
		p.streamMissed(s, &out)
	}
	p.planStream(s)
	p.saveStream(s, false)
}

// beginStream moves on to a playlist's next mirror with each failure.
func (p *Poller) beginStream(s *stream) (v gate.Visit, cut shortcut, mirror int, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.gone || !s.Taken || s.Retired || p.postponed(&s.job) || p.retire(s) {
		return v, cut, 0, false
	}
	if time.Now().Before(s.Due) {
		p.planStream(s)
		return v, cut, 0, false
	}
	return gate.Visit{URL: s.url(), Stations: s.stations, Since: *s.since, Expect: int(s.received), Patience: s.patience()}, *cmp.Or(s.shortcut, &shortcut{}), s.Mirror + s.Failures, true
}

func (p *Poller) streamAnswered(s *stream, out *gate.Outcome, heard hearing) {
	now := time.Now()
	if s.FirstRead.IsZero() {
		s.FirstRead, s.changed = now, now
	}
	if !out.Entry.IsZero() {
		s.Mirror += s.Failures
	}
	s.Failures, s.FailingSince, s.FailingFrom = 0, time.Time{}, 0
	s.query = strings.TrimPrefix(out.Stream.Target, out.Stream.Path())
	p.places.move(s, out.Stream)
	if final := out.Stream.At(out.Stream.Path()); final != s.Final {
		s.Final = final
		p.register(s)
	}
	if !s.Trusted {
		s.notice(heard.Raw, heard.Ad, heard.Method)
		p.record(s, heard.Method, s.interval(now)+lateness(s.Due, out.Sent))
		s.judgeSilence(&heard, out.Err)
	}
	// The copies that are there already are kept, so that a read leaves nothing new behind.
	if heard.Next = nil; heard.Raw == s.raw {
		heard.Raw = s.raw
	}
	if heard.name != s.Name {
		s.Name = strings.Clone(heard.name)
	}
	if slices.Equal(heard.way, s.heard.way) {
		heard.way = s.heard.way
	}
	s.heard, s.heard.name = heard, s.Name
	p.consultPage(s)
	p.nextRead(s)
	p.share(s)
}

// judgeSilence sets the health after a read, and gives up on a stream that never has a title.
func (s *stream) judgeSilence(heard *hearing, err error) {
	s.Health = store.Health{State: store.StateOK, Method: heard.Method}
	patience, reason := policy.BlankPatience, "the stream's title is empty"
	switch {
	case s.current && !heard.Ad:
		return
	case err != nil && heard.IsHLS():
		patience, reason = policy.SegmentPatience, err.Error()
	case err != nil:
		patience, reason = 0, err.Error()
	case heard.Ad:
		patience, reason = policy.AdvertPatience, "each connection starts with an advert"
	}
	switch s.NoTitles = s.NoTitles || s.silentFor(patience); {
	case s.NoTitles || err != nil:
		s.Health = store.Health{State: store.StateNoTitles, Reason: reason}
	case !s.Titled:
		s.Health.Reason = reason
	}
}

// nextRead sets when a stream that answers is opened again.
func (p *Poller) nextRead(s *stream) {
	if s.Trusted && s.Disagreements == 0 || !s.Trusted && s.NoTitles {
		s.Due = s.LastRead.Add(policy.Before(policy.StreamCheck, p.chance()))
	} else {
		s.Due = p.after(s.LastRead, s.interval(time.Now()))
	}
}
