package poller

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// ledger is the month's traffic.
type ledger struct {
	store.Traffic
	metered time.Time
	rate    float64 // of all that is read now
	// short is set while a station of the admin's own does not fit.
	short bool
}

func (l *ledger) turnMonth(now time.Time) {
	// A month that is more than one ahead came from a wrong clock.
	if start, end := policy.Month(now); start.After(l.Month) || l.Month.After(end) {
		l.Month, l.Bytes = start, 0
	}
}

func (l *ledger) exhausted() bool { return l.Budget > 0 && l.Bytes >= policy.Spendable(l.Budget) }

func (l *ledger) traffic() store.Traffic {
	now := time.Now()
	l.turnMonth(now)
	_, end := policy.Month(now)
	l.Projected = l.Bytes + int64(l.rate*end.Sub(now).Seconds())
	return l.Traffic
}

// Traffic is the month's account as it stands.
func (p *Poller) Traffic() store.Traffic {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ledger.traffic()
}

// charge books a visit, in equal shares to the streams that it was for.
func (p *Poller) charge(bytes int, streams ...*stream) {
	p.ledger.turnMonth(time.Now())
	had := p.ledger.exhausted()
	if p.ledger.Bytes += int64(bytes); p.ledger.exhausted() && !had {
		p.review(nil)
	}
	for _, s := range streams {
		s.spent += bytes / len(streams)
	}
}

// meter moves what was spent into each stream's average. Time in which it could not be read says nothing of its cost.
func (p *Poller) meter() {
	now := time.Now()
	span := min(now.Sub(p.ledger.metered), 2*pulseEvery)
	p.ledger.metered = now
	for _, s := range p.streams {
		if !s.Taken || s.Health.State == "" || s.Health.State == store.StatePaused || p.network.suspect() || span <= 0 {
			continue
		}
		if way := s.Health.Source + string(s.Health.State); way != s.meteredWay {
			if s.meteredWay != "" {
				s.Meter = s.Meter.Doubted()
			}
			s.meteredWay = way
		}
		s.Meter, s.spent = s.Meter.Add(s.spent, span), 0
		// After a crash, old figures would have stations dropped and then taken again.
		if p.ledger.Budget > 0 && math.Abs(s.Meter.Cost-s.saved.cost) > s.saved.cost/20+1 {
			p.saveStream(s, true)
		}
	}
}

// claim is a stream's case for a part of the budget.
type claim struct {
	stream     *stream // nil while all its stations are waiting
	waiting    []*store.Station
	standing   int // followed, then by store.Listing
	popularity int
	first      store.StationNum
}

func (c *claim) add(st *store.Station) {
	standing := 1 + int(st.Listing)
	if st.Followed {
		standing = 0
	} else if st.ListFollowed { // before the directory, but a visitor never crowds out the admin
		standing = min(standing, 1+int(store.Imported))
	}
	c.standing, c.popularity, c.first = min(c.standing, standing), c.popularity+st.Popularity(), min(c.first, st.Num)
}

func (p *Poller) claims(waiting []*store.Station) []*claim {
	claims := make([]*claim, 0, len(p.streams))
	byURL := map[streamurl.URL]*claim{}
	newClaim := func(s *stream) *claim {
		c := &claim{stream: s, standing: math.MaxInt, first: math.MaxUint32}
		claims = append(claims, c)
		return c
	}
	for _, st := range waiting {
		if byURL[st.URL] == nil {
			byURL[st.URL] = newClaim(p.streams[st.URL])
		}
		byURL[st.URL].add(st)
		byURL[st.URL].waiting = append(byURL[st.URL].waiting, st)
	}
	for url, s := range p.streams {
		c := byURL[url]
		if c == nil && !s.wanted() {
			p.setTaken(s, false)
			continue
		} else if c == nil {
			c = newClaim(s)
		}
		for _, st := range s.stations {
			c.add(st)
		}
		c.popularity = store.Claim(c.popularity, s.Taken)
	}
	if p.ledger.Budget > 0 {
		slices.SortFunc(claims, func(a, b *claim) int {
			return cmp.Or(a.standing-b.standing, cmp.Compare(b.popularity, a.popularity), cmp.Compare(a.first, b.first))
		})
	}
	return claims
}

func (s *stream) wanted() bool { return slices.ContainsFunc(s.stations, (*store.Station).Wanted) }

// guessCost is the mean of the streams being read.
func (p *Poller) guessCost() float64 {
	sum, n := policy.InStreamCost, 1.0
	for _, s := range p.streams {
		if s.Taken && !s.Retired {
			sum, n = sum+s.Meter.Cost, n+1
		}
	}
	return max(sum/n, policy.LeastGuess)
}

// review decides which streams are read, and returns the waiting stations that there is room for.
func (p *Poller) review(waiting []*store.Station) (take []*store.Station) {
	l, guess := &p.ledger, p.guessCost()
	l.turnMonth(time.Now())
	// robots.txt is read for every station shown, whatever the budget says.
	l.rate = float64(len(p.origins)) * policy.OriginCost
	room, short := policy.NewRoom(l.Budget, l.Bytes, time.Now(), l.rate), 0
	for _, c := range p.claims(waiting) {
		s, meter := c.stream, policy.Guessed(guess)
		switch {
		case s != nil && s.Retired:
			meter.Cost = 0
		case s != nil && s.Meter.Weight > 0:
			meter = s.Meter
		}
		fits := l.Budget == 0 || room.Fits(meter, s != nil && s.Taken)
		if fits && (s == nil || s.Health.State != store.StatePaused) {
			l.rate += meter.Cost
		}
		if fits {
			take = append(take, c.waiting...)
		} else if c.standing <= 1+int(store.ByAdmin) {
			short++
		}
		if s != nil {
			if fits && s.Meter.Weight == 0 {
				s.Meter = policy.Guessed(guess)
			}
			p.setTaken(s, fits)
		}
	}
	if short > 0 && !l.short {
		p.alerts.Alert("budget", fmt.Sprintf("The traffic budget has no room for %d of the streams that you added or follow. Raise --budget to read them all.", short))
	}
	l.short = short > 0
	return take
}

func (p *Poller) setTaken(s *stream, taken bool) {
	switch {
	case taken == s.Taken && maphash.Comparable(p.hashSeed, s.shownHealth()) == s.storedHealth:
		return
	case taken == s.Taken:
	case !taken:
		p.distrust(s, time.Now())
		p.leavePage(s)
		s.Failures = 0 // time in which nobody asks is no time of failure
	case !s.LastRead.IsZero():
		s.Due = later(s.Due, p.within(time.Now(), policy.StreamInterval))
	}
	s.Taken = taken
	p.planStream(s)
	p.saveStream(s, false)
}

// shownHealth puts why a stream is not read at all before how it last went.
func (s *stream) shownHealth() store.Health {
	switch {
	case s.Taken || s.Retired:
		return s.Health
	case s.wanted():
		return store.Health{State: store.StateWaiting}
	}
	return store.Health{State: store.StateUnlisted}
}
