package musicbrainz

import (
	"time"

	"github.com/tuneping/tuneping/store"
)

// Status is how the last requests went. All but Source is zero while they succeed.
type Status struct {
	Source       string    `json:"source,omitempty"` // the Matcher.URL that the rest is about
	Problem      string    `json:"problem,omitempty"`
	Failures     int       `json:"failures,omitempty"` // in a row
	WaitingUntil time.Time `json:"waiting_until,omitzero"`
}

const statusKey = "last"

func statusTable(s *store.Store) store.Table[Status] { return store.NewTable[Status](s, "musicbrainz") }

// State is what the last Matcher on this store left.
func State(s *store.Store) (Status, error) {
	status, _, err := statusTable(s).Get(statusKey)
	return status, err
}
