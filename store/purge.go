package store

import (
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Purge deletes the history of hidden stations, with the titles and tracks that only they played, and
// returns how many plays that was. After a crash in the middle it can be run again.
func (s *Store) Purge(stations []*Station) (plays int, err error) {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.recount(); err != nil {
		return 0, err
	}

	drop, titles := map[StationNum]bool{}, map[uint32]bool{}
	var owners []uint32
	h := s.openHistory()
	for _, st := range stations {
		if sl := s.slots[st.Num]; sl.hidden && sl.onAir.title != 0 && !drop[st.Num] {
			drop[st.Num], owners = true, append(owners, uint32(st.Num))
			for p := range h.ofStation(st.Num, 0, endOfTime) {
				titles[p.title] = true
				plays++
			}
		}
	}
	h.close()
	if len(drop) == 0 {
		return 0, nil
	}
	slices.Sort(owners)

	for _, seg := range slices.Clone(s.segments) {
		if len(seg.runs(byStation, owners...)) > 0 {
			if err := s.writeSegment(&rewrite{target: s.newSegment(seg.span), inputs: []*segment{seg}, drop: drop}); err != nil {
				return 0, err
			}
		}
	}
	hot := slices.DeleteFunc(slices.Clone(s.hot), func(p record) bool { return drop[p.station] })
	s.mu.Lock()
	s.hot = hot
	for num := range drop {
		s.slots[num].onAir, s.slots[num].lastSeen = record{}, 0
	}
	s.mu.Unlock()
	return plays, s.db.Update(func(tx *bolt.Tx) error {
		return errors.Join(s.replaceLog(tx), s.putOnAir(tx), s.putCounts(tx), s.deleteTitles(tx, s.unplayed(titles)))
	})
}

// replaceLog writes s.hot as the whole log.
func (s *Store) replaceLog(tx *bolt.Tx) error {
	if err := tx.DeleteBucket([]byte(logBucket)); err != nil {
		return err
	}
	b, err := tx.CreateBucket([]byte(logBucket))
	if err != nil {
		return err
	}
	return errors.Join(b.SetSequence(s.seq), putLog(tx, s.seq, s.hot))
}

// unplayed returns those of the titles that no station has played, hidden ones included.
func (s *Store) unplayed(titles map[uint32]bool) (left []uint32) {
	for _, p := range s.hot {
		delete(titles, p.title)
	}
	for title := range titles {
		if s.dict.titles[title].plays == 0 &&
			!slices.ContainsFunc(s.segments, func(seg *segment) bool { return len(seg.runs(byTitle, title)) > 0 }) {
			left = append(left, title)
		}
	}
	return left
}

func (s *Store) deleteTitles(tx *bolt.Tx, nums []uint32) error {
	titles, tracks := tx.Bucket([]byte(titlesBucket)), tx.Bucket([]byte(tracksBucket))
	for _, num := range nums {
		if err := titles.Delete(key32(num)); err != nil {
			return err
		}
	}
	for _, num := range nums {
		track := s.dict.titles[num].track
		if track == 0 {
			continue
		}
		title := s.dict.tracks[track].newestTitle
		for title != 0 && titles.Get(key32(title)) == nil {
			title = s.dict.titles[title].sibling
		}
		if stored := (decoder{rest: tracks.Get(key32(track))}); title == 0 && stored.more() {
			s.mu.Lock()
			delete(s.dict.trackByID, hashID(stored.uint()))
			s.mu.Unlock()
			if err := tracks.Delete(key32(track)); err != nil {
				return err
			}
		}
	}
	return nil
}
