package store

import "time"

// Traffic is the scheduler's account of this month, in UTC. Bytes include the packets' own overhead.
type Traffic struct {
	Month time.Time `json:"month,omitzero"`
	Bytes int64     `json:"bytes"`
	// Projected is the month's total if the present stations are read to its end.
	Projected int64 `json:"projected_bytes"`
	// Budget is 0 when there is none.
	Budget int64 `json:"budget_bytes"`
}

// DirectoryState is how the last syncs went.
type DirectoryState struct {
	// Settings are those of the last success. A change of them is a reason to sync.
	Settings string    `json:"settings,omitempty"`
	Synced   time.Time `json:"synced,omitzero"`
	// Records is the size of the last answer that was believed whole.
	Records      int       `json:"records"`
	SmallerSince time.Time `json:"smaller_since,omitzero"`
	// NotBefore is the Retry-After of mirrors, by origin.
	NotBefore map[string]time.Time `json:"not_before,omitempty"`
	Problem   string               `json:"problem,omitempty"`
}

// Single is a table of one record.
type Single[T any] struct{ table Table[T] }

// Get returns the zero value where none was put.
func (s Single[T]) Get() (T, error) {
	v, _, err := s.table.Get("last")
	return v, err
}

// Put queues the record for the next commit.
func (s Single[T]) Put(v T) { s.table.Put("last", v) }

// Traffic is written by the scheduler.
func (s *Store) Traffic() Single[Traffic] { return Single[Traffic]{NewTable[Traffic](s, "traffic")} }

// DirectoryState is written by the sync.
func (s *Store) DirectoryState() Single[DirectoryState] {
	return Single[DirectoryState]{NewTable[DirectoryState](s, "directory")}
}

// Pace is how well the scheduler keeps up, counted from the start of this run.
type Pace struct {
	Started int64 `json:"jobs_started"`
	Late    int64 `json:"jobs_late"`
	// Readings counts each title that was read once for every station that it served.
	Readings int64 `json:"readings"`
	// Ticked is when the schedule last started a job or had none to start. It looks every minute at least.
	Ticked time.Time `json:"-"`
}
