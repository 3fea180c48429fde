package store

import "time"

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

// StreamHealth is keyed by the stream URL as text.
func (s *Store) StreamHealth() Table[Health] { return NewTable[Health](s, "health") }
