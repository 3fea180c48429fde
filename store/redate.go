package store

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Redate brings back the plays that a wrong clock put more than a day into the future, in their order, to end now.
// Left there, they would push all later plays of their stations after them. It returns how many it moved.
func (s *Store) Redate() (moved int, err error) {
	now := uint32(time.Now().Unix())
	if _, behind := s.clock.check(); behind || s.newestSighting() <= now+day {
		return 0, nil // where it is behind, the clock may be what is wrong
	}
	s.sealing.Lock()
	defer s.sealing.Unlock()
	s.writing.Lock()
	defer s.writing.Unlock()
	today, by := spanAround(now, day), s.newestSighting()-now
	back := func(at uint32) uint32 {
		if at < today.end {
			return at
		}
		return at - min(by, at)
	}
	isFuture := func(seg *segment) bool { return seg.start >= today.end }
	plays := slices.Clone(s.hot)
	for _, seg := range s.segments {
		if isFuture(seg) {
			if err := seg.eachPlay(func(p record) { plays = append(plays, p) }); err != nil {
				return 0, err
			}
		}
	}
	slices.SortFunc(plays, func(a, b record) int { return cmp.Or(cmp.Compare(a.station, b.station), cmp.Compare(a.first, b.first)) })
	plays = slices.Compact(plays)
	var before record
	for i, p := range plays {
		if p.first >= today.end {
			if before.station != p.station {
				before = record{}
				for before = range (history{segments: s.segments}).ofStation(p.station, 0, today.end) {
					break
				}
			}
			if plays[i].first, moved = max(back(p.first), before.first+1), moved+1; plays[i].first >= today.end {
				return 0, nil // there is room tomorrow
			}
			if p.gap > 0 {
				plays[i].gap = plays[i].first - min(back(p.first-p.gap), plays[i].first-1)
			}
		}
		before = plays[i]
	}

	s.pastVersion.Add(1)
	defer s.pastVersion.Add(1)
	for _, w := range s.planSeal(today, plays) {
		if err := s.writeSegment(w); err != nil {
			return 0, err
		}
	}
	s.mu.Lock()
	for _, p := range plays {
		s.setOnAir(p)
	}
	for _, sl := range s.slots[1:] {
		sl.lastSeen = max(back(sl.lastSeen), sl.onAir.first)
	}
	s.hot, s.feed.plays = nil, slices.DeleteFunc(slices.Clone(s.feed.plays), func(p fed) bool { return p.first >= today.end })
	s.mu.Unlock()
	err = s.db.Update(func(tx *bolt.Tx) error {
		return errors.Join(s.replaceLog(tx), s.putOnAir(tx), s.putCounts(tx), s.putFeed(tx))
	})

	s.files.Lock()
	defer s.files.Unlock()
	for ; err == nil && len(s.segments) > 0 && isFuture(s.segments[0]); s.segments = s.segments[1:] {
		s.segments[0].close()
		err = os.Remove(s.segments[0].path)
	}
	return moved, err
}

func (s *Store) newestSighting() (newest uint32) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, sl := range s.slots {
		newest = max(newest, sl.lastSeen)
	}
	return newest
}
