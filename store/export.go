package store

import (
	"maps"
	"slices"
)

// Export calls write with the plays of the stations between w.From and w.To: a day of UTC at a time, in it
// station by station, and oldest first. No lock is held while write runs.
func (s *Store) Export(stations []*Station, w Window, write func([]Play) error) error {
	from, before, _, err := w.bounds()
	if err != nil {
		return err
	}
	scan := s.newStationScan()
	for _, start := range scan.days() {
		if start+day <= from || start >= before {
			continue
		}
		for _, st := range stations {
			records := slices.Collect(scan.of(st.Num, max(from, start), min(before, start+day)))
			if len(records) == 0 {
				continue
			}
			h := scan.open(st.Num)
			page, err := s.page(h, records, len(records), true)
			h.close()
			if slices.Reverse(page.Plays); err == nil {
				err = write(page.Plays)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// days lists the starts of the days that have plays, oldest first.
func (sc stationScan) days() []uint32 {
	h := sc.s.openHistory()
	defer h.close()
	has := map[uint32]bool{}
	for _, seg := range h.segments {
		has[spanAround(seg.start, day).start] = true
	}
	for _, p := range sc.hot {
		has[spanAround(p.first, day).start] = true
	}
	return slices.Sorted(maps.Keys(has))
}
