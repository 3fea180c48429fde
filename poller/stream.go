package poller

import (
	"cmp"
	"context"
	"hash/maphash"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// streamRecord is what is stored about a stream URL. It is comparable, so that it is written only when it changed.
type streamRecord struct {
	streamTimes
	Health    store.Health `json:"health,omitzero"`
	FirstRead time.Time    `json:"first_read,omitzero"`
	// Taken streams have room in the budget, and a station that is wanted.
	Taken  bool `json:"taken,omitempty"`
	Titled bool `json:"titled,omitempty"` // it has ever had a title
	// Mirror is the entry of its playlist that works.
	Mirror   int  `json:"mirror,omitempty"`
	NoTitles bool `json:"no_titles,omitempty"`
	// Retries and Preferred are the admin's wishes, as far as they have been carried out.
	Retries   int           `json:"retries,omitempty"`
	Preferred streamurl.URL `json:"preferred,omitzero"`

	Failures int `json:"failures,omitempty"`
	// The failures began at FailingSince by the clock, and at FailingFrom in time spent running and online.
	FailingSince time.Time     `json:"failing_since,omitzero"`
	FailingFrom  time.Duration `json:"failing_from,omitempty"`
	Retired      bool          `json:"retired,omitempty"`

	// Page is the status page on trial for this stream, or, once Trusted, the source of its titles.
	Page          streamurl.URL                 `json:"page,omitzero"`
	Mount         string                        `json:"mount,omitempty"`
	MountID       int                           `json:"mount_id,omitempty"`
	Pinned        bool                          `json:"pinned,omitempty"` // Mount is as the operator's own page calls it
	Trusted       bool                          `json:"trusted,omitempty"`
	Disagreements int                           `json:"disagreements,omitempty"`
	Misses        [policy.MaxDiscoveryURLs]miss `json:"misses,omitzero"`
}

// Times makes it a store.Timed.
func (r *streamRecord) Times() []*time.Time {
	return []*time.Time{&r.Due, &r.PageDue, &r.LastRead, &r.FirstRead, &r.FailingSince}
}

// streamTimes change with every read, so they are only written along with something else, and at a stop.
type streamTimes struct {
	Due      time.Time `json:"due,omitzero"`
	PageDue  time.Time `json:"page_due,omitzero"`
	LastRead time.Time `json:"last_read,omitzero"`
	// Final is where the audio came from, without a query.
	Final streamurl.URL `json:"final,omitzero"`
	// Place tells it with its query.
	Place uint64 `json:"place,omitempty"`
	// Name is the stream's icy-name.
	Name  string       `json:"name,omitempty"`
	Meter policy.Meter `json:"meter,omitzero"`
}

// savedRecord is enough of the stored record to tell whether it must be written again.
type savedRecord struct {
	hash uint64 // of all but its streamTimes
	due  time.Time
	cost float64
}

func (p *Poller) summarise(record streamRecord) savedRecord {
	times := record.streamTimes
	record.streamTimes = streamTimes{}
	return savedRecord{maphash.Comparable(p.hashSeed, record), times.Due, times.Meter.Cost}
}

// stream is one stream URL, read once for all the stations that list it.
type stream struct {
	visitor
	streamRecord
	saved savedRecord

	url      streamurl.URL
	stations []*store.Station // replaced, never changed
	since    time.Time
	followed bool
	gone     bool
	tried    time.Time // when it last tested our own network
	origins  []*origin
	sibling  *stream // the next at its Place

	playing
	shortcut *shortcut
	received int           // by the last read, if that had a title
	reached  streamurl.URL // Final with its query, which a robots.txt rule may depend on

	// spent is the traffic that Meter has not taken in yet.
	spent        int
	meteredWay   string
	storedHealth uint64 // a hash

	page *page
	// The two sides of a comparison with the page. unjudged means that the stream has spoken since the page did.
	heard      hearing
	listed     *reader.Mount
	unjudged   bool
	retryPages bool
}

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

func (p *Poller) saveStream(s *stream, always bool) {
	if health := s.shownHealth(); maphash.Comparable(p.hashSeed, health) != s.storedHealth {
		s.storedHealth = maphash.Comparable(p.hashSeed, health)
		p.store.StreamHealth().Put(s.url.String(), health)
	}
	now := p.summarise(s.streamRecord)
	// A due time beyond what a restart after a crash would choose must not be lost.
	if far := now.due != s.saved.due && time.Until(s.Due) > 2*policy.IdleInterval; !always && !far && now.hash == s.saved.hash {
		return
	}
	s.saved = now
	record := s.streamRecord
	if record.Health.State == "" || record.Health.State == store.StateNew || record.Health.State == store.StatePaused && record.Health.NextTry.IsZero() {
		record.Due = time.Time{} // nothing was asked, so nothing need be waited for
	}
	p.streamRows.Put(s.url.String(), record)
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
		s.received = out.Received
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
	return gate.Visit{URL: s.url, Stations: s.stations, Since: s.since, Expect: s.received, Patience: s.patience()}, *cmp.Or(s.shortcut, &shortcut{}), s.Mirror + s.Failures, true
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
	s.reached = out.Stream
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
	heard.Next = nil
	s.heard, s.Name = heard, heard.name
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
