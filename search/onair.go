package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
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
	station *store.Station
	first   int64
}

func compareAirHits(a, b airHit) int {
	if n := compareTrackHits(a.trackHit, b.trackHit); n != 0 {
		return n
	}
	return cmp.Or(cmp.Compare(b.first, a.first), cmp.Compare(a.station.Num, b.station.Num))
}

// OnAir finds songs and unknown titles, never adverts or idents. They are ranked as by Tracks, and the stations
// of one track by who began it last.
func (x *Index) OnAir(q OnAirQuery) (plays []store.Play, truncated bool, err error) {
	top := best[airHit]{limit: orDefault(q.Limit), compare: compareAirHits}
	for _, query := range interpretOrAll(q.Text) {
		hits, err := x.scanAir(q, query)
		if err != nil {
			return nil, false, err
		}
		for _, hit := range onePerStream(hits) {
			hit.plays = x.store.TrackPlayCount(hit.num)
			top.offer(hit)
		}
		if len(hits) > 0 {
			break
		}
	}
	var nums []store.StationNum
	firsts := map[store.StationNum]int64{}
	for _, hit := range top.sorted() {
		nums, firsts[hit.station.Num] = append(nums, hit.station.Num), hit.first
	}
	plays, err = x.store.NowPlaying(nums...)
	// A station may have gone on to another title since the scan.
	plays = slices.DeleteFunc(plays, func(p store.Play) bool { return p.First.Unix() != firsts[p.Station.Num] })
	return plays, top.truncated(), err
}

// onePerStream lets the station with most votes stand for all that list one stream.
func onePerStream(hits []airHit) []airHit {
	at := make(map[streamurl.URL]int, len(hits))
	kept := hits[:0]
	for _, hit := range hits {
		if i, seen := at[hit.station.URL]; !seen {
			at[hit.station.URL], kept = len(kept), append(kept, hit)
		} else if hit.station.Votes > kept[i].station.Votes {
			kept[i] = hit
		}
	}
	return kept
}

// interpretOrAll reads blank text as one query without words, which matches everything alike.
func interpretOrAll(typed string) []*query {
	if strings.TrimSpace(typed) == "" {
		return []*query{{}}
	}
	return interpret(typed)
}

func (x *Index) scanAir(q OnAirQuery, query *query) (hits []airHit, err error) {
	now, country := time.Now(), strings.ToUpper(q.Country)
	err = x.air.each(x.store, func(a *store.Airing, e *airEntry) {
		if !query.mayMatch(e.letters) || country != "" && a.Station.Country != country {
			return
		}
		r, ok := query.match(e.text)
		if ok && (q.MaxAge == 0 && !a.Stale(now) || q.MaxAge > 0 && now.Sub(a.Last) <= q.MaxAge) {
			hits = append(hits, airHit{trackHit{num: a.Track, rank: r}, a.Station, a.First.Unix()})
		}
	})
	return hits, err
}
