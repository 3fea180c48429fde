package search

import (
	"slices"
	"sync"

	"github.com/tuneping/tuneping/store"
)

// position is how far something has followed the store.
type position struct {
	track      store.TrackNum
	respelling uint32
}

func positionOf(s *store.Store) position { return position{s.LastTrack(), s.LastRespelling()} }

// changes returns the tracks that came or were respelled after from and up to to, each once.
func changes(s *store.Store, from, to position) ([]*store.Track, error) {
	tracks, err := s.UnfilteredTracks(from.track+1, to.track)
	if err != nil || to.respelling <= from.respelling {
		return tracks, err
	}
	respelled, err := s.Respelled(from.respelling, to.respelling)
	tracks = append(tracks, slices.DeleteFunc(respelled, func(t *store.Track) bool { return t.Num > from.track })...)
	return tracks, err
}

// tail holds the tracks and the spellings that are not on disk yet, so that they are found at once.
type tail struct {
	mu          sync.Mutex
	start, last position    // it has the changes after start, up to last
	tracks      []tailTrack // shared with searches, so never changed in place
}

type tailTrack struct {
	num  store.TrackNum
	text text
}

// after returns all tracks after cursor, and those respelled since. After a flood of respellings it has only the
// newest: the others are found by their old spellings, which differ little, until they are written.
func (t *tail) after(s *store.Store, cursor position) ([]tailTrack, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := positionOf(s)
	if cursor != t.start || now.respelling > t.last.respelling+maxTail || len(t.tracks) > 4*maxTail {
		t.start, t.last, t.tracks = cursor, cursor, nil
		t.last.respelling = max(cursor.respelling, max(now.respelling, maxTail)-maxTail)
	}
	if now == t.last {
		return t.tracks, nil
	}
	fresh, err := changes(s, t.last, now)
	if err != nil {
		return nil, err
	}
	if now.respelling != t.last.respelling {
		replaced := numbersOf(fresh)
		t.tracks = slices.DeleteFunc(slices.Clone(t.tracks), func(old tailTrack) bool { return replaced[old.num] })
	}
	for _, track := range fresh {
		t.tracks = append(t.tracks, tailTrack{track.Num, trackText(track)})
	}
	t.last = now
	return t.tracks, nil
}

func numbersOf(tracks []*store.Track) map[store.TrackNum]bool {
	nums := make(map[store.TrackNum]bool, len(tracks))
	for _, t := range tracks {
		nums[t.Num] = true
	}
	return nums
}
