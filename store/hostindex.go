package store

import (
	"cmp"
	"slices"
)

// hostIndex lists the stations that have ever had a host in their URLs or their route. It spares the refusals of a
// first run, which come by the thousand, a pass over all stations each.
type hostIndex map[string][]*slot

func (x hostIndex) note(sl *slot) {
	add := func(host string) {
		if host != "" && !slices.Contains(sl.hosts, host) {
			sl.hosts, x[host] = append(sl.hosts, host), append(x[host], sl)
		}
	}
	add(sl.station.URL.Host)
	add(sl.station.ResolvedURL.Host)
	add(sl.station.StatusURL.Host)
	for _, p := range sl.route {
		add(p.host)
	}
}

// covered returns the slots that the exclusions cover, by rising number.
func (s *Store) covered(x *exclusionIndex) []*slot {
	var slots []*slot
	if len(x.domains)+len(x.addresses)+len(x.stations) > 0 {
		slots = slices.Clone(s.slots[1:])
	} else {
		for host := range x.hosts {
			slots = append(slots, s.byHost[host]...)
		}
		for host := range x.streamHosts {
			slots = append(slots, s.byHost[host]...)
		}
		for u := range x.listed {
			slots = append(slots, s.byHost[u.Host]...)
		}
		slices.SortFunc(slots, func(a, b *slot) int { return cmp.Compare(a.station.Num, b.station.Num) })
	}
	return slices.DeleteFunc(slices.Compact(slots), func(sl *slot) bool { return x.coveringSlot(sl) == nil })
}
