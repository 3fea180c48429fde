package search

import (
	"slices"
	"sync"
	"time"

	"github.com/tuneping/tuneping/store"
)

// airCache keeps each station's newest title folded.
type airCache struct {
	mu         sync.RWMutex
	entries    []airEntry // by station number
	titles     []uint32   // room for the store's
	respelling uint32
	stamp      airStamp // of the last refresh
}

type airEntry struct {
	text  text // zero for what is never found
	title uint32
	track store.TrackNum
}

// airText is zero for an advert, an ident or a blank title.
func airText(p *store.Play) text {
	switch {
	case p.Track != nil:
		return trackText(p.Track, p.Text)
	case p.Kind == store.KindUnknown && p.Text != "":
		return nameText(p.Text)
	}
	return text{}
}

func (c *airCache) refresh(s *store.Store) error {
	stamp := stampOf(s, time.Now())
	c.mu.RLock()
	fresh := stamp == c.stamp
	c.mu.RUnlock()
	if fresh {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.forgetRespelled(s); err != nil {
		return err
	}
	c.titles = s.AiringTitles(c.titles)
	c.entries = append(c.entries, make([]airEntry, max(0, len(c.titles)-len(c.entries)))...)
	var changed []store.StationNum
	for num, title := range c.titles {
		if c.entries[num].title != title {
			c.entries[num], changed = airEntry{}, append(changed, store.StationNum(num))
		}
	}
	for some := range slices.Chunk(changed, 1024) {
		if err := c.fill(s, some); err != nil {
			return err
		}
	}
	c.stamp = stamp
	return nil
}

func (c *airCache) forgetRespelled(s *store.Store) error {
	last := s.LastRespelling()
	switch {
	case last == c.respelling:
	case len(c.entries) == 0 || last-c.respelling > maxTail:
		clear(c.entries)
	default:
		tracks, err := s.Respelled(c.respelling, last)
		if err != nil {
			return err
		}
		respelled := numbersOf(tracks)
		for i := range c.entries {
			if respelled[c.entries[i].track] {
				c.entries[i] = airEntry{}
			}
		}
	}
	c.respelling = last
	return nil
}

func (c *airCache) fill(s *store.Store, nums []store.StationNum) error {
	plays, err := s.NowPlaying(nums...)
	for _, p := range plays {
		e := airEntry{title: c.titles[p.Station.Num], text: airText(&p)}
		if p.Track != nil {
			e.track = p.Track.Num
		}
		c.entries[p.Station.Num] = e
	}
	// A title that changed again meanwhile is left to the next search.
	s.EachStanding(nums, func(num store.StationNum, now *store.Standing) {
		if c.entries[num].title != now.Title {
			c.entries[num] = airEntry{}
		}
	})
	return err
}

// airMatch is a title that was found.
type airMatch struct {
	title uint32
	rank  rank
}

func (c *airCache) match(r round) (nums []store.StationNum, matches []airMatch) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for num := range c.entries {
		if e := &c.entries[num]; !e.text.isZero() {
			if rank, ok := r.match(&e.text); ok {
				nums, matches = append(nums, store.StationNum(num)), append(matches, airMatch{e.title, rank})
			}
		}
	}
	return nums, matches
}
