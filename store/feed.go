package store

import (
	"cmp"
	"slices"

	bolt "go.etcd.io/bbolt"
)

const (
	// feedLength is how far a follower may fall behind: over four minutes of the whole directory.
	feedLength = 1 << 16
	feedKey    = "feed"
)

// feed is the newest plays under their sequence numbers. Unlike the log, it is not emptied each hour.
type feed struct {
	plays []fed  // shared with readers, so never changed in place
	saved uint64 // how far it went when it was last saved
	more  chan struct{}
}

type fed struct {
	record
	seq uint64
}

// add skips what the feed has already, as it has part of the log after a start.
func (f *feed) add(firstSeq uint64, plays []record) {
	if len(plays) == 0 {
		return
	}
	for i, p := range plays {
		if seq := firstSeq + uint64(i); seq > f.saved {
			f.plays = append(f.plays, fed{p, seq})
		}
	}
	f.plays = f.plays[max(0, len(f.plays)-feedLength):]
	close(f.more)
	f.more = make(chan struct{})
}

// MorePlays is closed at the next commit of plays. Take it before calling PlaysAfter, so that none is slept through.
func (s *Store) MorePlays() <-chan struct{} {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.feed.more
}

// PlaysAfter returns up to limit plays that were read after the one numbered seq, oldest first, and the number to
// go on from. Imported plays are not among them.
func (s *Store) PlaysAfter(seq uint64, limit int) (plays []Play, next uint64, err error) {
	s.mu.RLock()
	start, _ := slices.BinarySearchFunc(s.feed.plays, seq+1, func(p fed, seq uint64) int { return cmp.Compare(p.seq, seq) })
	some := s.feed.plays[start:]
	if next = s.seq; len(some) > limit {
		some, next = some[:limit], some[limit].seq-1
	}
	s.mu.RUnlock()
	if len(some) == 0 {
		return nil, next, nil
	}
	err = s.db.View(func(tx *bolt.Tx) error {
		for _, p := range some {
			sl, shown := s.slotCopy(p.station)
			if p.first != sl.onAir.first {
				sl = slot{station: sl.station, onAir: p.record, lastSeen: p.first}
			}
			if play, ok := s.resolve(tx, &sl); ok && shown {
				play.Seq, play.Duplicate = p.seq, !s.counted(p.station)
				plays = append(plays, play)
			}
		}
		return nil
	})
	return plays, next, err
}

// DuplicateAmong is p.Duplicate as if there were only the stations that keep accepts, of which p's must be one.
// keep must not call the store.
func (s *Store) DuplicateAmong(p *Play, keep func(*Station) bool) bool {
	if !p.Duplicate {
		return false
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return !s.slots[p.Station.Num].countsAmong(keep)
}

// putFeed saves the feed whenever the log, from which it is otherwise made again, is cut.
func (s *Store) putFeed(tx *bolt.Tx) error {
	var e encoder
	var seq uint64
	records := make([]record, len(s.feed.plays))
	e.uint(uint64(len(records)))
	for i, p := range s.feed.plays {
		e.uint(p.seq - seq)
		records[i], seq = p.record, p.seq
	}
	e.uint(s.seq)
	return putWhole(tx, feedKey, append(e, encodeBatch(records)...))
}

func (s *Store) loadFeed(tx *bolt.Tx) error {
	d := decoder{rest: getWhole(tx, feedKey)}
	if !d.more() {
		return nil
	}
	s.feed.plays = make([]fed, d.count())
	var seq uint64
	for i := range s.feed.plays {
		seq += d.uint()
		s.feed.plays[i].seq = seq
	}
	s.feed.saved = d.uint()
	records, err := decodeBatch(d.rest)
	if d.err != nil || err != nil || len(records) != len(s.feed.plays) {
		return errCorrupt
	}
	for i, p := range records {
		s.feed.plays[i].record = p
	}
	return nil
}
