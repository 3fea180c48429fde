package store

import (
	"slices"
	"sync"
	"time"
)

// Volume counts plays by the hour. It remembers each history file's counts, and after a change of stations
// counts a file again only once that is cheap beside the time since.
type Volume struct {
	s     *Store
	mu    sync.Mutex
	files map[*segment]fileVolume
}

type fileVolume struct {
	hours    [24]int
	version  uint64
	restsTil time.Time
}

// NewVolume makes a counter with nothing counted yet.
func (s *Store) NewVolume() *Volume { return &Volume{s: s} }

// ByHour gives a count for each hour from the one that from is in, to this one.
func (v *Volume) ByHour(from time.Time) []int {
	const rest, cheap = 5000, 5 * time.Millisecond
	v.mu.Lock()
	defer v.mu.Unlock()
	start, version, stations := spanAround(uint32(from.Unix()), hour).start, v.s.StationsVersion(), v.s.countingStations()
	counted := func(num StationNum) bool { return int(num) < len(stations) && stations[num] != nil }
	hours := make([]int, (uint32(time.Now().Unix())-start)/hour+1)
	add := func(at uint32, plays int) {
		if at >= start && int((at-start)/hour) < len(hours) {
			hours[(at-start)/hour] += plays
		}
	}
	h := v.s.openHistory()
	segments := slices.Clone(h.segments)
	h.close() // a file that is replaced meanwhile counts as far as it was read, and is then forgotten
	files := map[*segment]fileVolume{}
	for _, seg := range segments {
		f, known := v.files[seg]
		if seg.end <= start {
			continue
		}
		if began := time.Now(); !known || f.version != version && !began.Before(f.restsTil) {
			f = fileVolume{version: version}
			var b breath
			plays := 0
			_ = seg.eachPlay(func(p record) { // a damaged file is named elsewhere
				if plays++; plays%8192 == 0 {
					b.take(true)
				}
				if counted(p.station) {
					f.hours[(p.first-seg.start)/hour%24]++
				}
			})
			if took := time.Since(began) - b.rested; took > cheap && !v.s.Small() {
				f.restsTil = began.Add(rest * took)
			}
		}
		for i, plays := range f.hours {
			add(seg.start+uint32(i)*hour, plays)
		}
		files[seg] = f
	}
	for _, p := range h.hot {
		if counted(p.station) {
			add(p.first, 1)
		}
	}
	v.files = files
	return hours
}

// eachPlay visits every play of the file, station by station.
func (seg *segment) eachPlay(visit func(record)) error {
	var run []record
	for wk := (&walker{seg: seg, side: byStation}); ; {
		if err := wk.advance(); err != nil || wk.owner == endOfTime {
			return err
		}
		run = wk.appendRun(run[:0])
		for _, p := range run {
			visit(p)
		}
	}
}
