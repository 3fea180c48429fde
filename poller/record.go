package poller

import (
	"hash/maphash"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// streamRow is what is stored about a stream URL.
type streamRow struct {
	streamRecord
	// Page is the status page on trial for this stream, or, once Trusted, the source of its titles.
	Page streamurl.URL `json:"page,omitzero"`
}

// Times makes it a store.Timed.
func (r *streamRow) Times() []*time.Time {
	return []*time.Time{&r.Due, &r.PageDue, &r.LastRead, &r.FirstRead, &r.FailingSince}
}

// streamRecord is the part of a stream that outlives a run. It is comparable, so that it is written only when it changed.
type streamRecord struct {
	streamTimes
	Health    store.Health `json:"health,omitzero"`
	FirstRead time.Time    `json:"first_read,omitzero"`
	// Mirror is the entry of its playlist that works.
	Mirror int `json:"mirror,omitempty"`
	// Retries and Preferred, a checksum of the status URL, are the admin's wishes as far as they have been carried out.
	Retries   int    `json:"retries,omitempty"`
	Preferred uint64 `json:"preferred,omitempty"`

	Failures int `json:"failures,omitempty"`
	// The failures began at FailingSince by the clock, and at FailingFrom in time spent running and online.
	FailingSince time.Time     `json:"failing_since,omitzero"`
	FailingFrom  time.Duration `json:"failing_from,omitempty"`

	Mount         string                        `json:"mount,omitempty"`
	MountID       int                           `json:"mount_id,omitempty"`
	Disagreements int                           `json:"disagreements,omitempty"`
	Misses        [policy.MaxDiscoveryURLs]miss `json:"misses,omitzero"`
	Pinned        bool                          `json:"pinned,omitempty"` // Mount is as the operator's own page calls it
	Trusted       bool                          `json:"trusted,omitempty"`

	// Taken streams have room in the budget, and a station that is wanted.
	Taken    bool `json:"taken,omitempty"`
	Titled   bool `json:"titled,omitempty"` // it has ever had a title
	NoTitles bool `json:"no_titles,omitempty"`
	Retired  bool `json:"retired,omitempty"`
}

// streamTimes change with every read, so they are only written along with something else, and at a stop.
type streamTimes struct {
	Due      time.Time `json:"due,omitzero"`
	PageDue  time.Time `json:"page_due,omitzero"`
	LastRead time.Time `json:"last_read,omitzero"`
	// Final is where the audio came from, without a query. Place is a checksum of it with its query.
	Final streamurl.URL `json:"final,omitzero"`
	Place uint64        `json:"place,omitempty"`
	// Name is the stream's icy-name.
	Name  string       `json:"name,omitempty"`
	Meter policy.Meter `json:"meter,omitzero"`
}

// savedRecord is enough of the stored row to tell whether it must be written again.
type savedRecord struct {
	hash uint64 // of all but its streamTimes
	due  uint32 // Unix seconds
	cost float32
}

func (p *Poller) summarise(row streamRow) savedRecord {
	times := row.streamTimes
	row.streamTimes = streamTimes{}
	return savedRecord{maphash.Comparable(p.hashSeed, row), uint32(times.Due.Unix()), float32(times.Meter.Cost)}
}

func (p *Poller) saveStream(s *stream, always bool) {
	if health := s.shownHealth(); maphash.Comparable(p.hashSeed, health) != s.storedHealth {
		s.storedHealth = maphash.Comparable(p.hashSeed, health)
		p.store.StreamHealth().Put(s.url().String(), health)
	}
	row := streamRow{streamRecord: s.streamRecord}
	if s.page != nil {
		row.Page = s.page.url
	}
	now := p.summarise(row)
	// A due time beyond what a restart after a crash would choose must not be lost.
	if far := now.due != s.saved.due && time.Until(s.Due) > 2*policy.IdleInterval; !always && !far && now.hash == s.saved.hash {
		return
	}
	s.saved = now
	if row.Health.State == "" || row.Health.State == store.StateNew || row.Health.State == store.StatePaused && row.Health.NextTry.IsZero() {
		row.Due = time.Time{} // nothing was asked, so nothing need be waited for
	}
	p.streamRows.Put(s.url().String(), row)
}
