package wishlist

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
)

// Follow is a station that a list asked to have read more often.
type Follow struct {
	StationID string `json:"station_id"`
	Name      string `json:"name"`
	Granted   bool   `json:"granted" doc:"False while the instance's followed stations are all taken."`
}

func (s *Service) follows(l *list) []Follow {
	follows := []Follow{}
	for _, id := range l.Follows {
		if st, shown := s.Store.Station(id); shown {
			follows = append(follows, Follow{st.ID, st.Name, st.Followed || st.ListFollowed})
		}
	}
	return follows
}

// Follow asks for the shorter interval on a station, or takes that back.
func (o Owner) Follow(stationID string, follow bool) error {
	st, shown := o.s.Store.Station(stationID)
	if !shown {
		return badInput("there is no such station")
	}
	err := o.change(func(l *list) error {
		var others []string
		for _, f := range o.s.follows(l) {
			if f.StationID != st.ID {
				others = append(others, f.StationID)
			}
		}
		switch {
		case !follow:
			l.Follows = others
		case len(others) >= MaxFollows:
			return badInput("a list follows at most %d stations", MaxFollows)
		case !slices.Contains(l.Follows, st.ID):
			l.Follows = slices.Concat(others, []string{st.ID})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return o.s.shareFollows()
}

// Follows reports whether the list follows the station.
func (o Owner) Follows(stationID string) (found bool) {
	_ = o.read(func(l *list) { found = slices.Contains(l.Follows, stationID) }) // a list that has gone follows none
	return found
}

func (s *Service) followsChanged(l *list) {
	if len(l.Follows) > 0 {
		select {
		case s.refollow <- struct{}{}:
		default:
		}
	}
}

// shareFollows ranks the wanted stations so that every list gets its first before any gets its second.
// Within a round, a station that more lists want comes first, and then that of the older list.
func (s *Service) shareFollows() error {
	type claim struct{ round, lists, order int }
	claims := map[store.StationNum]claim{}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range slices.SortedFunc(maps.Values(s.lists), oldestFirst) {
		if !s.active(l) || !l.Admin && time.Since(l.Opened) > FollowsLapse {
			continue
		}
		round := 0
		for _, id := range l.Follows {
			if st, shown := s.Store.Station(id); shown && !st.Followed {
				c, known := claims[st.Num]
				if !known {
					c = claim{round: round, order: len(claims)}
				}
				claims[st.Num] = claim{min(c.round, round), c.lists + 1, c.order}
				round++
			}
		}
	}
	return s.Store.FollowForLists(slices.SortedFunc(maps.Keys(claims), func(a, b store.StationNum) int {
		x, y := claims[a], claims[b]
		return cmp.Or(cmp.Compare(x.round, y.round), cmp.Compare(y.lists, x.lists), cmp.Compare(x.order, y.order))
	}), policy.MaxFollowed)
}
