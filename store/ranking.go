package store

// AiringTitles fills into, by station number, with the Title of each station's Airing, or 0 where it shows none.
func (s *Store) AiringTitles(into []uint32) []uint32 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	into = append(into[:0], 0)
	for _, sl := range s.slots[1:] {
		title := sl.onAir.title
		if sl.hidden {
			title = 0
		}
		into = append(into, title)
	}
	return into
}

// Standing is an Airing with what it is ranked by.
type Standing struct {
	Airing
	Stream StationNum // the first of the stations that list its stream
	Plays  int        // of its track
}

// EachStanding calls visit for those of the stations that show a title, in the order given.
// It holds a lock, so visit must be quick, must not call the store and must not keep the pointer.
func (s *Store) EachStanding(nums []StationNum, visit func(StationNum, *Standing)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var standing Standing
	for _, num := range nums {
		sl := s.shown(num)
		if sl == nil || sl.onAir.title == 0 {
			continue
		}
		standing.Airing, standing.Stream = sl.airing(), num
		for twin := sl.twin; twin != nil; twin = twin.twin {
			standing.Stream = twin.station.Num
		}
		standing.Plays = int(s.dict.tracks[standing.Track].plays)
		visit(num, &standing)
	}
}

func (sl *slot) airing() Airing {
	return Airing{sl.station, sl.onAir.title, sl.track, unix(sl.onAir.first), unix(sl.lastSeen), sl.interval}
}
