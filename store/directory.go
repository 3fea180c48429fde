package store

import "strings"

// Listing is a station's standing with the directory.
type Listing uint8

// The standings, in the order of their claim to the traffic budget.
const (
	// ByAdmin stations were added, or imported from a list of URLs.
	ByAdmin Listing = iota
	// Imported stations came from a file of the directory's records. The directory drops neither kind.
	Imported
	Listed
	// Unlisted stations left the directory, or the admin's choice from it. They are no longer read.
	Unlisted
)

// Wanted reports whether the station is to be read, budget permitting.
func (st *Station) Wanted() bool { return st.Listing != Unlisted || st.Followed }

// Synced counts what a sync did.
type Synced struct{ Added, Updated, Unlisted int }

// Sync takes in the directory's stations in one commit. Each must have an id. A new one waits, unseen, until Take.
// chosen says whether the admin wants list[i]. Stations that list lacks are only dropped when it is complete.
// Corrections, opt-outs and the admin's removals all stand.
func (s *Store) Sync(list []Details, chosen func(i int) bool, complete bool) (result Synced, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	staged, seen := map[StationNum]*Station{}, map[string]bool{}
	next := StationNum(len(s.slots))
	unlist := func(st Station) {
		if st.Listing == Listed {
			// Without history, there is nothing to show of it.
			st.Listing, st.Waiting = Unlisted, !st.Followed && s.slots[st.Num].onAir.title == 0
			staged[st.Num] = &st
			result.Unlisted++
		}
	}
	for i := range list {
		d := &list[i]
		var old *Station
		key := strings.ToLower(d.ID)
		if sl := s.byID[key]; sl != nil {
			old = sl.station
		}
		repeated := seen[key]
		switch seen[key] = true; {
		case repeated, old == nil && !chosen(i), old != nil && old.Removed, s.refuses(old, d) != nil:
		case old == nil:
			st, _ := merge(nil, d)
			st.Num, st.Listing, st.Waiting = next, Listed, true
			staged[next] = st
			next++
			result.Added++
		case !chosen(i) && old.Listing >= Listed && !old.Followed && s.refuses(nil, d) == nil:
			unlist(*old)
		default:
			st, outcome := merge(old, d)
			if st.Listing == Unlisted {
				st.Listing, outcome = Listed, Updated
			}
			if outcome != Unchanged {
				staged[st.Num] = st
				result.Updated++
			}
		}
	}
	for _, sl := range s.slots[1:] {
		if complete && !seen[strings.ToLower(sl.station.ID)] {
			unlist(*sl.station)
		}
	}
	return result, s.commitStations(staged)
}

// WaitingStations lists the directory's stations that have not been taken. They are shown nowhere: their
// robots.txt has never been read, so their operators could not opt out.
func (s *Store) WaitingStations() []*Station {
	return s.stationsWhere(func(sl *slot) bool {
		return sl.station.Waiting && sl.station.Listing == Listed && !sl.station.Removed && !sl.excluded
	})
}

// Take shows waiting stations.
func (s *Store) Take(stations []*Station) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	staged := map[StationNum]*Station{}
	for _, given := range stations {
		if st := *s.slots[given.Num].station; st.Waiting && st.Listing == Listed {
			st.Waiting = false
			staged[st.Num] = &st
		}
	}
	return s.commitStations(staged)
}

// Popularity weighs the directory's votes, which add up for ever, and its clicks, which are those of lately.
func (d *Details) Popularity() int { return d.Votes + 10*d.Clicks }

// Claim is the popularity by which stations compete for a place. One that has a place counts double, or the
// daily churn of clicks would swap stations at the margin.
func Claim(popularity int, placed bool) int {
	if placed {
		return 2*popularity + 1
	}
	return popularity
}
