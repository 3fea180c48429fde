package store

import (
	"errors"

	bolt "go.etcd.io/bbolt"
)

// Parser reads a title as its station writes them. marked says that the server called it an advert.
// It must not call the store.
type Parser func(st *Station, raw string, marked bool) Title

// wordsPerCommit keeps a bulk job from holding up new plays and opt-outs for long.
const wordsPerCommit = 20_000

// beginRework empties the log and notes on disk that the counts are about to go wrong. A rework holds s.sealing.
func (s *Store) beginRework() error {
	if err := errors.Join(s.canOpenHistory(), s.Flush(), s.sealAll(nil)); err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.reworking = true
	return s.db.Update(s.putCounts)
}

// endRework counts all history afresh. It reads the files without keeping the writer waiting.
func (s *Store) endRework() error {
	defer s.pastVersion.Add(1)
	s.mu.RLock()
	counts, counted := make([]uint32, len(s.dict.titles)), make([]bool, len(s.slots))
	for _, sl := range s.slots[1:] {
		counted[sl.station.Num] = sl.counts()
	}
	s.mu.RUnlock()
	newestSealed := make([]uint32, len(counted))
	var run []record
	for _, seg := range s.segments {
		// A damaged file counts as far as it can be read.
		for wk := (&walker{seg: seg, side: byStation}); wk.advance() == nil && int64(wk.owner) < int64(len(counted)); {
			run = wk.appendRun(run[:0])
			for _, p := range run {
				if newestSealed[p.station] = max(newestSealed[p.station], p.first); counted[p.station] && int(p.title) < len(counts) {
					counts[p.title]++
				}
			}
		}
	}

	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	counts = append(counts, make([]uint32, len(s.dict.titles)-len(counts))...)
	for num, sl := range s.slots {
		sl.uncounted = num >= len(counted) || !counted[num]
	}
	for _, p := range s.hot {
		if !s.slots[p.station].uncounted && p.first > newestSealed[p.station] {
			counts[p.title]++
		}
	}
	for title, plays := range counts {
		s.dict.count(uint32(title), int(plays)-int(s.dict.titles[title].plays))
	}
	s.mu.Unlock()
	s.reworking = false
	return errors.Join(s.recount(), s.db.Update(func(tx *bolt.Tx) error { return errors.Join(s.putCounts(tx), s.putOnAir(tx), s.putFeed(tx)) }))
}
