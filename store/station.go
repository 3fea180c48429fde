package store

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/tuneping/tuneping/store/streamurl"
)

// StationNum is a station's number inside one store. Numbers rise from 1 and are never used again.
type StationNum uint32

// Station is a stored station. One that the store hands out is shared and must not be changed.
type Station struct {
	Num StationNum
	Details
	// Corrected are the details that the admin set, which no import overwrites.
	Corrected Fields
	// Followed is by the admin, and ListFollowed by a wishlist. No station is both.
	Followed, ListFollowed bool
	// Removed stations keep their history, and come back with it when they are added again.
	Removed bool
	// Retries counts how often the admin asked for a fresh start with this station.
	Retries int
	Listing Listing
	// Waiting stations are the directory's, and hidden until the scheduler has room for them.
	Waiting bool
}

// slot is all that is held in memory for one station. What a scan of all stations reads comes first.
type slot struct {
	station  *Station
	twin     *slot    // the station before it that has the same URL
	onAir    record   // its newest play, if title is not 0
	track    TrackNum // of onAir
	lastSeen uint32
	interval time.Duration

	excluded     bool
	hidden       bool // excluded, removed or waiting
	uncounted    bool // its plays are missing from the play counts; follows counts
	routeUnsaved bool
	routeSaved   uint32   // Unix seconds
	route        []place  // where its URL last led
	hosts        []string // under which it is in the host index
	method       string
}

// counts reports whether the station's plays count. Of stations that list one stream, only the first shown does.
func (sl *slot) counts() bool { return sl.countsAmong(nil) }

// countsAmong is counts as if there were only the stations that keep accepts.
func (sl *slot) countsAmong(keep func(*Station) bool) bool {
	out := func(sl *slot) bool { return sl.hidden || keep != nil && !keep(sl.station) }
	twin := sl.twin
	for twin != nil && out(twin) {
		twin = twin.twin
	}
	return !out(sl) && twin == nil
}

// linkTwins also lends a route to the stations that have none yet, so that a new id for a URL that leads to an
// excluded place is out from the start.
func (s *Store) linkTwins() {
	last := make(map[streamurl.URL]*slot, len(s.slots))
	for _, sl := range s.slots[1:] {
		if sl.twin, last[sl.station.URL] = last[sl.station.URL], sl; sl.twin != nil && sl.route == nil {
			sl.route = sl.twin.route
		}
	}
	for _, sl := range slices.Backward(s.slots[1:]) {
		if s.byHost.note(sl); sl.twin != nil && sl.twin.route == nil {
			sl.twin.route = sl.route
		}
	}
}

func (s *Store) counted(num StationNum) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	sl := s.shown(num)
	return sl != nil && sl.counts()
}

// Station finds a station by its id.
func (s *Store) Station(id string) (*Station, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if sl := s.byID[strings.ToLower(id)]; sl != nil && !sl.hidden {
		return sl.station, true
	}
	return nil, false
}

// Shown reports whether the station is neither opted out nor removed.
func (s *Store) Shown(num StationNum) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.shown(num) != nil
}

func (s *Store) shown(num StationNum) *slot {
	if num == 0 || int(num) >= len(s.slots) || s.slots[num].hidden {
		return nil
	}
	return s.slots[num]
}

// UnfilteredStation finds a station by its id even when it is hidden, for the admin alone.
func (s *Store) UnfilteredStation(id string) (st *Station, optedOut bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if sl := s.byID[strings.ToLower(id)]; sl != nil {
		return sl.station, sl.excluded
	}
	return nil, false
}

// Stations lists the stations by rising number.
func (s *Store) Stations() []*Station {
	return s.stationsWhere(func(sl *slot) bool { return !sl.hidden })
}

// OptedOutStations lists the stations that an exclusion hides, for the admin alone.
func (s *Store) OptedOutStations() []*Station {
	return s.stationsWhere(func(sl *slot) bool { return sl.excluded && !sl.station.Removed && !sl.station.Waiting })
}

func (s *Store) stationsWhere(keep func(*slot) bool) []*Station {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var list []*Station
	for _, sl := range s.slots[1:] {
		if keep(sl) {
			list = append(list, sl.station)
		}
	}
	return list
}

// StationsVersion rises whenever the answer of Stations changes.
func (s *Store) StationsVersion() uint64 { return s.stationsVersion.Load() }

// StationsChanged wakes its one receiver, the scheduler, after StationsVersion rose.
func (s *Store) StationsChanged() <-chan struct{} { return s.changed }

func (s *Store) announceStations() {
	s.stationsVersion.Add(1)
	signal(s.changed)
}

func (s *Store) loadStations(tx *bolt.Tx) error {
	return tx.Bucket([]byte(stationsBucket)).ForEach(func(k, v []byte) error {
		st, err := decodeStation(v)
		if err != nil {
			return err
		}
		if st.Num = StationNum(binary.BigEndian.Uint32(k)); int(st.Num) != len(s.slots) {
			return errCorrupt
		}
		s.setStation(st)
		return nil
	})
}

func (s *Store) setStation(st *Station) *slot {
	if int(st.Num) == len(s.slots) {
		s.slots = append(s.slots, &slot{})
	}
	sl := s.slots[st.Num]
	if sl.station != nil && sl.station.ID != st.ID {
		delete(s.byID, strings.ToLower(sl.station.ID))
	}
	sl.station, s.byID[strings.ToLower(st.ID)] = st, sl
	return sl
}

func (st *Station) encode() []byte {
	e := make(encoder, 0, 256)
	for _, v := range []string{st.ID, st.Name, st.Homepage, st.Country, st.Language, st.Codec} {
		e.string(v)
	}
	for _, u := range []streamurl.URL{st.URL, st.ResolvedURL, st.StatusURL} {
		e.string(u.Scheme)
		e.string(u.Host)
		e.uint(uint64(u.Port))
		e.string(u.Target)
	}
	for _, v := range []int{st.Bitrate, st.Votes, st.Clicks, st.Retries, int(st.Corrected), int(st.Listing)} {
		e.int(int64(v))
	}
	for _, v := range []bool{st.HLS, st.Followed, st.Removed, st.Waiting, st.ListFollowed} {
		e.bool(v)
	}
	e.uint(uint64(len(st.Tags)))
	for _, tag := range st.Tags {
		e.string(tag)
	}
	return e
}

func decodeStation(v []byte) (*Station, error) {
	d, st := decoder{rest: v}, &Station{}
	// Every field is a slice of one copy, which saves a dozen allocations a station at each start.
	whole := string(v)
	text := func() string {
		n := len(d.bytes())
		end := len(v) - len(d.rest)
		return whole[end-n : end]
	}
	for _, p := range []*string{&st.ID, &st.Name, &st.Homepage, &st.Country, &st.Language, &st.Codec} {
		*p = text()
	}
	for _, u := range []*streamurl.URL{&st.URL, &st.ResolvedURL, &st.StatusURL} {
		*u = streamurl.URL{Scheme: text(), Host: text(), Port: uint16(d.uint()), Target: text()}
	}
	for _, p := range []*int{&st.Bitrate, &st.Votes, &st.Clicks, &st.Retries} {
		*p = int(d.int())
	}
	st.Corrected, st.Listing = Fields(d.int()), Listing(d.int())
	st.HLS, st.Followed, st.Removed, st.Waiting, st.ListFollowed = d.bool(), d.bool(), d.bool(), d.bool(), d.bool()
	for range d.count() {
		st.Tags = append(st.Tags, text())
	}
	return st, d.err
}
