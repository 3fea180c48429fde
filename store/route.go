package store

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	// routeSaveEvery keeps a CDN that picks a new edge for each read from costing a write each time.
	routeSaveEvery = hour
	maxRoute       = 16
)

// Led notes where the stations' stream URL just led, so that an exclusion of any of those places takes
// the stations out as well. If one is excluded already, they are out when Led returns.
// Hops that did not reach the stream add to the known route instead of replacing it.
func (s *Store) Led(stations []StationNum, hops []Hop, reached bool) error {
	places := make([]place, len(hops))
	for i, hop := range hops {
		places[i] = place{hop.URL.Host, hop.URL.Stream(), hop.Addr}
	}
	now := uint32(time.Now().Unix())
	var out []*slot
	s.mu.Lock()
	for _, num := range stations {
		// A station that is out keeps the route that put it out.
		sl := s.shown(num)
		if sl == nil || len(hops) == 0 || sl.station.URL != hops[0].URL {
			continue
		}
		route := places
		if !reached {
			route = union(places, sl.route)
			route = route[:min(len(route), maxRoute)]
		}
		if !slices.Equal(sl.route, route) {
			sl.route, sl.routeUnsaved = route, true
			if s.byHost.note(sl); s.exclusions.coveringSlot(sl) != nil {
				sl.excluded, sl.hidden, out = true, true, append(out, sl)
			}
		}
		if sl.routeUnsaved && now-sl.routeSaved >= routeSaveEvery {
			sl.routeSaved, sl.routeUnsaved = now, false
			s.queue.markRoute(sl)
		}
	}
	s.mu.Unlock()
	if out == nil {
		return nil
	}
	s.announceStations()
	s.writing.Lock()
	defer s.writing.Unlock()
	return errors.Join(s.db.Update(func(tx *bolt.Tx) error { return s.putRoutes(tx, out) }), s.recount())
}

// markRoutes queues the routes that were waiting for their hour.
func (s *Store) markRoutes() {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, sl := range s.slots[1:] {
		if sl.routeUnsaved {
			s.queue.markRoute(sl)
		}
	}
}

func (s *Store) putRoutes(tx *bolt.Tx, slots []*slot) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, sl := range slots {
		if sl.route == nil {
			continue
		}
		var e encoder
		for _, p := range sl.route {
			e.string(p.host)
			e.string(p.stream)
			e.string(string(p.addr.AsSlice()))
		}
		if err := tx.Bucket([]byte(routesBucket)).Put(key32(sl.station.Num), e); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) loadRoutes(tx *bolt.Tx) error {
	return tx.Bucket([]byte(routesBucket)).ForEach(func(k, v []byte) error {
		num, d := int(binary.BigEndian.Uint32(k)), decoder{rest: v}
		if num >= len(s.slots) {
			return errCorrupt
		}
		for d.more() {
			p := place{host: d.string(), stream: d.string()}
			p.addr, _ = netip.AddrFromSlice(d.bytes())
			s.slots[num].route = append(s.slots[num].route, p)
		}
		return d.err
	})
}
