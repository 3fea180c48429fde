package search

import (
	"slices"
	"sync"

	"github.com/tuneping/tuneping/store"
)

// airCache keeps each station's newest title folded.
type airCache struct {
	mu      sync.Mutex
	entries []airEntry // by station number
}

type airEntry struct {
	title   uint32
	letters letterSet // of text, here so that a scan need not follow the pointer
	text    *text     // nil for what is never found
}

// airText is nil for an advert, an ident or a blank title.
func airText(p *store.Play) *text {
	switch {
	case p.Track != nil:
		return newText(p.Track.Artist, p.Track.Name, p.Text)
	case p.Kind == store.KindUnknown && p.Text != "":
		return newText("", p.Text)
	}
	return nil
}

func (c *airCache) refresh(s *store.Store) error {
	return c.each(s, func(*store.Airing, *airEntry) {})
}

// each visits every shown station whose newest title can be found. visit must not call the store.
func (c *airCache) each(s *store.Store, visit func(*store.Airing, *airEntry)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var changed []store.Airing
	var current store.Airing // one for all visits, or each would be allocated
	s.EachAiring(func(a store.Airing) {
		if missing := int(a.Station.Num) + 1 - len(c.entries); missing > 0 {
			c.entries = append(c.entries, make([]airEntry, missing)...)
		}
		if e := &c.entries[a.Station.Num]; e.title != a.Title {
			changed = append(changed, a)
		} else if e.text != nil {
			current = a
			visit(&current, e)
		}
	})
	for some := range slices.Chunk(changed, 1024) {
		if err := c.fill(s, some, visit); err != nil {
			return err
		}
	}
	return nil
}

func (c *airCache) fill(s *store.Store, airings []store.Airing, visit func(*store.Airing, *airEntry)) error {
	nums := make([]store.StationNum, len(airings))
	for i, a := range airings {
		nums[i] = a.Station.Num
	}
	plays, err := s.NowPlaying(nums...)
	for _, p := range plays {
		i, _ := slices.BinarySearch(nums, p.Station.Num)
		a, e := &airings[i], &c.entries[p.Station.Num]
		if !p.First.Equal(a.First) {
			continue // it changed again; the next search has it
		}
		if *e = (airEntry{title: a.Title, text: airText(&p)}); e.text != nil {
			e.letters = e.text.letters
			visit(a, e)
		}
	}
	return err
}
