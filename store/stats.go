package store

import (
	"cmp"
	"slices"
	"time"
)

// Period is some whole days in a time zone, ending with today.
type Period struct {
	Days int
	Zone *time.Location // nil is UTC
	// Rolling days end with this quarter of an hour, and not at midnight.
	Rolling bool
}

// Every time zone is a whole number of quarter hours from UTC.
const quarter = hour / 4

// midnights returns the start of each day, and the end of the last.
func (p Period) midnights() []time.Time {
	now := time.Now().In(cmp.Or(p.Zone, time.UTC))
	starts := make([]time.Time, max(p.Days, 1)+1)
	for i := range starts {
		starts[i] = time.Date(now.Year(), now.Month(), now.Day()+i+2-len(starts), 0, 0, 0, 0, now.Location())
		if p.Rolling {
			starts[i] = now.Truncate(quarter * time.Second).Add(quarter*time.Second + time.Duration(i+1-len(starts))*day*time.Second)
		}
	}
	return starts
}

// DayPlays is the plays of one day.
type DayPlays struct {
	Day   time.Time // its midnight
	Plays int
}

// PlaysOn is how often one station played something, and when last.
type PlaysOn struct {
	Station *Station
	Plays   int
	Last    time.Time
}

// CountryPlays is the plays in one country.
type CountryPlays struct {
	Country         string
	Plays, Stations int
}

// Activity is where and when some tracks played in a period. Stations that list one stream count once.
type Activity struct {
	Plays     int
	Days      []DayPlays // oldest first, empty ones too
	Hours     [24]int    // by the period's clock
	Stations  []PlaysOn
	Countries []CountryPlays // both most plays first
}

// Activity counts the plays of tracks on the stations that keep accepts, or on all for nil.
func (s *Store) Activity(tracks []TrackNum, period Period, keep func(*Station) bool) Activity {
	midnights := period.midnights()
	from, before := uint32(midnights[0].Unix()), uint32(midnights[len(midnights)-1].Unix())
	quarters := make([]int, (before-from)/quarter+1)
	type onStation struct {
		plays, last uint32
		num         StationNum // 0 where its plays do not count
	}
	var stations []onStation
	s.mu.RLock()
	place := make([]uint32, len(s.slots)) // in stations, plus one; a hit is on too many for a map
	s.mu.RUnlock()
	s.eachPlayOf(tracks, from, before, func(plays []record) {
		s.mu.RLock()
		defer s.mu.RUnlock()
		for _, p := range plays {
			if int(p.station) >= len(place) {
				continue
			}
			if place[p.station] == 0 {
				stations = append(stations, onStation{})
				place[p.station] = uint32(len(stations))
				if sl := s.shown(p.station); sl != nil && sl.countsAmong(keep) {
					stations[len(stations)-1].num = p.station
				}
			}
			if on := &stations[place[p.station]-1]; on.num != 0 {
				on.plays, on.last = on.plays+1, max(on.last, p.first)
				quarters[(p.first-from)/quarter]++
			}
		}
	})

	a := Activity{Days: make([]DayPlays, len(midnights)-1)}
	for i := range a.Days {
		a.Days[i].Day = midnights[i]
		for at := midnights[i]; at.Before(midnights[i+1]); at = at.Add(quarter * time.Second) {
			if n := quarters[(uint32(at.Unix())-from)/quarter]; n > 0 {
				a.Plays, a.Days[i].Plays, a.Hours[at.Hour()] = a.Plays+n, a.Days[i].Plays+n, a.Hours[at.Hour()]+n
			}
		}
	}
	stations = slices.DeleteFunc(stations, func(on onStation) bool { return on.num == 0 })
	slices.SortFunc(stations, func(a, b onStation) int {
		if a.plays != b.plays {
			return int(b.plays) - int(a.plays)
		}
		return cmp.Or(cmp.Compare(b.last, a.last), cmp.Compare(a.num, b.num))
	})
	a.Stations = slices.Grow(a.Stations, len(stations))
	s.mu.RLock()
	for _, on := range stations {
		a.Stations = append(a.Stations, PlaysOn{s.slots[on.num].station, int(on.plays), unix(on.last)})
	}
	s.mu.RUnlock()
	a.Countries = byCountry(a.Stations)
	return a
}

func byCountry(stations []PlaysOn) (countries []CountryPlays) {
	at := map[string]int{}
	for _, st := range stations {
		if country := st.Station.Country; country != "" {
			i, found := at[country]
			if !found {
				i, at[country] = len(countries), len(countries)
				countries = append(countries, CountryPlays{Country: country})
			}
			countries[i].Plays += st.Plays
			countries[i].Stations++
		}
	}
	slices.SortFunc(countries, func(a, b CountryPlays) int {
		return cmp.Or(cmp.Compare(b.Plays, a.Plays), cmp.Compare(a.Country, b.Country))
	})
	return countries
}

// TrackCount is how often a track played somewhere.
type TrackCount struct {
	Track TrackNum
	Plays int
}

// EachStationOf visits every station that played any of the tracks in the period, with how often it played each.
// Stations that list one stream count once.
func (s *Store) EachStationOf(tracks []TrackNum, period Period, visit func(*Station, []TrackCount)) {
	stations := s.countingStations()
	played := make([][]TrackCount, len(stations))
	s.eachPlayOf(tracks, uint32(period.midnights()[0].Unix()), endOfTime, func(plays []record) {
		s.mu.RLock()
		defer s.mu.RUnlock()
		for _, p := range plays {
			if int(p.station) >= len(stations) || stations[p.station] == nil {
				continue
			}
			// A file gives one title's plays together, so the track is often the last.
			list, track := played[p.station], s.dict.titles[p.title].track
			i := len(list) - 1
			for i >= 0 && list[i].Track != track {
				i--
			}
			if i < 0 {
				played[p.station] = append(list, TrackCount{track, 1})
			} else {
				list[i].Plays++
			}
		}
	})
	for num, list := range played {
		if list != nil {
			visit(stations[num], list)
		}
	}
}

// eachPlayOf visits every play of the tracks in [from, before) once, unfiltered and in no order.
func (s *Store) eachPlayOf(tracks []TrackNum, from, before uint32, visit func([]record)) {
	s.mu.RLock()
	titles := s.dict.titlesOf(tracks...)
	s.mu.RUnlock()
	h := s.openHistory()
	defer h.close()
	hot := inOrder(h.hotOf(titles))
	outside := func(p record) bool { return p.first < from || p.first >= before }
	skip := func(p record) bool {
		if outside(p) || len(hot) == 0 || p.first < hot[len(hot)-1].first {
			return outside(p)
		}
		_, inLogToo := slices.BinarySearchFunc(hot, p, newestFirst)
		return inLogToo
	}
	var plays []record
	for _, seg := range h.segments {
		if plays = plays[:0]; seg.start < before && seg.end > from {
			seg.eachRun(byTitle, titles, func(u *unpacker) { plays = u.appendRun(plays) })
			visit(slices.DeleteFunc(plays, skip))
		}
	}
	visit(slices.DeleteFunc(hot, outside))
}

// FirstHeard is when, and on which station, any of the tracks first played. The station is nil where none did.
func (s *Store) FirstHeard(tracks ...TrackNum) (at time.Time, station *Station) {
	s.mu.RLock()
	titles := s.dict.titlesOf(tracks...)
	s.mu.RUnlock()
	h := s.openHistory()
	defer h.close()
	first := uint32(endOfTime)
	look := func(plays []record) {
		s.mu.RLock()
		defer s.mu.RUnlock()
		for _, p := range plays {
			if sl := s.shown(p.station); p.first < first && sl != nil && sl.counts() {
				first, at, station = p.first, unix(p.first), sl.station
			}
		}
	}
	for _, seg := range slices.Backward(h.segments) {
		if seg.start < first {
			look(seg.runs(byTitle, titles...))
		}
	}
	look(h.hotOf(titles))
	return at, station
}

// PlaysOf is how often a station played a track.
type PlaysOf struct {
	Track *Track
	Plays int
}

// Rotation is what a station played in a period.
type Rotation struct {
	Plays, SongPlays int
	Tracks, Artists  int
	MostPlayed       []PlaysOf
}

// RepeatShare is the part of the song plays that were of a track already played in the period.
func (r Rotation) RepeatShare() float64 {
	return float64(r.SongPlays-r.Tracks) / float64(max(r.SongPlays, 1))
}

// Rotation sums up a station's period, with its limit most played tracks.
func (s *Store) Rotation(num StationNum, period Period, limit int) (r Rotation, err error) {
	if !s.Shown(num) {
		return r, nil
	}
	var titles []uint32
	h := s.openHistory()
	for p := range h.ofStation(num, uint32(period.midnights()[0].Unix()), endOfTime) {
		titles = append(titles, p.title)
	}
	h.close()

	plays, artists, top := map[TrackNum]uint32{}, map[uint32]bool{}, mostPlayed{limit: limit}
	s.mu.RLock()
	for _, title := range titles {
		if track := s.dict.titles[title].track; track != 0 {
			plays[track]++
			artists[s.dict.tracks[track].artist] = true
			r.SongPlays++
		}
	}
	s.mu.RUnlock()
	r.Plays, r.Tracks, r.Artists = len(titles), len(plays), len(artists)
	for track, n := range plays {
		top.offer(track, n)
	}
	tracks, err := s.Tracks(top.tracks())
	for _, t := range tracks {
		r.MostPlayed = append(r.MostPlayed, PlaysOf{t, int(plays[t.Num])})
	}
	return r, err
}
