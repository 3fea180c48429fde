package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// ErrNoExclusion means that an exclusion to be removed is not on the list.
var ErrNoExclusion = errors.New("no such exclusion")

// Exclude commits exclusions and returns the stations that they took out.
// One that is already listed keeps its first cause, time and evidence.
func (s *Store) Exclude(list ...Exclusion) ([]*Station, error) {
	s.writing.Lock()
	defer s.writing.Unlock()

	// Memory comes first: an opt-out holds even when the disk fails.
	s.mu.Lock()
	var added []*Exclusion
	for _, e := range list {
		if old := s.exclusions.all[e.Key()]; old != nil {
			e = old.widened(&e)
		}
		s.exclusions.add(&e)
		added = append(added, &e)
	}
	var out []*Station
	fresh := newExclusionIndex(added...)
	covered := s.covered(&fresh)
	for _, sl := range covered {
		if sl.excluded = true; !sl.hidden {
			sl.hidden, out = true, append(out, sl.station)
		}
	}
	s.mu.Unlock()
	s.announceStations()

	err := s.db.Update(func(tx *bolt.Tx) error {
		for _, e := range added {
			v, err := json.Marshal(e)
			if err == nil {
				err = tx.Bucket([]byte(exclusionsBucket)).Put([]byte(e.Key()), v)
			}
			if err != nil {
				return err
			}
		}
		return s.putRoutes(tx, covered)
	})
	return out, errors.Join(err, s.recount())
}

func (e *Exclusion) widened(by *Exclusion) Exclusion {
	wide := *e
	wide.Streams, wide.Listed = union(e.Streams, by.Streams), union(e.Listed, by.Listed)
	wide.Note, wide.Purged = cmp.Or(e.Note, by.Note), e.Purged || by.Purged
	return wide
}

func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, v := range b {
		if !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}

// RemoveExclusions takes exclusions off the list by their keys, and returns the stations that came back.
func (s *Store) RemoveExclusions(keys ...string) ([]*Station, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	left := maps.Clone(s.exclusions.all)
	err := s.db.Update(func(tx *bolt.Tx) error {
		for _, key := range keys {
			if s.exclusions.all[key] == nil {
				return ErrNoExclusion
			}
			delete(left, key)
			if err := tx.Bucket([]byte(exclusionsBucket)).Delete([]byte(key)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	wasOut := s.OptedOutStations()
	s.mu.Lock()
	s.exclusions = newExclusionIndex(slices.Collect(maps.Values(left))...)
	s.filter(s.slots[1:])
	s.mu.Unlock()
	s.announceStations()
	return slices.DeleteFunc(wasOut, func(st *Station) bool { return !s.Shown(st.Num) }), s.recount()
}

// filter decides who is hidden. Every read relies on it.
func (s *Store) filter(slots []*slot) {
	for _, sl := range slots {
		sl.excluded = s.exclusions.coveringSlot(sl) != nil
		sl.hidden = sl.excluded || sl.station.Removed || sl.station.Waiting
	}
}

// Exclusions lists the exclusions, oldest first.
func (s *Store) Exclusions() []*Exclusion {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.SortedFunc(maps.Values(s.exclusions.all), func(a, b *Exclusion) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Key(), b.Key()))
	})
}

// Excluded returns an exclusion that forbids a request, or nil.
func (s *Store) Excluded(hop Hop) *Exclusion {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.exclusions.coveringHop(hop)
}

// ExclusionOf returns an exclusion that hides the station, or nil.
func (s *Store) ExclusionOf(num StationNum) *Exclusion {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.exclusions.coveringSlot(s.slots[num])
}

// Covered lists the stations, hidden and removed ones too, that the given exclusions cover or would cover.
func (s *Store) Covered(list ...*Exclusion) (stations []*Station) {
	x := newExclusionIndex(list...)
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, sl := range s.covered(&x) {
		stations = append(stations, sl.station)
	}
	return stations
}

func (s *Store) loadExclusions(tx *bolt.Tx) error {
	s.exclusions = newExclusionIndex()
	return tx.Bucket([]byte(exclusionsBucket)).ForEach(func(k, v []byte) error {
		var e Exclusion
		if err := json.Unmarshal(v, &e); err != nil {
			return err
		} else if e.Key() != string([]rune(string(k))) { // as JSON mends bad UTF-8
			return errCorrupt
		}
		s.exclusions.add(&e)
		return nil
	})
}
