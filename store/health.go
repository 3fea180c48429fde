package store

import (
	"cmp"
	"hash/maphash"
	"sync"
	"time"
	"unique"
)

// State says how reading a stream is going.
type State string

// The states. A stream without a record is StateNew.
const (
	StateNew      State = "new"       // not read yet
	StateOK       State = "ok"        // read on schedule
	StateNoTitles State = "no-titles" // it answers, but with nothing that we can read
	StatePaused   State = "paused"    // the server asked us to wait, or we must
	StateFailing  State = "failing"
	StateRetired  State = "retired"
	StateWaiting  State = "waiting"  // the traffic budget has no room for it
	StateUnlisted State = "unlisted" // it left the directory, or the admin's choice from it
)

// Health is the scheduler's word on one stream URL, for the admin.
type Health struct {
	State State `json:"state"`
	// Reason says in plain words why there is no title.
	Reason string `json:"reason,omitempty"`
	Method string `json:"method,omitempty"`
	// Source is the status page that its titles come from, if any.
	Source   string `json:"source,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// NextTry is set while it is failing or paused.
	NextTry time.Time `json:"next_try,omitzero"`
}

// HealthTable is keyed by the stream URL as text. It keeps each state in memory too, for a census.
type HealthTable struct {
	Table[Health]
}

// healthBriefs are by the hash of the key. They are nil until a census needs them.
type healthBriefs struct {
	mu     sync.Mutex
	briefs map[uint64]unique.Handle[healthBrief]
}

type healthBrief struct {
	state  State
	method string
}

// StreamHealth is written by the scheduler.
func (s *Store) StreamHealth() HealthTable { return HealthTable{NewTable[Health](s, "health")} }

// Put queues the record for the next commit.
func (t HealthTable) Put(url string, h Health) {
	b := &t.s.health
	b.mu.Lock()
	defer b.mu.Unlock()
	if t.Table.Put(url, h); b.briefs != nil {
		b.briefs[maphash.String(t.s.seed, url)] = unique.Make(healthBrief{h.State, h.Method})
	}
}

// Census counts the stations that are shown by their state, and those read on schedule by their method.
func (s *Store) Census() (states map[State]int, methods map[string]int, err error) {
	stations, counts := s.Stations(), map[unique.Handle[healthBrief]]int{}
	b := &s.health
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.briefs == nil {
		all, err := s.StreamHealth().All()
		if err != nil {
			return nil, nil, err
		}
		b.briefs = make(map[uint64]unique.Handle[healthBrief], len(all))
		for url, h := range all {
			b.briefs[maphash.String(s.seed, url)] = unique.Make(healthBrief{h.State, h.Method})
		}
	}
	unread := unique.Make(healthBrief{})
	for _, st := range stations {
		counts[cmp.Or(b.briefs[maphash.String(s.seed, st.URL.String())], unread)]++
	}
	states, methods = map[State]int{}, map[string]int{}
	for handle, n := range counts {
		brief := handle.Value()
		if states[cmp.Or(brief.state, StateNew)] += n; brief.state == StateOK && brief.method != "" {
			methods[brief.method] += n
		}
	}
	return states, methods, nil
}
