package store

import (
	"time"

	bolt "go.etcd.io/bbolt"
)

// Airing is a station's newest play in brief, cheap enough to scan for all stations.
type Airing struct {
	Station *Station
	// Title changes whenever the title does, and is the same for stations that spell it the same.
	Title       uint32
	Track       TrackNum // 0 when it is no song
	First, Last time.Time
	Interval    time.Duration
}

func (s *Store) setOnAir(p record) {
	sl := s.slots[p.station]
	sl.onAir, sl.track = p, s.dict.titles[p.title].track
}

// Stale reports whether the title can no longer be taken to be on air.
func (a *Airing) Stale(now time.Time) bool { return stale(a.Last, a.Interval, now) }

// EachAiring calls visit for every station that has a title, by rising number.
// It holds a lock, so visit must be quick and must not call the store.
func (s *Store) EachAiring(visit func(Airing)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, sl := range s.slots[1:] {
		if sl.onAir.title != 0 && !sl.hidden {
			visit(sl.airing())
		}
	}
}

// NowPlaying returns the newest play of each station, in the order given.
// Stations without a title are left out.
func (s *Store) NowPlaying(nums ...StationNum) (plays []Play, err error) {
	var slots []slot
	for _, num := range nums {
		if sl, shown := s.slotCopy(num); shown && sl.onAir.title != 0 {
			slots = append(slots, sl)
		}
	}
	// The transaction begins after the copies, so that it has every title that they name.
	err = s.db.View(func(tx *bolt.Tx) error {
		for i := range slots {
			if play, ok := s.resolve(tx, &slots[i]); ok {
				plays = append(plays, play)
			}
		}
		return nil
	})
	return plays, err
}

// HeardOn is a track with the number of streams that have it on air.
type HeardOn struct {
	Track    *Track
	Stations int
}

// MostOnAir returns the tracks that most streams have on air, two at least, in one country or for "" in all.
func (s *Store) MostOnAir(country string, limit int) (list []HeardOn, err error) {
	var inCountry func(*Station) bool
	if country != "" {
		inCountry = func(st *Station) bool { return st.Country == country }
	}
	now, further, top := time.Now(), map[TrackNum]uint32{}, mostPlayed{limit: limit}
	s.mu.RLock()
	seen := make([]uint64, len(s.dict.tracks)/64+1) // most tracks are on one stream, and need no count
	for _, sl := range s.slots[1:] {
		if sl.onAir.title == 0 || sl.track == 0 || stale(unix(sl.lastSeen), sl.interval, now) || !sl.countsAmong(inCountry) {
			continue
		}
		if seen[sl.track/64]>>(sl.track%64)&1 != 0 {
			further[sl.track]++
		}
		seen[sl.track/64] |= 1 << (sl.track % 64)
	}
	s.mu.RUnlock()
	for track, streams := range further {
		top.offer(track, streams)
	}
	tracks, err := s.Tracks(top.tracks())
	for _, t := range tracks {
		list = append(list, HeardOn{t, 1 + int(further[t.Num])})
	}
	return list, err
}

// Small reports that any pass over the store is quick, however long a busy machine makes one take. Its results need not be kept.
func (s *Store) Small() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.slots) < 500 && len(s.dict.titles) < 10_000 && s.dict.plays < 10_000
}

// Totals is the size of what is shown.
type Totals struct {
	Stations, OnAir, Tracks int
	Plays                   int64
}

// Totals counts what is shown.
func (s *Store) Totals(now time.Time) (t Totals) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, sl := range s.slots[1:] {
		if !sl.hidden {
			t.Stations++
			if sl.onAir.title != 0 && !stale(unix(sl.lastSeen), sl.interval, now) {
				t.OnAir++
			}
		}
	}
	t.Tracks, t.Plays = s.dict.playedTracks, s.dict.plays
	return t
}
