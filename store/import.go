package store

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// PastPlay is a play from outside. Times are Unix seconds, and not in the future.
type PastPlay struct {
	Station     StationNum
	First, Last uint32
	Marked      bool
	Raw         string
}

// Import adds plays to history, and returns how many were new. A play is known already where its station has one
// that began in that second, or one with its title that was on air while it was. It may reorder each batch.
// After a crash in the middle it can be run again.
func (s *Store) Import(batches iter.Seq2[[]PastPlay, error], parse Parser) (added int, err error) {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	if err := s.beginRework(); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.endRework()) }()
	for plays, err := range batches {
		if err != nil {
			return added, err
		}
		n, err := s.importBatch(plays, parse)
		if added += n; err != nil {
			return added, err
		}
	}
	return added, nil
}

// timedPlay is a record with its last sighting, which the record after it will have to tell.
type timedPlay struct {
	record
	last     uint32
	imported bool
}

func (s *Store) importBatch(plays []PastPlay, parse Parser) (added int, err error) {
	slices.SortStableFunc(plays, func(a, b PastPlay) int {
		return cmp.Or(cmp.Compare(a.Station, b.Station), cmp.Compare(a.First, b.First))
	})
	timed, err := s.internPast(oneASecond(plays), parse)
	if err = errors.Join(err, s.sealAll(nil)); err != nil {
		return 0, err
	}
	var records []record
	var newest []timedPlay
	for len(timed) > 0 {
		n := slices.IndexFunc(timed, func(p timedPlay) bool { return p.station != timed[0].station })
		if n < 0 {
			n = len(timed)
		}
		woven := weave(s.playsAround(timed[0].station, timed[0].first, timed[n-1].first), timed[:n])
		for i, p := range woven {
			if p.imported {
				added++
			}
			if i > 0 && (p.imported || woven[i-1].imported) {
				p.gap = p.first - min(woven[i-1].last, p.first-1)
			}
			if p.imported || p.gap != woven[i].gap {
				if records = append(records, p.record); i == len(woven)-1 {
					newest = append(newest, p)
				}
			}
		}
		timed = timed[n:]
	}
	return added, errors.Join(s.advanceOnAir(newest), s.sealAll(records))
}

// oneASecond drops repeated rows, and moves a station's different titles of one second apart.
func oneASecond(plays []PastPlay) []PastPlay {
	kept, sameSecond := plays[:0], 0 // kept[sameSecond:] were given the same station and second
	var given uint32
	for _, p := range plays {
		first := len(kept) == 0 || kept[len(kept)-1].Station != p.Station
		if first || p.First != given {
			sameSecond, given = len(kept), p.First
		}
		if slices.ContainsFunc(kept[max(sameSecond, len(kept)-hour):], func(o PastPlay) bool { return o.Raw == p.Raw }) {
			continue
		}
		if !first {
			p.First = max(p.First, kept[len(kept)-1].First+1)
		}
		kept = append(kept, p)
	}
	return kept
}

// internPast parses each title once for a station.
func (s *Store) internPast(plays []PastPlay, parse Parser) ([]timedPlay, error) {
	type said struct {
		station StationNum
		marked  bool
		raw     string
	}
	timed := make([]timedPlay, len(plays))
	for done := 0; done < len(plays); {
		var titles []Title
		var stations []StationNum
		start, known := done, map[said]uint32{}
		for ; done < len(plays) && len(titles) < wordsPerCommit; done++ {
			p := &plays[done]
			i, found := known[said{p.Station, p.Marked, p.Raw}]
			if !found {
				s.mu.RLock()
				st := s.slots[p.Station].station
				s.mu.RUnlock()
				i, titles, stations = uint32(len(titles)), append(titles, parse(st, p.Raw, p.Marked)), append(stations, p.Station)
				known[said{p.Station, p.Marked, p.Raw}] = i
			}
			timed[done] = timedPlay{record{station: p.Station, title: i, first: p.First}, max(p.First, p.Last), true}
		}
		nums := make([]uint32, len(titles))
		err := s.addWords(func(tx *bolt.Tx, words *newWords) {
			for i := range titles {
				nums[i] = words.intern(tx, stations[i], &titles[i])
			}
		})
		if err != nil {
			return nil, err
		}
		for i := start; i < done; i++ {
			timed[i].title = nums[timed[i].title]
		}
	}
	return timed, nil
}

// playsAround returns the station's plays from first to last and one on either side, oldest first.
func (s *Store) playsAround(num StationNum, first, last uint32) (plays []timedPlay) {
	h := s.openHistory()
	defer h.close()
	s.mu.RLock()
	onAir, seen := s.slots[num].onAir, s.slots[num].lastSeen
	s.mu.RUnlock()
	if onAir.first > last {
		_, next := h.following(record{station: num, first: last}, onAir)
		plays = append(plays, timedPlay{record: next, last: seen})
	}
	for p := range h.ofStation(num, 0, last+1) {
		if len(plays) > 0 {
			seen = lastSeen(p, plays[len(plays)-1].record)
		}
		if plays = append(plays, timedPlay{record: p, last: seen}); p.first < first {
			break
		}
	}
	slices.Reverse(plays)
	return plays
}

// weave puts the imported plays that are new among the stored ones. Both are oldest first.
func weave(stored, imported []timedPlay) (all []timedPlay) {
	var before timedPlay
	for _, p := range imported {
		for ; len(stored) > 0 && stored[0].first <= p.first; stored = stored[1:] {
			before, all = stored[0], append(all, stored[0])
		}
		overlaps := func(o timedPlay) bool { return p.title == o.title && p.first <= o.last && o.first <= p.last }
		if p.first != before.first && !overlaps(before) && (len(stored) == 0 || !overlaps(stored[0])) {
			all = append(all, p)
		}
	}
	return append(all, stored...)
}

// advanceOnAir makes an imported play its station's newest, where it is, so that live plays come after it.
// Nobody confirms it, so it is stale.
func (s *Store) advanceOnAir(newest []timedPlay) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	for _, p := range newest {
		switch sl := s.slots[p.station]; {
		case p.first > sl.onAir.first:
			s.setOnAir(p.record)
			sl.lastSeen, sl.method, sl.interval = p.last, "", 0
		case p.first == sl.onAir.first:
			sl.onAir.gap = p.gap
		}
	}
	s.mu.Unlock()
	return s.db.Update(s.putOnAir)
}
