package store

import (
	"cmp"
	"context"
	"slices"
	"time"
)

const (
	// MaxChartDays is the longest period of a ChartQuery.
	MaxChartDays = 90
	// MaxChartLength is its highest limit.
	MaxChartLength = 200
	// chartDepth leaves room for entries to move up when stations opt out.
	chartDepth = 2 * MaxChartLength

	// A station loops a track when most of its plays, and this many, come within loopGap of the one before.
	loopRepeats, loopGap = 12, hour
)

// chartKind is what one pass over history gives: the charts of the world and of every country.
type chartKind struct {
	days    int
	artists bool
}

// score is the standing of a track or an artist.
type score struct {
	stations, plays int32
	unlooped        int32 // the plays on stations that do not loop it
}

func (sc *score) add(o score, sign int32) {
	sc.stations, sc.plays, sc.unlooped = sc.stations+sign*o.stations, sc.plays+sign*o.plays, sc.unlooped+sign*o.unlooped
}

type standing struct {
	key uint32 // the number of the track or the artist
	score
}

// compareStandings goes by stations first, so that no one station can lift a track however often it plays it.
func compareStandings(a, b standing) int {
	return cmp.Or(cmp.Compare(b.stations, a.stations), cmp.Compare(b.unlooped, a.unlooped), cmp.Compare(b.plays, a.plays), cmp.Compare(a.key, b.key))
}

// world is the chart of all stations, those without a country too.
const world = ""

// charts is the result of one pass.
type charts struct {
	kind         chartKind
	from, before uint32
	byCountry    map[string][]standing
	countries    map[uint32]map[string]int32 // for the world's entries: the stations in each country
	counted      []*Station                  // by number; nil where a station's plays are not in

	seq, stationsVersion, pastVersion uint64
	made                              time.Time
	took                              time.Duration
}

// tally adds up one station's plays at a time.
type tally struct {
	scan    stationScan
	charts  *charts
	titles  []titleInfo // only their tracks are read, which never change
	tracks  []trackInfo // only their artists, likewise
	place   []uint32    // by key: its place in scores, if that entry has the key
	scores  []standing
	repeats []repeats
	breath  breath
	// atLeisure reports that nobody is waiting for it.
	atLeisure func() bool
}

type repeats struct{ last, quick uint32 }

func (s *Store) newTally(c *charts) *tally {
	t := &tally{scan: s.newStationScan(), charts: c, atLeisure: func() bool { return s.charts.waiting.Load() == 0 }}
	s.mu.RLock()
	defer s.mu.RUnlock()
	t.titles, t.tracks, t.place = s.dict.titles, s.dict.tracks, make([]uint32, len(s.dict.tracks))
	return t
}

// stations visits the standings on each of the stations, which must rise.
func (t *tally) stations(nums []StationNum, visit func(standing)) {
	t.scan.each(nums, t.charts.from, t.charts.before, func(plays []record) {
		for _, st := range t.station(plays) {
			visit(st)
		}
		t.breath.take(t.atLeisure())
	})
}

// station gives a result that the next call overwrites.
func (t *tally) station(plays []record) []standing {
	t.scores, t.repeats = t.scores[:0], t.repeats[:0]
	for _, p := range plays {
		if int(p.title) >= len(t.titles) || t.titles[p.title].track == 0 {
			continue
		}
		key := uint32(t.titles[p.title].track)
		if t.charts.kind.artists {
			key = t.tracks[key].artist
		}
		i := t.place[key]
		if int(i) >= len(t.scores) || t.scores[i].key != key {
			i, t.scores, t.repeats = uint32(len(t.scores)), append(t.scores, standing{key, score{stations: 1}}), append(t.repeats, repeats{})
			t.place[key] = i
		} else if t.repeats[i].last-p.first < loopGap {
			t.repeats[i].quick++
		}
		t.scores[i].plays++
		t.repeats[i].last = p.first
	}
	for i, r := range t.repeats {
		if sc := &t.scores[i]; r.quick < loopRepeats || 2*int32(r.quick) <= sc.plays {
			sc.unlooped = sc.plays
		}
	}
	return t.scores
}

// countingStations is by number, and nil for those whose plays do not count.
func (s *Store) countingStations() []*Station {
	s.mu.RLock()
	defer s.mu.RUnlock()
	stations := make([]*Station, len(s.slots))
	for _, sl := range s.slots[1:] {
		if sl.counts() && sl.onAir.title != 0 {
			stations[sl.station.Num] = sl.station
		}
	}
	return stations
}

// makeCharts reads each station's plays once. It returns nil when ctx ends.
func (s *Store) makeCharts(ctx context.Context, kind chartKind) *charts {
	c := &charts{
		kind: kind, byCountry: map[string][]standing{}, countries: map[uint32]map[string]int32{},
		seq: s.Seq(), stationsVersion: s.StationsVersion(), pastVersion: s.pastVersion.Load(), made: time.Now(),
	}
	// A station's plays are a second apart at least, so quick ones may be stamped a little ahead.
	c.from, c.before, c.counted = uint32(c.made.Unix())-uint32(kind.days)*day, uint32(c.made.Unix())+2, s.countingStations()
	inCountry := map[string][]StationNum{}
	for _, st := range c.counted {
		if st != nil {
			inCountry[st.Country] = append(inCountry[st.Country], st.Num)
		}
	}
	t := s.newTally(c)
	everywhere, here := make([]score, len(t.place)), make([]score, len(t.place))
	type reach struct {
		key      uint32
		stations int32
	}
	reached := map[string][]reach{}
	var keys []uint32
	for country, stations := range inCountry {
		for some := range slices.Chunk(stations, 512) {
			if ctx.Err() != nil {
				return nil
			}
			t.stations(some, func(st standing) {
				if here[st.key].stations == 0 {
					keys = append(keys, st.key)
				}
				here[st.key].add(st.score, 1)
			})
		}
		var top leaders
		list := make([]reach, len(keys))
		for i, key := range keys {
			top.offer(standing{key, here[key]})
			everywhere[key].add(here[key], 1)
			list[i], here[key] = reach{key, here[key].stations}, score{}
		}
		c.byCountry[country], reached[country], keys = top.sorted(), list, keys[:0]
	}
	var top leaders
	for key, sc := range everywhere {
		top.offer(standing{uint32(key), sc})
	}
	c.byCountry[world] = top.sorted()
	for _, st := range c.byCountry[world] {
		c.countries[st.key], here[st.key].stations = map[string]int32{}, 1
	}
	for country, list := range reached {
		for _, r := range list {
			if here[r.key].stations != 0 {
				c.countries[r.key][country] = r.stations
			}
		}
	}
	if !s.Small() {
		c.took = time.Since(c.made) - t.breath.rested
	}
	return c
}

// follow takes the stations that have gone since the pass out of the charts, at once and exactly, and adds those
// that have come to the entries that there are.
func (s *Store) follow(c *charts) {
	version := s.StationsVersion()
	if version == c.stationsVersion {
		return
	}
	now := s.countingStations()
	var t *tally
	for num, is := range now[:len(c.counted)] {
		if was := c.counted[num]; was != is && (was == nil || is == nil || was.Country != is.Country) {
			if t == nil {
				t = s.newTally(c)
			}
			scores := map[uint32]score{}
			t.stations([]StationNum{StationNum(num)}, func(st standing) { scores[st.key] = st.score })
			c.change(was, scores, -1)
			c.change(is, scores, 1)
		}
	}
	c.counted, c.stationsVersion = now[:len(c.counted)], version
}

func (c *charts) change(st *Station, scores map[uint32]score, sign int32) {
	if st == nil {
		return
	}
	for _, country := range slices.Compact([]string{world, st.Country}) {
		list := c.byCountry[country]
		for i := range list {
			if sc, found := scores[list[i].key]; found {
				if list[i].add(sc, sign); country == world {
					c.countries[list[i].key][st.Country] += sign
				}
			}
		}
		c.byCountry[country] = slices.DeleteFunc(list, func(st standing) bool { return st.stations <= 0 })
		slices.SortFunc(c.byCountry[country], compareStandings)
	}
}

// countriesOf lists where an entry of the world's chart played, most stations first.
func (c *charts) countriesOf(key uint32) []string {
	type reach struct {
		country  string
		stations int32
	}
	all := make([]reach, 0, len(c.countries[key]))
	for country, stations := range c.countries[key] {
		if country != world && stations > 0 {
			all = append(all, reach{country, stations})
		}
	}
	slices.SortFunc(all, func(a, b reach) int {
		if a.stations != b.stations {
			return int(b.stations - a.stations)
		}
		return cmp.Compare(a.country, b.country)
	})
	list := make([]string, len(all))
	for i, r := range all {
		list[i] = r.country
	}
	return list
}

// leaders keeps the first chartDepth standings.
type leaders struct {
	kept []standing
	cut  bool
}

func (l *leaders) offer(st standing) {
	if st.stations == 0 || l.cut && (st.stations < l.kept[chartDepth-1].stations || compareStandings(st, l.kept[chartDepth-1]) > 0) {
		return
	}
	if l.kept = append(l.kept, st); len(l.kept) >= 2*chartDepth {
		l.kept, l.cut = l.sorted(), true
	}
}

func (l *leaders) sorted() []standing {
	slices.SortFunc(l.kept, compareStandings)
	return l.kept[:min(chartDepth, len(l.kept))]
}
