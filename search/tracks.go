package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tuneping/tuneping/store"
)

// So many candidates for a typo are matched: when nothing was found yet, and when something was.
const guesses, extraGuesses = 400, 100

// Tracks finds tracks that were ever played: the exact song, then those whose artist or name is the text, then
// those with all its words. Within each group what is on air comes first, and then what was played most.
// It waits while the index is being built.
func (x *Index) Tracks(text string, limit int) (tracks []*store.Track, err error) {
	rounds := interpret(text).forSongs()
	if len(rounds) == 0 {
		return nil, nil
	}
	err = x.withView(context.Background(), position{maxTail, math.MaxUint32}, func(v *view) error {
		tail, err := x.tail.after(x.store, v.cursor)
		onAir := x.airTracks.get(x.store, time.Now())
		for i := 0; i < len(rounds) && err == nil && len(tracks) == 0; i++ {
			s := trackSearch{
				store: x.store, view: v, round: rounds[i], onAir: onAir, judged: map[store.TrackNum]bool{},
				found: best[trackHit]{limit: orDefault(limit), compare: compareTrackHits},
			}
			tracks, err = s.run(tail)
		}
		return err
	})
	return tracks, err
}

// trackSearch is the search for one round.
type trackSearch struct {
	store  *store.Store
	view   *view
	round  round
	onAir  trackSet
	judged map[store.TrackNum]bool
	found  best[trackHit]
}

type trackHit struct {
	num    store.TrackNum
	rank   rank
	weight int // its plays, plus weightOnAir
}

const weightOnAir = 1 << 30

func compareTrackHits(a, b trackHit) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	if a.weight != b.weight {
		return cmp.Compare(b.weight, a.weight)
	}
	return cmp.Compare(a.num, b.num)
}

func (s *trackSearch) hit(num store.TrackNum, r rank, plays int) trackHit {
	if plays = min(plays, weightOnAir-1); s.onAir.has(num) {
		plays += weightOnAir
	}
	return trackHit{num, r, plays}
}

func (s *trackSearch) run(tail []tailTrack) ([]*store.Track, error) {
	for i := range tail {
		t := &tail[i]
		if r, ok := s.round.match(&t.text); ok {
			s.accept(t.num, r, s.store.TrackPlayCount(t.num))
		}
	}
	var tiers []tier
	for _, q := range s.round {
		tiers = append(tiers, q.tiers()...)
	}
	slices.SortStableFunc(tiers, func(a, b tier) int { return cmp.Compare(a.rank, b.rank) })
	for _, t := range tiers {
		if err := s.searchTier(t); err != nil {
			return nil, err
		}
	}
	return s.load(s.found.sorted())
}

func (s *trackSearch) accept(num store.TrackNum, r rank, plays int) {
	if s.judged[num] = true; plays > 0 {
		s.found.offer(s.hit(num, r, plays))
	}
}

// settled reports whether the answer is full of hits that are no worse than next.
func (s *trackSearch) settled(next trackHit) bool {
	hits := s.found.sorted()
	return len(hits) == s.found.limit && compareTrackHits(hits[len(hits)-1], next) <= 0
}

func (s *trackSearch) searchTier(t tier) error {
	if s.settled(trackHit{rank: t.rank, weight: 2*weightOnAir - 1}) {
		return nil
	}
	docs, err := t.list(s.view)
	n := s.found.limit
	switch {
	case t.guess && s.found.offered > 0:
		n = max(n, extraGuesses)
	case t.guess:
		n = max(n, guesses)
	}
	// Candidates can be false, so look at more of them until enough are true.
	for ; err == nil; n *= 4 {
		top := best[trackHit]{limit: n, compare: compareTrackHits}
		if err = s.weigh(docs, t.rank, &top); err != nil {
			break
		}
		hits := top.sorted()
		if err = s.judge(hits); t.guess || !top.truncated() || s.settled(hits[n-1]) {
			break
		}
	}
	return err
}

// weigh offers each candidate as the hit that it would be.
func (s *trackSearch) weigh(docs docSet, r rank, top *best[trackHit]) error {
	var counts []int
	return s.view.each(docs, func(nums []store.TrackNum) {
		counts = slices.Grow(counts[:0], len(nums))[:len(nums)]
		s.store.TrackPlayCounts(nums, counts)
		least := 1
		if last, full := top.toBeat(); full {
			least = last.weight
		}
		for i, num := range nums {
			if hit := s.hit(num, r, counts[i]); hit.weight >= least && counts[i] > 0 {
				top.offer(hit)
			}
		}
	})
}

func (s *trackSearch) judge(candidates []trackHit) error {
	tracks, err := s.load(slices.DeleteFunc(slices.Clone(candidates), func(h trackHit) bool { return s.judged[h.num] }))
	for _, t := range tracks {
		s.judged[t.Num] = true
		if r, ok := s.round.match(new(trackText(t))); ok {
			s.accept(t.Num, r, t.Plays)
		}
	}
	return err
}

func (s *trackSearch) load(hits []trackHit) ([]*store.Track, error) {
	if len(hits) == 0 {
		return nil, nil
	}
	nums := make([]store.TrackNum, len(hits))
	for i, hit := range hits {
		nums[i] = hit.num
	}
	return s.store.Tracks(nums)
}
