package search

import (
	"cmp"
	"context"
	"maps"
	"slices"

	bquery "github.com/blevesearch/bleve/v2/search/query"

	"github.com/tuneping/tuneping/store"
)

// typoCandidates is how many of the most played candidates are ranked by their typos.
const typoCandidates = 1000

// Tracks finds tracks that were ever played: the exact song, then those whose artist or name is the text, then
// those with all its words, each group by plays. It waits while the index is being built.
func (x *Index) Tracks(text string, limit int) (tracks []*store.Track, err error) {
	queries := interpret(text)
	if len(queries) == 0 {
		return nil, nil
	}
	err = x.withView(context.Background(), maxTail, func(v *view) error {
		tail, err := x.tail.after(x.store, v.cursor)
		for _, q := range queries {
			if err != nil || len(tracks) > 0 {
				break
			}
			s := trackSearch{store: x.store, view: v, query: q, limit: orDefault(limit), found: map[store.TrackNum]trackHit{}}
			tracks, err = s.run(tail)
		}
		return err
	})
	return tracks, err
}

// trackSearch is the search for one query.
type trackSearch struct {
	store *store.Store
	view  *view
	query *query
	limit int
	found map[store.TrackNum]trackHit
}

type trackHit struct {
	num   store.TrackNum
	rank  rank
	plays int
}

func compareTrackHits(a, b trackHit) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	return cmp.Or(cmp.Compare(b.plays, a.plays), cmp.Compare(a.num, b.num))
}

func (s *trackSearch) run(tail []tailTrack) ([]*store.Track, error) {
	if err := s.searchDisk(); err != nil {
		return nil, err
	}
	for _, t := range tail {
		if r, ok := s.query.match(t.text); ok {
			if plays := s.store.TrackPlayCount(t.num); plays > 0 {
				s.found[t.num] = trackHit{t.num, r, plays}
			}
		}
	}
	hits := slices.SortedFunc(maps.Values(s.found), compareTrackHits)
	return s.load(hits[:min(s.limit, len(hits))])
}

func (s *trackSearch) searchDisk() error {
	words, err := s.view.wordsQuery(s.query)
	if err != nil {
		return err
	}
	if s.query.typos > 0 {
		_, err := s.judge(words, max(typoCandidates, s.limit))
		return err
	}
	bag := s.query.bag.term()
	for r, candidates := range []bquery.Query{
		rankWhole: termQuery(fieldWhole, bag), rankPart: termQuery(fieldParts, bag), rankWords: words,
	} {
		// Candidates can be false, so look at more of them until enough are true.
		for n := s.limit; !s.enough(rank(r)); n *= 4 {
			if more, err := s.judge(candidates, n); err != nil {
				return err
			} else if !more {
				break
			}
		}
	}
	return nil
}

func (s *trackSearch) enough(worst rank) bool {
	n := 0
	for _, hit := range s.found {
		if hit.rank <= worst {
			n++
		}
	}
	return n >= s.limit
}

// judge matches the n most played candidates, and reports whether there are more.
func (s *trackSearch) judge(candidates bquery.Query, n int) (more bool, err error) {
	top := best[trackHit]{limit: n, compare: compareTrackHits}
	err = s.view.each(candidates, func(num store.TrackNum) {
		if plays := s.store.TrackPlayCount(num); plays > 0 {
			top.offer(trackHit{num: num, plays: plays})
		}
	})
	if err != nil {
		return false, err
	}
	tracks, err := s.load(top.sorted())
	for _, t := range tracks {
		if r, ok := s.query.match(newText(t.Artist, t.Name)); ok {
			s.found[t.Num] = trackHit{t.Num, r, t.Plays}
		}
	}
	return top.truncated(), err
}

func (s *trackSearch) load(hits []trackHit) ([]*store.Track, error) {
	nums := make([]store.TrackNum, len(hits))
	for i, hit := range hits {
		nums[i] = hit.num
	}
	return s.store.Tracks(nums)
}
