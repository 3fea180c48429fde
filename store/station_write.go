package store

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"uuid"

	bolt "go.etcd.io/bbolt"

	"github.com/tuneping/tuneping/store/streamurl"
)

// ErrNoStation means that the station to be changed is unknown, removed or opted out.
var ErrNoStation = errors.New("no such station")

// Outcome is what PutStations did with one station.
type Outcome uint8

// The outcomes.
const (
	Added Outcome = iota + 1
	Updated
	Unchanged
	// OptedOut stations are left as they are, or not stored at all.
	OptedOut
)

// Put is the result for one station given to PutStations.
type Put struct {
	Outcome   Outcome
	Station   *Station   // nil when OptedOut
	Exclusion *Exclusion // why, when OptedOut
}

// PutStations adds or updates stations, all or none, and returns a result for each.
// Details with an id replace that station's, corrections apart. Details without one fill in the station
// that has their URL, if there is any.
func (s *Store) PutStations(list []Details) ([]Put, error) {
	s.writing.Lock()
	defer s.writing.Unlock()

	// Later details may speak of a station that earlier ones added.
	staged := map[StationNum]*Station{}
	byID, byURL := map[string]*Station{}, s.stationsByURL(list)
	next := StationNum(len(s.slots))
	results := make([]Put, len(list))
	for i := range list {
		d := &list[i]
		old := byID[strings.ToLower(d.ID)]
		if d.ID == "" {
			old = byURL[d.URL]
		} else if sl := s.byID[strings.ToLower(d.ID)]; old == nil && sl != nil {
			old = sl.station
		}
		if e := s.refuses(old, d); e != nil {
			results[i] = Put{Outcome: OptedOut, Exclusion: e}
			continue
		}
		st, outcome := merge(old, d)
		listing := ByAdmin
		if d.ID != "" {
			listing = Imported
		}
		switch {
		case old == nil:
			st.Num, st.Listing = next, listing
			next++
		case old.Listing > listing:
			if st.Listing, st.Waiting = listing, false; old.Waiting {
				outcome = Added
			}
			if d.ID == "" {
				st.Corrected |= d.given() // or the next sync would undo it
			}
		}
		if outcome != Unchanged || st.Listing != old.Listing {
			staged[st.Num], byID[strings.ToLower(st.ID)] = st, st
			if d.ID == "" {
				byURL[st.URL] = st
			}
		}
		results[i] = Put{Outcome: outcome, Station: st}
	}
	return results, s.commitStations(staged)
}

// stationsByURL finds the stations meant by the details that have no id. One that is shown wins.
func (s *Store) stationsByURL(list []Details) map[streamurl.URL]*Station {
	found := map[streamurl.URL]*Station{}
	for i := range list {
		if list[i].ID == "" {
			found[list[i].URL] = nil
		}
	}
	for _, sl := range s.slots[1:] {
		if have, wanted := found[sl.station.URL]; wanted && (have == nil || have.Removed && !sl.station.Removed) {
			found[sl.station.URL] = sl.station
		}
	}
	return found
}

// refuses also freezes a station that is out, so that a new URL cannot bring it back.
func (s *Store) refuses(old *Station, d *Details) *Exclusion {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if old != nil && int(old.Num) < len(s.slots) {
		if e := s.exclusions.coveringSlot(s.slots[old.Num]); e != nil {
			return e
		}
		return nil // an update that leads to an excluded place is stored, which hides the station
	}
	return s.exclusions.coveringDetails(d)
}

func merge(old *Station, d *Details) (*Station, Outcome) {
	if old == nil {
		st := &Station{Details: *d}
		if st.ID == "" {
			st.ID = uuid.New().String()
		}
		return st, Added
	}
	st := *old
	st.Removed = false
	if d.ID != "" {
		st.Details = *d
		st.StatusURL = cmp.Or(d.StatusURL, old.StatusURL) // no directory has that field
	} else {
		st.take(d, d.given())
	}
	st.take(&old.Details, old.Corrected)
	switch {
	case old.Removed:
		return &st, Added
	case bytes.Equal(st.encode(), old.encode()):
		return &st, Unchanged
	}
	return &st, Updated
}

// Correct sets the given fields of a station from d and keeps imports from overwriting them.
// The fields in release go back to following imports.
func (s *Store) Correct(id string, d Details, set, release Fields) (*Station, error) {
	return s.editStation(id, func(st *Station) error {
		st.take(&d, set)
		st.Corrected = st.Corrected&^release | set
		return nil
	})
}

// Retry asks the scheduler to forget a station's failures, retirement included.
func (s *Store) Retry(id string) (*Station, error) {
	return s.editStation(id, func(st *Station) error {
		st.Retries++
		return nil
	})
}

// RemoveStation takes a station out of polling and out of every answer.
func (s *Store) RemoveStation(id string) (*Station, error) {
	return s.editStation(id, func(st *Station) error {
		st.Removed, st.Followed, st.ListFollowed = true, false, false
		return nil
	})
}

func (s *Store) editStation(id string, edit func(*Station) error) (*Station, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.RLock()
	sl := s.byID[strings.ToLower(id)]
	found := sl != nil && !sl.excluded && !sl.station.Removed
	s.mu.RUnlock()
	if !found {
		return nil, ErrNoStation
	}
	st := *sl.station
	if err := edit(&st); err != nil {
		return nil, err
	}
	return &st, s.commitStations(map[StationNum]*Station{st.Num: &st})
}

func (s *Store) commitStations(staged map[StationNum]*Station) error {
	if len(staged) == 0 {
		return nil
	}
	// bbolt takes sorted keys a hundred times faster.
	nums := slices.Sorted(maps.Keys(staged))
	moved := func(st *Station) bool { return int(st.Num) < len(s.slots) && s.slots[st.Num].station.URL != st.URL }
	err := s.db.Update(func(tx *bolt.Tx) error {
		stations, routes := appending(tx, stationsBucket), tx.Bucket([]byte(routesBucket))
		for _, num := range nums {
			if err := stations.Put(key32(num), staged[num].encode()); err != nil {
				return err
			}
			if moved(staged[num]) {
				if err := routes.Delete(key32(num)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	touched := make([]*slot, len(nums))
	for i, num := range nums {
		if moved(staged[num]) {
			s.slots[num].route = nil
		}
		touched[i] = s.setStation(staged[num])
	}
	s.linkTwins()
	s.filter(touched)
	s.mu.Unlock()
	s.announceStations()
	return s.recount()
}
