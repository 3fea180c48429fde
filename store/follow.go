package store

import "errors"

// ErrTooManyFollowed means that the admin follows as many stations as may be.
var ErrTooManyFollowed = errors.New("the limit of followed stations is reached")

// Follow marks a station for the shorter interval, unless the admin follows limit others, or takes the mark away.
// Where the limit is reached with stations that wishlists follow, one of those makes room.
func (s *Store) Follow(id string, follow bool, limit int) (*Station, error) {
	return s.editStation(id, func(st *Station) error {
		if follow && !st.Followed {
			own, lists := s.followed()
			if len(own) >= limit {
				return ErrTooManyFollowed
			}
			if !st.ListFollowed && len(own)+len(lists) >= limit {
				last := *lists[len(lists)-1]
				last.ListFollowed = false
				if err := s.commitStations(map[StationNum]*Station{last.Num: &last}); err != nil {
					return err
				}
			}
		}
		st.Followed, st.ListFollowed, st.Waiting = follow, st.ListFollowed && !follow, st.Waiting && !follow
		return nil
	})
}

func (s *Store) followed() (own, lists []*Station) {
	return s.stationsWhere(func(sl *slot) bool { return !sl.hidden && sl.station.Followed }),
		s.stationsWhere(func(sl *slot) bool { return sl.station.ListFollowed })
}

// FollowForLists gives the shorter interval to as many of wanted, in order, as the admin's own leave room for.
func (s *Store) FollowForLists(wanted []StationNum, limit int) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	own, lists := s.followed()
	granted, staged := map[StationNum]bool{}, map[StationNum]*Station{}
	set := func(st Station, follow bool) {
		if st.ListFollowed != follow {
			st.ListFollowed, staged[st.Num] = follow, &st
		}
	}
	for _, num := range wanted {
		if st := s.slots[num].station; len(own)+len(granted) < limit && !st.Followed {
			granted[num] = true
			set(*st, true)
		}
	}
	for _, st := range lists {
		set(*st, granted[st.Num])
	}
	return s.commitStations(staged)
}
