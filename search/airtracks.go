package search

import (
	"sync"
	"time"

	"github.com/tuneping/tuneping/store"
)

// trackSet has a bit for each track.
type trackSet []uint64

func (s trackSet) has(num store.TrackNum) bool {
	return int(num/64) < len(s) && s[num/64]>>(num%64)&1 != 0
}

// airTracks remembers which tracks are on air.
type airTracks struct {
	mu    sync.Mutex
	stamp airStamp
	set   trackSet // shared with searches, so never changed in place
}

// airStamp changes with any title, station or spelling, and each second.
type airStamp struct {
	plays, stations uint64
	second          int64
	respelling      uint32
}

func stampOf(s *store.Store, now time.Time) airStamp {
	return airStamp{s.Seq(), s.StationsVersion(), now.Unix(), s.LastRespelling()}
}

func (c *airTracks) get(s *store.Store, now time.Time) trackSet {
	c.mu.Lock()
	defer c.mu.Unlock()
	if stamp := stampOf(s, now); stamp != c.stamp {
		set := make(trackSet, s.LastTrack()/64+1)
		s.EachAiring(func(a store.Airing) {
			if int(a.Track/64) < len(set) && !a.Stale(now) {
				set[a.Track/64] |= 1 << (a.Track % 64)
			}
		})
		c.stamp, c.set = stamp, set
	}
	return c.set
}
