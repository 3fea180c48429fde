package wishlist

import (
	"testing"
	"time"
)

// TimeMatching times the matching of the plays after seq, without the wait for the disk.
func TimeMatching(b *testing.B, s *Service, seq uint64) time.Duration {
	loadErr := s.load()
	start := time.Now()
	plays, _, err := s.Store.PlaysAfter(seq, playsAtOnce)
	if err != nil || loadErr != nil {
		b.Fatal(err, loadErr)
	}
	s.raiseAll(plays)
	return time.Since(start)
}
