package poller

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// streamRecord is what is stored about a stream URL. It is comparable, so that it is written only when it changed.
type streamRecord struct {
	streamTimes
	Health    store.Health `json:"health,omitzero"`
	FirstRead time.Time    `json:"first_read,omitzero"`
	NoTitles  bool         `json:"no_titles,omitempty"`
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
	Trusted       bool                          `json:"trusted,omitempty"`
	Disagreements int                           `json:"disagreements,omitempty"`
	Misses        [policy.MaxDiscoveryURLs]miss `json:"misses,omitzero"`
}

// streamTimes change with every read, so they are only written along with something else, and at a stop.
type streamTimes struct {
	Due      time.Time `json:"due,omitzero"`
	PageDue  time.Time `json:"page_due,omitzero"`
	LastRead time.Time `json:"last_read,omitzero"`
	// Final is where the audio came from, without a query.
	Final streamurl.URL `json:"final,omitzero"`
}

// stream is one stream URL, read once for all the stations that list it.
type stream struct {
	visitor
	streamRecord
	saved streamRecord

	url      streamurl.URL
	stations []*store.Station // replaced, never changed
	since    time.Time
	followed bool
	gone     bool
	tried    time.Time // when it last tested our own network
	origins  []*origin

	raw     string      // the title last recorded
	title   store.Title // raw parsed, or zero until that is needed
	changed time.Time
	current bool // the last reading had that title, rather than none

	page *page
	// The two sides of a comparison with the page. unjudged means that the stream has spoken since the page did.
	heard      hearing
	listed     *reader.Mount
	unjudged   bool
	retryPages bool
}

// hearing is what one in-stream read told.
type hearing struct {
	reader.Reading
	name         string // icy-name
	mayBeIcecast bool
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
	if s.Retired {
		due = time.Time{}
	} else if left, failing := p.untilRetired(s); failing {
		due = earlier(due, time.Now().Add(max(left, time.Second)))
	}
	p.schedule.set(&s.job, due)
}

func (p *Poller) saveStream(s *stream, always bool) {
	if s.Health != s.saved.Health {
		p.store.StreamHealth().Put(s.url.String(), s.Health)
	}
	if !always {
		// A due time beyond what a restart after a crash would choose must not be lost.
		far := s.Due != s.saved.Due && time.Until(s.Due) > 2*policy.IdleInterval
		if s.saved.streamTimes = s.streamTimes; s.saved == s.streamRecord && !far {
			return
		}
	}
	s.saved = s.streamRecord
	record := s.streamRecord
	if record.Health.State == "" || record.Health.State == store.StateNew || record.Health.State == store.StatePaused && record.Health.NextTry.IsZero() {
		record.Due = time.Time{} // nothing was asked, so nothing need be waited for
	}
	p.streamRows.Put(s.url.String(), record)
}

func (p *Poller) readStream(ctx context.Context, s *stream, yield func()) {
	var heard hearing
	visit, ok := p.beginStream(s, &heard)
	if !ok {
		return
	}
	visit.Yield = yield
	out := p.gate.Visit(ctx, visit)

	p.mu.Lock()
	defer p.mu.Unlock()
	if s.gone {
		return
	}
	p.returned(&s.visitor, &out, s.answering())
	if !out.Sent.IsZero() {
		s.LastRead = out.Sent
	}
	if out.Err == nil || errors.Is(out.Err, reader.ErrNoMetadata) || errors.Is(out.Err, reader.ErrHLS) {
		p.streamAnswered(s, &out, heard)
	} else {
		p.streamMissed(s, &out)
	}
	p.planStream(s)
	p.saveStream(s, false)
}

func (p *Poller) beginStream(s *stream, heard *hearing) (gate.Visit, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.gone || s.Retired || p.retire(s) {
		return gate.Visit{}, false
	}
	if time.Now().Before(s.Due) {
		p.planStream(s)
		return gate.Visit{}, false
	}
	failures := s.Failures
	return gate.Visit{
		URL: s.url, Stations: s.stations, Since: s.since, Patience: s.patience(),
		Read: func(resp *wire.Response) (next string, err error) {
			heard.name, heard.mayBeIcecast = resp.Header.Get("Icy-Name"), mayBeIcecast(resp.Proto, resp.Header)
			if heard.Reading, err = reader.Stream(resp.Header, resp.Body); len(heard.Next) > 0 {
				next = heard.Next[failures%len(heard.Next)] // a failure moves on to the playlist's next mirror
			}
			return next, err
		},
	}, true
}

func (p *Poller) streamAnswered(s *stream, out *gate.Outcome, heard hearing) {
	now := time.Now()
	if s.FirstRead.IsZero() {
		s.FirstRead, s.changed = now, now
	}
	s.Failures, s.FailingSince, s.FailingFrom = 0, time.Time{}, 0
	final := out.Hops[len(out.Hops)-1].URL
	if final = final.At(final.Path()); final != s.Final {
		s.Final = final
		p.register(s)
	}
	// A stream that had titles lately may only be playing its fallback file.
	s.NoTitles = out.Err != nil && (s.raw == "" || now.Sub(s.changed) > policy.StreamCheck)
	if !s.Trusted {
		s.notice(heard.Raw, heard.Ad)
		p.record(s, heard.Method, s.interval(now)+lateness(s.Due, out.Sent))
		s.Health = store.Health{State: store.StateOK, Method: heard.Method}
		switch {
		case out.Err != nil:
			s.Health = store.Health{State: store.StateNoTitles, Reason: out.Err.Error()}
		case heard.Ad && s.raw == "":
			s.Health.Reason = "the stream starts with an advert"
		case s.raw == "":
			s.Health.Reason = "the stream's title is empty"
		}
	}
	s.heard = heard
	if !errors.Is(out.Err, reader.ErrHLS) || !s.Preferred.IsZero() {
		p.consultPage(s)
	}
	p.nextRead(s)
}

// nextRead sets when a stream that answers is opened again.
func (p *Poller) nextRead(s *stream) {
	if s.Trusted && s.Disagreements == 0 || !s.Trusted && s.NoTitles {
		s.Due = s.LastRead.Add(policy.Before(policy.StreamCheck, p.chance()))
	} else {
		s.Due = p.after(s.LastRead, s.interval(time.Now()))
	}
}

// notice takes in a title from the stream or its page. An empty one means "unknown", and changes nothing.
func (s *stream) notice(raw string, ad bool) {
	same := s.raw != "" && title.Same(raw, s.raw)
	if s.current = true; same && s.title.Text != "" {
		return
	}
	if same {
		raw = s.raw
	}
	st := s.stations[0]
	parsed := title.Parse(raw, ad, title.Station{Name: st.Name, Country: st.Country, Language: st.Language})
	if s.current = parsed.Text != ""; !s.current {
		return
	}
	if s.raw, s.title = raw, parsed; !same {
		s.changed = time.Now()
	}
}

// record passes the title just noticed to the store, for each of the stream's stations.
func (p *Poller) record(s *stream, method string, interval time.Duration) {
	if !s.current {
		return
	}
	reading := store.Reading{At: time.Now(), Title: s.title, Method: method, Interval: interval}
	for _, st := range s.stations {
		reading.Station = st.Num
		p.store.Record(reading)
	}
}

// lateness is how much longer than planned a crowded address makes an interval.
func lateness(due, sent time.Time) time.Duration {
	return min(max(sent.Sub(due), 0), time.Hour).Truncate(policy.RequestTimeout)
}

func mayBeIcecast(proto string, header http.Header) bool {
	// Proxies hide the Server header, so only SHOUTcast can be told for sure.
	return proto != "ICY" && !containsFold(header.Get("Icy-Notice2")+header.Get("Server"), "shoutcast")
}
