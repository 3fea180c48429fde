package poller

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// overdueCheckSpread is the time over which stream checks that fell due while we were stopped are made up.
const overdueCheckSpread = time.Hour

// runRecord is what is stored about the poller itself.
type runRecord struct {
	// Stopped is set by a clean stop, which saves every due time.
	Stopped   bool          `json:"stopped,omitempty"`
	Online    time.Duration `json:"online"`
	DownSince time.Time     `json:"down_since,omitzero"`
}

// Times makes it a store.Timed.
func (r *runRecord) Times() []*time.Time { return []*time.Time{&r.DownSince} }

const runKey = "last"

func (p *Poller) resume() error {
	last, found, err := p.runRows.Get(runKey)
	if err != nil {
		return err
	}
	p.crashed = found && !last.Stopped
	p.network = network{online: last.Online, counted: time.Now(), lastLife: time.Now(), downSince: last.DownSince}
	traffic, err := p.store.Traffic().Get()
	if err != nil {
		return err
	}
	p.ledger.Month, p.ledger.Bytes, p.ledger.metered = traffic.Month, traffic.Bytes, time.Now()
	if err := p.forgetUnlisted(); err != nil {
		return err
	}
	if err := p.sync(); err != nil {
		return err
	}
	p.crashed = false
	p.runRows.Put(runKey, p.network.record(false))
	return p.store.Flush()
}

// forgetUnlisted deletes the records of URLs that no station has any more, and of pages long out of use.
func (p *Poller) forgetUnlisted() error {
	listed := map[string]bool{}
	for _, st := range append(p.store.Stations(), p.store.OptedOutStations()...) {
		listed[st.URL.String()] = true
	}
	known, err := p.store.StreamHealth().Keys()
	if err != nil {
		return err
	}
	for _, url := range known {
		if !listed[url] {
			p.streamRows.Delete(url)
			p.store.StreamHealth().Delete(url)
		}
	}
	pages, err := p.pageRows.All()
	for url, record := range pages {
		if time.Since(record.Free) > policy.MissMemory {
			p.pageRows.Delete(url)
		}
	}
	return err
}

func (p *Poller) suspend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.streams {
		p.saveStream(s, true)
	}
	for _, pg := range p.pages {
		p.pageRows.Put(pg.url.String(), pg.pageRecord)
	}
	p.store.Traffic().Put(p.ledger.traffic())
	p.runRows.Put(runKey, p.network.record(true))
}

func (p *Poller) sync() error {
	err := p.matchStations()
	p.balance()
	return err
}

// balance fits the streams to the budget. Stations that it takes come back through StationsChanged.
func (p *Poller) balance() {
	waiting := p.store.WaitingStations()
	p.mu.Lock()
	take := p.review(waiting)
	p.mu.Unlock()
	// A disk that cannot be written is the writer's to report, and the next review tries again.
	if len(take) > 0 {
		_ = p.store.Take(take)
	}
}

// matchStations makes the streams match the store's stations. Stations with one URL share one stream.
func (p *Poller) matchStations() error {
	stations := p.store.Stations()
	byURL := changedURLs(p.matched, stations)
	for _, st := range stations {
		if group, changed := byURL[st.URL]; changed {
			byURL[st.URL] = append(group, st)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for url, group := range byURL {
		if s := p.streams[url]; s != nil && group == nil {
			p.dropStream(s)
		}
	}
	for _, st := range stations {
		group := byURL[st.URL]
		if group == nil || st != group[0] {
			continue
		}
		s := p.streams[st.URL]
		if s == nil {
			var err error
			if s, err = p.loadStream(group); err != nil {
				return err
			}
		}
		p.setStations(s, group)
	}
	p.matched = stations
	return nil
}

// changedURLs has a key for each station that came, went or changed. Both lists are in the order of their numbers.
func changedURLs(before, now []*store.Station) map[streamurl.URL][]*store.Station {
	urls := map[streamurl.URL][]*store.Station{}
	for len(before)+len(now) > 0 {
		switch {
		case len(now) == 0 || len(before) > 0 && before[0] != now[0] && before[0].Num <= now[0].Num:
			urls[before[0].URL], before = nil, before[1:]
		case len(before) == 0 || before[0] != now[0]:
			urls[now[0].URL], now = nil, now[1:]
		default:
			before, now = before[1:], now[1:]
		}
	}
	return urls
}

func (p *Poller) loadStream(stations []*store.Station) (*stream, error) {
	now, url := time.Now(), stations[0].URL
	s := &stream{url: url, stations: stations, since: now}
	s.lane, s.run = url.Host, func(ctx context.Context, yield func()) { p.readStream(ctx, s, yield) }
	var err error
	if s.streamRecord, _, err = p.streamRows.Get(url.String()); err != nil {
		return nil, err
	}
	s.saved, s.changed, s.titled = p.summarise(s.streamRecord), s.FirstRead, now
	health, _, err := p.store.StreamHealth().Get(url.String())
	if s.storedHealth = maphash.Comparable(p.hashSeed, health); err != nil {
		return nil, err
	}
	plays, err := p.store.NowPlaying(stations[0].Num)
	if err != nil {
		return nil, err
	}
	if len(plays) > 0 {
		s.raw, s.ad, s.method, s.changed = plays[0].Raw, plays[0].Marked, plays[0].Method, later(s.changed, now.Add(min(plays[0].First.Sub(now), 0)))
	}
	s.followed = anyFollowed(stations)
	p.streams[url] = s
	p.places.join(s)
	p.register(s)

	switch {
	case s.Due.IsZero():
		s.Due = now
	case s.Trusted && s.Due.Before(now):
		s.Due = p.resumeAt(s.Due, policy.StreamInterval, overdueCheckSpread)
	default:
		s.Due = p.resumeAt(s.Due, s.interval(now), s.interval(now))
	}
	if !s.Page.IsZero() {
		pg, err := p.pageAt(s.Page)
		if err != nil {
			return nil, err
		}
		s.page, pg.members[s] = pg, struct{}{}
		// A page's streams must come back together, or the first would set it off early for all.
		if pg.resumes.Before(now) {
			interval := later(pg.Free, now).Sub(now) + policy.StatusInterval
			pg.resumes = p.resumeAt(later(s.PageDue, pg.Free), interval, policy.StatusInterval)
		}
		s.PageDue = later(s.PageDue, pg.resumes)
		p.wakePage(pg, s)
	}
	p.planStream(s)
	return s, nil
}

// resumeAt spreads overdue work over span. After a crash nobody knows when the last read was, so it is taken
// to have been just now.
func (p *Poller) resumeAt(due time.Time, interval, span time.Duration) time.Time {
	earliest := time.Now()
	if p.crashed {
		earliest = earliest.Add(interval)
	}
	if due.After(earliest) {
		return due
	}
	return p.within(earliest, span)
}

// setStations takes in what the admin or an import changed.
func (p *Poller) setStations(s *stream, stations []*store.Station) {
	var preferred streamurl.URL
	retries := 0
	for _, st := range stations {
		retries += st.Retries
		if preferred.IsZero() {
			preferred = st.StatusURL
		}
	}
	now, followed := time.Now(), anyFollowed(stations)
	s.stations = stations
	switch {
	case retries > s.Retries || preferred != s.Preferred:
		s.Preferred = preferred
		p.startAfresh(s)
	case followed && !s.followed && s.Failures == 0 && !s.Trusted && !s.NoTitles:
		s.followed = true
		s.Due = earlier(s.Due, later(now, p.after(s.LastRead, s.interval(now))))
	case retries == s.Retries && followed == s.followed:
		return
	}
	s.Retries, s.followed = retries, followed
	p.planStream(s)
	p.saveStream(s, false)
}

// startAfresh forgets what went wrong with a stream. It is still not read sooner than its interval allows.
func (p *Poller) startAfresh(s *stream) {
	now := time.Now()
	p.leavePage(s)
	s.Failures, s.Retired, s.Misses, s.retryPages = 0, false, [policy.MaxDiscoveryURLs]miss{}, true
	s.Due = now
	if s.Health.State == store.StateOK {
		s.Due = later(now, s.LastRead.Add(s.interval(now)))
	}
	if s.Health.State != "" && s.Health.State != store.StateOK {
		s.Health = store.Health{State: store.StateNew}
	}
	p.gate.Retry(s.url)
	p.register(s)
}

func anyFollowed(stations []*store.Station) bool {
	for _, st := range stations {
		if st.Followed || st.ListFollowed {
			return true
		}
	}
	return false
}

func (p *Poller) dropStream(s *stream) {
	p.saveStream(s, true)
	s.gone = true
	p.schedule.set(&s.job, time.Time{})
	p.leavePage(s)
	p.unregister(s)
	p.places.leave(s)
	delete(p.streams, s.url)
}
