package store

import (
	"cmp"
	"encoding/binary"
	"errors"

	bolt "go.etcd.io/bbolt"
)

// record is a play as stored. It is never changed: when it was last seen is told by the station's next
// record, as first minus gap, or by the station's slot while it is on air.
type record struct {
	station StationNum
	title   uint32
	first   uint32 // Unix seconds; strictly rising for one station
	gap     uint32 // seconds since the title before was last seen; 0 when there was none
}

// newestFirst is the order of all history.
func newestFirst(a, b record) int {
	return cmp.Or(cmp.Compare(b.first, a.first), cmp.Compare(b.station, a.station))
}

// sighting is a station's state after the readings of one batch.
type sighting struct {
	play    record
	last    uint32
	reading *Reading
}

// commit is called with s.writing held.
func (s *Store) commit(readings []Reading, routes []*slot, rows map[rowKey]*[]byte) error {
	words := s.newWords()
	var plays []record
	var seen map[StationNum]sighting
	err := s.db.View(func(tx *bolt.Tx) error {
		plays, seen = s.findPlays(tx, readings, words)
		return nil
	})
	if err == nil && len(plays)+len(routes)+len(rows) > 0 {
		err = s.db.Update(func(tx *bolt.Tx) error {
			return errors.Join(words.put(tx), putLog(tx, s.seq+uint64(len(plays)), plays), s.putRoutes(tx, routes), putRows(tx, rows))
		})
	}
	if err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	words.apply()
	s.feed.add(s.seq+1, plays)
	s.seq += uint64(len(plays))
	s.hot = append(s.hot, plays...)
	for _, p := range plays {
		if !s.slots[p.station].uncounted {
			s.dict.count(p.title, 1)
		}
	}
	for num, now := range seen {
		sl := s.slots[num]
		s.setOnAir(now.play)
		sl.lastSeen, sl.method, sl.interval = now.last, now.reading.Method, now.reading.Interval
	}
	s.unsaved = s.unsaved || len(seen) > 0
	return nil
}

func (s *Store) findPlays(tx *bolt.Tx, readings []Reading, words *newWords) ([]record, map[StationNum]sighting) {
	var plays []record
	seen := make(map[StationNum]sighting, len(readings))
	for i := range readings {
		r := &readings[i]
		if !s.Shown(r.Station) {
			continue
		}
		now, ok := seen[r.Station]
		if !ok {
			now = sighting{play: s.slots[r.Station].onAir, last: s.slots[r.Station].lastSeen}
		}
		at := uint32(r.At.Unix())
		current, err := decodeTitle(words.title(tx, now.play.title))
		if r.Parse != nil && (err != nil || current.raw != r.Title.Raw) {
			r.Title, r.Parse = r.Parse(s.slots[r.Station].station, r.Title.Raw, r.Title.Marked), nil
		}
		if err != nil || !words.continues(&current, &r.Title) {
			// A clock that went back must not reorder a station's plays.
			at = max(at, now.last+1)
			play := record{station: r.Station, title: words.intern(tx, r.Station, &r.Title), first: at}
			if now.play.title != 0 {
				play.gap = at - now.last
			}
			now.play, plays = play, append(plays, play)
		}
		now.last, now.reading = max(now.last, at), r
		seen[r.Station] = now
	}
	return plays, seen
}

// putLog writes a batch under the sequence number of its last play.
func putLog(tx *bolt.Tx, seq uint64, plays []record) error {
	if len(plays) == 0 {
		return nil
	}
	b := appending(tx, logBucket)
	return errors.Join(b.Put(binary.BigEndian.AppendUint64(nil, seq), encodeBatch(plays)), b.SetSequence(max(seq, b.Sequence())))
}

func encodeBatch(plays []record) []byte {
	var e encoder
	var before uint32
	for _, p := range plays {
		e.uint(uint64(p.station))
		e.uint(uint64(p.title))
		e.int(int64(p.first) - int64(before))
		e.uint(uint64(p.gap))
		before = p.first
	}
	return e
}

func decodeBatch(v []byte) ([]record, error) {
	var plays []record
	var before int64
	d := decoder{rest: v}
	for d.more() {
		p := record{station: StationNum(d.uint()), title: uint32(d.uint())}
		before += d.int()
		p.first, p.gap = uint32(before), uint32(d.uint())
		plays = append(plays, p)
	}
	return plays, d.err
}

// loadLog replays what came after the checkpoints.
func (s *Store) loadLog(tx *bolt.Tx) error {
	log, counted := tx.Bucket([]byte(logBucket)), s.seq
	s.seq = log.Sequence()
	return log.ForEach(func(k, v []byte) error {
		plays, err := decodeBatch(v)
		for _, p := range plays {
			if int(p.station) >= len(s.slots) || int(p.title) >= len(s.dict.titles) {
				return errCorrupt
			}
			sl := s.slots[p.station]
			if p.first > sl.onAir.first {
				s.setOnAir(p)
				sl.lastSeen = p.first
			}
			if binary.BigEndian.Uint64(k) > counted && !sl.uncounted {
				s.dict.count(p.title, 1)
			}
		}
		s.hot = append(s.hot, plays...)
		s.feed.add(binary.BigEndian.Uint64(k)+1-uint64(len(plays)), plays)
		return err
	})
}

// Seq is the sequence number of the newest play.
func (s *Store) Seq() uint64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.seq
}
