package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store"
)

// OnAirQuery selects what stations are playing now.
type OnAirQuery struct {
	Text    string // blank selects everything
	Country string
	// MaxAge is the longest time since a title was last seen. 0 selects whatever is not stale.
	MaxAge time.Duration
	Limit  int // 0 means 20
}

type airHit struct {
	trackHit
	station store.StationNum
	first   int64
}

func compareAirHits(a, b airHit) int {
	if n := compareTrackHits(a.trackHit, b.trackHit); n != 0 {
		return n
	}
	return cmp.Or(cmp.Compare(b.first, a.first), cmp.Compare(a.station, b.station))
}

// OnAir finds songs and unknown titles, never adverts or idents. They are ranked as by Tracks, and the stations
// of one track by who began it last.
func (x *Index) OnAir(q OnAirQuery) (plays []store.Play, truncated bool, err error) {
	if err := x.air.refresh(x.store); err != nil {
		return nil, false, err
	}
	top := best[airHit]{limit: orDefault(q.Limit), compare: compareAirHits}
	for _, r := range interpretOrAll(q.Text).forSongs() {
		if x.scanAir(q, r, &top); top.offered > 0 {
			break
		}
	}
	var nums []store.StationNum
	firsts := map[store.StationNum]int64{}
	for _, hit := range top.sorted() {
		nums, firsts[hit.station] = append(nums, hit.station), hit.first
	}
	plays, err = x.store.NowPlaying(nums...)
	// A station may have gone on to another title since the scan.
	plays = slices.DeleteFunc(plays, func(p store.Play) bool { return p.First.Unix() != firsts[p.Station.Num] })
	return plays, top.truncated(), err
}

func (x *Index) scanAir(q OnAirQuery, r round, top *best[airHit]) {
	nums, matches := x.air.match(r)
	now, country := time.Now(), strings.ToUpper(q.Country)
	streams := oneEach{hits: make([]streamHit, 0, len(nums)), late: map[store.StationNum]int{}}
	at := 0
	x.store.EachStanding(nums, func(num store.StationNum, s *store.Standing) {
		for nums[at] != num {
			at++
		}
		fresh := q.MaxAge == 0 && !s.Stale(now) || q.MaxAge > 0 && now.Sub(s.Last) <= q.MaxAge
		if fresh && s.Title == matches[at].title && (country == "" || s.Station.Country == country) {
			streams.add(s.Stream, streamHit{airHit{trackHit{s.Track, matches[at].rank, s.Plays}, num, s.First.Unix()}, s.Station})
		}
	})
	for _, hit := range streams.hits {
		top.offer(hit.airHit)
	}
}

// oneEach lets the station with most votes stand for all that list one stream. It takes them by rising number.
type oneEach struct {
	hits    []streamHit
	numbers []store.StationNum       // of the station that made each hit
	late    map[store.StationNum]int // the hits of streams whose first station is none
}

type streamHit struct {
	airHit
	details *store.Station
}

func (o *oneEach) add(stream store.StationNum, hit streamHit) {
	if stream != hit.station {
		at, seen := o.late[stream]
		if !seen {
			at, seen = slices.BinarySearch(o.numbers, stream)
		}
		if seen {
			if hit.details.Votes > o.hits[at].details.Votes {
				o.hits[at] = hit
			}
			return
		}
		o.late[stream] = len(o.hits)
	}
	o.hits, o.numbers = append(o.hits, hit), append(o.numbers, hit.station)
}
