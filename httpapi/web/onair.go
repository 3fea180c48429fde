package web

import (
	"slices"
	"time"

	"github.com/tuneping/tuneping/store"
)

// newestOnAir returns up to limit of the plays on air that keep accepts, newest first, and how many there are.
func (s *site) newestOnAir(limit int, keep func(store.Airing) bool) (plays []store.Play, total int, err error) {
	now := time.Now()
	var newest []store.Airing
	s.Store.EachAiring(func(a store.Airing) {
		if a.Stale(now) || !keep(a) {
			return
		}
		total++
		i, _ := slices.BinarySearchFunc(newest, a.First, func(b store.Airing, first time.Time) int { return first.Compare(b.First) })
		if i < limit {
			newest = slices.Insert(newest[:min(len(newest), limit-1)], i, a)
		}
	})
	nums := make([]store.StationNum, len(newest))
	for i, a := range newest {
		nums[i] = a.Station.Num
	}
	plays, err = s.Store.NowPlaying(nums...)
	// A station may have moved on to another title since the scan.
	return slices.DeleteFunc(plays, func(p store.Play) bool {
		return !p.First.Equal(newest[slices.Index(nums, p.Station.Num)].First)
	}), total, err
}
