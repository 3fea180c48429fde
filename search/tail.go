package search

import (
	"sync"

	"github.com/tuneping/tuneping/store"
)

// tail holds the tracks that are not on disk yet, so that a new one is found at once.
type tail struct {
	mu          sync.Mutex
	start, last store.TrackNum // it has those after start, up to last
	tracks      []tailTrack    // shared with searches, so never changed in place
}

type tailTrack struct {
	num  store.TrackNum
	text *text
}

// after returns all tracks after cursor.
func (t *tail) after(s *store.Store, cursor store.TrackNum) ([]tailTrack, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if cursor < t.start || cursor > t.last {
		t.last, t.tracks = cursor, nil
	}
	for t.start = cursor; len(t.tracks) > 0 && t.tracks[0].num <= cursor; {
		t.tracks = t.tracks[1:]
	}
	if last := s.LastTrack(); last > t.last {
		fresh, err := s.UnfilteredTracks(t.last+1, last)
		if err != nil {
			return nil, err
		}
		for _, track := range fresh {
			t.tracks = append(t.tracks, tailTrack{track.Num, newText(track.Artist, track.Name)})
		}
		t.last = last
	}
	return t.tracks, nil
}
