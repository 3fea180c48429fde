package store

import (
	"time"

	bolt "go.etcd.io/bbolt"
)

// Two things in memory are saved now and then, and brought up to date from the log at the next start:
// what each station has on air, and the play counts.
const (
	onAirKey  = "on-air"
	countsKey = "counts"
	// reworkMark is too short to be real counts.
	reworkMark = "?"
)

func (s *Store) checkpoint() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if !s.unsaved {
		return nil
	}
	err := s.db.Update(s.putOnAir)
	s.unsaved = err != nil
	return err
}

func (s *Store) putOnAir(tx *bolt.Tx) error {
	var e encoder
	for _, sl := range s.slots[1:] {
		if e.uint(uint64(sl.onAir.title)); sl.onAir.title == 0 {
			continue
		}
		e.uint(uint64(sl.onAir.first))
		e.uint(uint64(sl.onAir.gap))
		e.uint(uint64(sl.lastSeen - sl.onAir.first))
		e.uint(uint64(sl.interval / time.Second))
		e.string(sl.method)
	}
	return putWhole(tx, onAirKey, e)
}

func (s *Store) loadOnAir(tx *bolt.Tx) error {
	d := decoder{rest: getWhole(tx, onAirKey)}
	for num := 1; d.more() && num < len(s.slots); num++ {
		title := uint32(d.uint())
		if title == 0 {
			continue
		}
		sl := s.slots[num]
		if int(title) >= len(s.dict.titles) {
			return errCorrupt
		}
		s.setOnAir(record{station: StationNum(num), title: title, first: uint32(d.uint()), gap: uint32(d.uint())})
		sl.lastSeen = sl.onAir.first + uint32(d.uint())
		sl.interval, sl.method = time.Duration(d.uint())*time.Second, d.string()
	}
	return d.err
}

// putCounts saves during a rework only that there is one, so that a start after a crash counts afresh.
func (s *Store) putCounts(tx *bolt.Tx) error {
	if s.reworking {
		return putWhole(tx, countsKey, []byte(reworkMark))
	}
	e := make(encoder, 0, len(s.slots)+len(s.dict.titles)*2)
	e.uint(s.seq)
	e.uint(uint64(len(s.slots)))
	for _, sl := range s.slots {
		e.bool(sl.uncounted)
	}
	for _, t := range s.dict.titles {
		e.uint(uint64(t.plays))
	}
	return putWhole(tx, countsKey, e)
}

// loadCounts leaves in s.seq how far the counts go.
func (s *Store) loadCounts(tx *bolt.Tx) error {
	d := decoder{rest: getWhole(tx, countsKey)}
	if s.reworking = string(d.rest) == reworkMark; s.reworking || !d.more() {
		return nil
	}
	s.seq = d.uint()
	for num := range min(d.count(), len(s.slots)) {
		s.slots[num].uncounted = d.bool()
	}
	for title := 0; d.more() && title < len(s.dict.titles); title++ {
		s.dict.count(uint32(title), int(d.uint()))
	}
	return d.err
}

// recount takes the plays of newly hidden stations and duplicates out of the counts and puts back those of stations
// that returned, so that no count tells of a station that opted out. It is called with s.writing held.
func (s *Store) recount() error {
	change, saveNeeded := map[uint32]int{}, false
	flipped := map[StationNum]int{}
	s.mu.RLock()
	for _, sl := range s.slots[1:] {
		if counts := sl.counts(); !counts && !sl.uncounted {
			flipped[sl.station.Num] = -1
		} else if counts && sl.uncounted {
			flipped[sl.station.Num] = 1
		}
	}
	s.mu.RUnlock()
	if len(flipped) == 0 {
		return nil
	}

	h := s.openHistory()
	hot := map[StationNum][]record{}
	for _, p := range h.hot {
		if flipped[p.station] != 0 {
			hot[p.station] = append(hot[p.station], p)
		}
	}
	for num, sign := range flipped {
		if s.slots[num].onAir.title == 0 {
			continue // it never played
		}
		for p := range (history{hot: hot[num], segments: h.segments}).ofStation(num, 0, endOfTime) {
			change[p.title] += sign
			saveNeeded = true
		}
	}
	h.close()

	s.mu.Lock()
	for title, by := range change {
		s.dict.count(title, by)
	}
	for num, sign := range flipped {
		s.slots[num].uncounted = sign < 0
	}
	s.mu.Unlock()
	if !saveNeeded {
		return nil
	}
	return s.db.Update(s.putCounts)
}

// putWhole gives a large value a bucket of its own, since bbolt rewrites a whole leaf for any key in it.
func putWhole(tx *bolt.Tx, name string, v []byte) error {
	b, err := tx.CreateBucketIfNotExists([]byte(name))
	if err != nil {
		return err
	}
	return b.Put([]byte(name), v)
}

func getWhole(tx *bolt.Tx, name string) []byte {
	if b := tx.Bucket([]byte(name)); b != nil {
		return b.Get([]byte(name))
	}
	return nil
}
