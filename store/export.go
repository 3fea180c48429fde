package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Export calls write with the plays of the stations between w.From and w.To: a day of UTC at a time, in it
// station by station, and oldest first. No lock is held while write runs. Where a file is damaged, it writes the rest
// and then says so.
func (s *Store) Export(stations []*Station, w Window, write func([]Play) error) error {
	from, before, _, err := w.bounds()
	if err = cmp.Or(err, s.canOpenHistory()); err != nil {
		return err
	}
	scan := s.newExportScan()
	for _, start := range scan.days() {
		if start+day <= from || start >= before {
			continue
		}
		for _, st := range stations {
			plays, err := scan.plays(st.Num, max(from, start), min(before, start+day))
			if err == nil && len(plays) > 0 {
				err = write(plays)
			}
			if err != nil {
				return err
			}
		}
	}
	h := s.openHistory()
	defer h.close()
	for _, seg := range h.segments {
		if fault := seg.damaged.Load(); fault != nil && seg.start < before && seg.end > from {
			return fmt.Errorf("the export is not whole, since %w; restore that file, or leave out its day with --from and --to", *fault)
		}
	}
	return nil
}

// exportScan is a stationScan that begins again when history is rewritten, which deletes titles that it names.
type exportScan struct {
	stationScan
	pastVersion uint64
}

func (s *Store) newExportScan() exportScan {
	version := s.pastVersion.Load()
	return exportScan{s.newStationScan(), version}
}

// plays are the station's in [from, before), oldest first.
func (sc *exportScan) plays(num StationNum, from, before uint32) ([]Play, error) {
	for ; ; *sc = sc.s.newExportScan() {
		var page Page
		var err error
		h := sc.open(num)
		if records := slices.Collect(h.ofStation(num, from, before)); len(records) > 0 {
			page, err = sc.s.page(h, records, len(records), true)
		}
		if h.close(); sc.pastVersion == sc.s.pastVersion.Load() {
			slices.Reverse(page.Plays)
			return page.Plays, err
		}
	}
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
