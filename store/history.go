package store

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

const endOfTime = math.MaxUint32

// history is one consistent view of all plays: the log's and the sealed ones.
type history struct {
	hot      []record
	segments []*segment
	close    func()
}

func (s *Store) openHistory() history {
	s.files.RLock()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return history{hot: s.hot, segments: s.segments, close: s.files.RUnlock}
}

// ofStation yields the station's plays first seen in [from, before), newest first.
func (h history) ofStation(num StationNum, from, before uint32) iter.Seq[record] {
	return func(yield func(record) bool) {
		// Lowering the bound at each play also skips one that is both in the log and in a file.
		offer := func(p record) bool {
			if p.first >= before {
				return true
			}
			before = p.first
			return p.first >= from && yield(p)
		}
		for _, v := range slices.Backward(h.hot) {
			if v.station == num && !offer(v) {
				return
			}
		}
		for _, seg := range h.segments {
			if seg.start >= before || seg.end <= from {
				continue
			}
			for _, p := range seg.runs(byStation, uint32(num)) {
				if !offer(p) {
					return
				}
			}
		}
	}
}

// ofTitles returns the newest plays of the titles, which must rise, in [from, before) that keep accepts.
// Those from files lack their gap.
func (h history) ofTitles(titles []uint32, from, before uint32, limit int, keep func(record) bool) []record {
	var found []record
	take := func(p record) {
		if p.first >= from && p.first < before && keep(p) {
			found = append(found, p)
		}
	}
	for _, p := range h.hotOf(titles) {
		take(p)
	}
	found = inOrder(found)
	for _, seg := range h.segments {
		if len(found) >= limit && found[limit-1].first >= seg.end {
			break
		}
		if seg.start < before && seg.end > from {
			for _, p := range seg.runs(byTitle, titles...) {
				take(p)
			}
			found = inOrder(found)
		}
	}
	return found[:min(limit, len(found))]
}

// hotOf returns the log's plays of the titles, which must rise.
func (h history) hotOf(titles []uint32) (plays []record) {
	// A bit test keeps the scan of a full hour under a millisecond.
	var sieve [1 << 14]bool
	for _, title := range titles {
		sieve[title%uint32(len(sieve))] = true
	}
	for _, p := range h.hot {
		if sieve[p.title%uint32(len(sieve))] {
			if _, found := slices.BinarySearch(titles, p.title); found {
				plays = append(plays, p)
			}
		}
	}
	return plays
}

// stationScan reads many stations' histories in turn. It passes over the log once, and holds no lock between
// two stations, so that a long scan does not keep a seal, and with it every reader, waiting.
type stationScan struct {
	s   *Store
	hot []record // by station, and oldest first
}

func (s *Store) newStationScan() stationScan {
	s.mu.RLock()
	hot := slices.Clone(s.hot)
	s.mu.RUnlock()
	slices.SortFunc(hot, func(a, b record) int { return cmp.Or(cmp.Compare(a.station, b.station), cmp.Compare(a.first, b.first)) })
	return stationScan{s, hot}
}

func (sc stationScan) hotOf(num StationNum) []record {
	start := func(num StationNum) int {
		i, _ := slices.BinarySearchFunc(sc.hot, num, func(p record, num StationNum) int { return cmp.Compare(p.station, num) })
		return i
	}
	return sc.hot[start(num):start(num+1)]
}

// open returns history for reading one station.
func (sc stationScan) open(num StationNum) history {
	sc.s.files.RLock()
	return history{hot: sc.hotOf(num), segments: sc.s.segments, close: sc.s.files.RUnlock}
}

// of is as history.ofStation.
func (sc stationScan) of(num StationNum, from, before uint32) iter.Seq[record] {
	return func(yield func(record) bool) {
		h := sc.open(num)
		defer h.close()
		h.ofStation(num, from, before)(yield)
	}
}

// each visits the plays in [from, before) of the stations, which must rise, newest first. It takes many stations from a
// file at once, which costs little more than one.
func (sc stationScan) each(nums []StationNum, from, before uint32, visit func([]record)) {
	const stationDays = 512 // at once, which bounds the memory
	owners, lists := []uint32{}, make([][]record, max(stationDays/((before-from)/day+1), 1))
	for some := range slices.Chunk(nums, len(lists)) {
		owners = owners[:0]
		for i, num := range some {
			owners, lists[i] = append(owners, uint32(num)), append(lists[i][:0], sc.hotOf(num)...)
			slices.Reverse(lists[i])
		}
		sc.s.files.RLock()
		for _, seg := range sc.s.segments {
			if i := 0; seg.start < before && seg.end > from {
				seg.eachRun(byStation, owners, func(u *unpacker) {
					i += slices.Index(owners[i:], u.owner)
					lists[i] = u.appendRun(lists[i])
				})
			}
		}
		sc.s.files.RUnlock()
		for _, list := range lists[:len(some)] {
			kept, bound := list[:0], before // lowering it also skips a play that is both in the log and in a file
			for _, p := range list {
				if p.first < bound && p.first >= from {
					kept, bound = append(kept, p), p.first
				}
			}
			visit(kept)
		}
	}
}

// narrowed is h with only these plays' stations left in the log, so that many look-ups cost one scan.
func (h history) narrowed(plays []record) history {
	var wanted []bool
	for _, p := range plays {
		wanted = append(wanted, make([]bool, max(0, int(p.station)+1-len(wanted)))...)
		wanted[p.station] = true
	}
	var hot []record
	for _, p := range h.hot {
		if int(p.station) < len(wanted) && wanted[p.station] {
			hot = append(hot, p)
		}
	}
	h.hot = hot
	return h
}

// complete returns the whole record of a play and when it was last seen, which the station's next play tells.
// next is any later play of the station.
func (h history) complete(p, next record) (whole record, last uint32) {
	whole, next = h.following(p, next)
	return whole, lastSeen(p, next)
}

// following returns the whole record of p, and the station's first play after it, which is next at the latest.
func (h history) following(p, next record) (whole, after record) {
	whole = p
	look := func(plays []record) {
		for _, other := range plays {
			switch {
			case other.station != p.station:
			case other.first == p.first:
				whole = other
			case other.first > p.first && other.first < next.first:
				next = other
			}
		}
	}
	look(h.hot)
	for _, seg := range slices.Backward(h.segments) {
		if seg.end > p.first && seg.start <= next.first {
			look(seg.runs(byStation, uint32(p.station)))
		}
	}
	return whole, next
}

func lastSeen(p, next record) uint32 { return max(p.first, next.first-next.gap) }
