package store

import (
	"encoding/binary"
	"errors"
	"maps"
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
	if err := errors.Join(s.canOpenHistory(), s.recount()); err != nil {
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
	if err := s.titlesGivenBy(drop, titles); err != nil {
		return 0, err
	}
	slices.Sort(owners)
	dropped := func(p record) bool { return drop[p.station] }
	s.pastVersion.Add(1) // first, as a kept chart cannot take out plays that have gone

	for _, seg := range slices.Clone(s.segments) {
		if len(seg.runs(byStation, owners...)) > 0 {
			if err := s.writeSegment(&rewrite{target: s.newSegment(seg.span), inputs: []*segment{seg}, drop: dropped}); err != nil {
				return 0, err
			}
		}
	}
	hot := slices.DeleteFunc(slices.Clone(s.hot), dropped)
	s.mu.Lock()
	s.hot = hot
	s.feed.plays = slices.DeleteFunc(slices.Clone(s.feed.plays), func(p fed) bool { return dropped(p.record) })
	for num := range drop {
		s.slots[num].onAir, s.slots[num].lastSeen = record{}, 0
	}
	s.mu.Unlock()
	s.keepUnsealed(titles)
	return plays, s.db.Update(func(tx *bolt.Tx) error {
		return errors.Join(s.replaceLog(tx), s.putOnAir(tx), s.putCounts(tx), s.putFeed(tx), s.deleteTitles(tx, titles))
	})
}

// titlesGivenBy adds the titles that the stations gave first. Some are in no play: an import passed over their
// row, or a purge was cut short.
func (s *Store) titlesGivenBy(stations map[StationNum]bool, titles map[uint32]bool) error {
	return s.db.View(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte(titlesBucket)).ForEach(func(k, v []byte) error {
			if station, _ := binary.Uvarint(v); stations[StationNum(station)] {
				titles[binary.BigEndian.Uint32(k)] = true
			}
			return nil
		})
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

// keepUnsealed leaves in titles those that no history file has. It is called with s.sealing held.
func (s *Store) keepUnsealed(titles map[uint32]bool) {
	for _, seg := range s.segments {
		if whole := seg.eachRun(byTitle, slices.Sorted(maps.Keys(titles)), func(u *unpacker) { delete(titles, u.owner) }); !whole || seg.damaged.Load() != nil {
			clear(titles) // it may yet be mended
		}
	}
}

// deleteTitles deletes those of the titles that the log does not have, and the tracks that are left without any.
// It is called with s.writing held.
func (s *Store) deleteTitles(tx *bolt.Tx, unsealed map[uint32]bool) (err error) {
	for _, p := range s.hot {
		delete(unsealed, p.title)
	}
	titles, nums := tx.Bucket([]byte(titlesBucket)), slices.Sorted(maps.Keys(unsealed))
	for _, num := range nums {
		err = errors.Join(err, titles.Delete(key32(num)))
	}
	for _, num := range nums {
		track := s.dict.titles[num].track
		title := s.dict.tracks[track].newestTitle
		for track != 0 && title != 0 && titles.Get(key32(title)) == nil {
			title = s.dict.titles[title].sibling
		}
		if title == 0 {
			err = errors.Join(err, s.deleteTrack(tx, track))
		}
	}
	return err
}

func (s *Store) deleteTrack(tx *bolt.Tx, num TrackNum) error {
	tracks := tx.Bucket([]byte(tracksBucket))
	stored := decoder{rest: tracks.Get(key32(num))}
	if !stored.more() {
		return nil
	}
	s.mu.Lock()
	delete(s.dict.trackByID, hashID(stored.uint()))
	s.mu.Unlock()
	return errors.Join(tracks.Delete(key32(num)), tx.Bucket([]byte(matchesBucket)).Delete(key32(num)),
		tx.Bucket([]byte(spellingsBucket)).Delete(key32(s.dict.tracks[num].spelling)))
}
