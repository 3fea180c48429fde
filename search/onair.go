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
	details *store.Station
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
	hits, at := make([]airHit, 0, len(nums)), 0
	twins := map[store.StationNum][]airHit{} // by stream, all but the first to list it
	x.store.EachStanding(nums, func(num store.StationNum, s *store.Standing) {
		for nums[at] != num {
			at++
		}
		fresh := q.MaxAge == 0 && !s.Stale(now) || q.MaxAge > 0 && now.Sub(s.Last) <= q.MaxAge
		if !fresh || s.Title != matches[at].title || country != "" && s.Station.Country != country {
			return
		}
		if hit := (airHit{trackHit{s.Track, matches[at].rank, s.Plays}, num, s.First.Unix(), s.Station}); s.Stream == num {
			hits = append(hits, hit)
		} else {
			twins[s.Stream] = append(twins[s.Stream], hit)
		}
	})
	// The station with most votes stands for all that list one stream.
	byVotes := func(a, b airHit) int { return cmp.Compare(a.details.Votes, b.details.Votes) }
	for stream, others := range twins {
		hit := slices.MaxFunc(others, byVotes)
		if i, found := slices.BinarySearchFunc(hits, stream, func(h airHit, num store.StationNum) int { return cmp.Compare(h.station, num) }); !found {
			top.offer(hit)
		} else if byVotes(hit, hits[i]) > 0 {
			hits[i].details = nil
			top.offer(hit)
		}
	}
	for _, hit := range hits {
		if hit.details != nil {
			top.offer(hit)
		}
	}
}
