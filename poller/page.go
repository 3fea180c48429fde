package poller

import (
	"cmp"
	"context"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// pageRecord is what is stored about a status page.
type pageRecord struct {
	// Free is the earliest time for a read on behalf of a newcomer.
	Free         time.Time `json:"free,omitzero"`
	MissingUntil time.Time `json:"missing_until,omitzero"`
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	// The traffic of a read of all mounts and of one, or 0 while unknown.
	WholeBytes int  `json:"whole_bytes,omitempty"`
	MountBytes int  `json:"mount_bytes,omitempty"`
	NoFilter   bool `json:"no_filter,omitempty"`
}

// Times makes it a store.Timed.
func (r *pageRecord) Times() []*time.Time { return []*time.Time{&r.Free, &r.MissingUntil, &r.FailingSince} }

func newPageRows(s *store.Store) store.Table[pageRecord] {
	return store.NewTable[pageRecord](s, "pages")
}

// page is a status page, read once for all the streams that it serves or is on trial for.
type page struct {
	visitor
	pageRecord
	url      streamurl.URL
	endpoint reader.Endpoint
	members  map[*stream]struct{}
	next     time.Time // its place on the schedule
	resumes  time.Time // its first read after a restart
}

func (s *stream) wantsPage() bool { return s.Trusted || s.unjudged }

func (p *Poller) pageAt(u streamurl.URL) (*page, error) {
	if pg := p.pages[u]; pg != nil {
		return pg, nil
	}
	record, _, err := p.pageRows.Get(u.String())
	if err != nil {
		return nil, err
	}
	pg := &page{pageRecord: record, url: u, endpoint: reader.EndpointAt(u), members: map[*stream]struct{}{}}
	pg.lane, pg.run = u.Host, func(ctx context.Context, yield func()) { p.readPage(ctx, pg, yield) }
	p.pages[u] = pg
	return pg, nil
}

// wakePage brings the page's next read forward to when s wants it.
func (p *Poller) wakePage(pg *page, s *stream) {
	if s.wantsPage() {
		pg.next = earlier(pg.next, s.PageDue)
		p.schedule.set(&pg.job, pg.next)
	}
}

// planPage schedules the page for the first member that wants it. A page without members is put away.
func (p *Poller) planPage(pg *page) {
	pg.next = time.Time{}
	for s := range pg.members {
		if s.wantsPage() {
			pg.next = earlier(pg.next, s.PageDue)
		}
	}
	p.schedule.set(&pg.job, pg.next)
	if len(pg.members) == 0 && p.pages[pg.url] == pg {
		delete(p.pages, pg.url)
	}
}

// pageRead is one request to a page.
type pageRead struct {
	one      bool // it is narrowed to one mount
	endpoint reader.Endpoint
	streams  []*stream
	mounts   []reader.Mount
}

func pageVisit(u streamurl.URL, read *pageRead) gate.Visit {
	read.endpoint = reader.EndpointAt(u)
	return gate.Visit{URL: u, StatusPage: true, Direct: read.endpoint.Direct, MayBeAudio: read.endpoint.MayBeAudio, Read: read.parse}
}

func (read *pageRead) parse(resp *wire.Response) (_ gate.Next, err error) {
	if resp.IsAudio() {
		return gate.Next{}, reader.ErrNotStatus
	}
	read.mounts, err = read.endpoint.Read(resp.Body)
	return gate.Next{}, err
}

// alone is the URL that asks for the mount of s by itself, where doing so for each of n mounts costs less
// than the whole page. The operator's own choice of endpoint is asked exactly as given.
func (pg *page) alone(s *stream, n int) (_ streamurl.URL, cheaper bool) {
	if s == nil || pg.NoFilter || pg.endpoint.One == nil || s.Page == s.Preferred {
		return streamurl.URL{}, false
	}
	u := pg.endpoint.One(pg.url, reader.Mount{Path: s.Mount, ID: s.MountID})
	if pg.WholeBytes == 0 {
		// Only the same page with a query can stand in for a first look.
		return u, n == 1 && u.Path() == pg.url.Path()
	}
	return u, !u.IsZero() && n*wire.Traffic(cmp.Or(pg.MountBytes, pg.endpoint.OneBytes)) < wire.Traffic(pg.WholeBytes)
}

// wanted returns how many mounts are wanted, and the member whose turn is next.
func (pg *page) wanted() (mounts int, first *stream) {
	seen := map[string]bool{}
	for s := range pg.members {
		if s.wantsPage() {
			if seen[s.Mount] = true; first == nil || s.PageDue.Before(first.PageDue) {
				first = s
			}
		}
	}
	return len(seen), first
}

func (p *Poller) beginPage(pg *page, read *pageRead) (gate.Visit, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	mounts, first := pg.wanted()
	if first == nil || time.Now().Before(first.PageDue) {
		p.planPage(pg)
		return gate.Visit{}, false
	}
	if p.postponed(&pg.job) {
		return gate.Visit{}, false
	}
	u, cheaper := pg.alone(first, mounts)
	if read.one = cheaper; !cheaper {
		u = pg.url
	}
	visit := pageVisit(u, read)
	visit.Patience = pg.patience()
	for s := range pg.members {
		if s.wantsPage() && (!read.one || s.Mount == first.Mount) {
			read.streams, visit.Stations = append(read.streams, s), append(visit.Stations, s.stations...)
		}
	}
	return visit, true
}

func (p *Poller) readPage(ctx context.Context, pg *page, yield func()) {
	var read pageRead
	visit, ok := p.beginPage(pg, &read)
	if !ok {
		return
	}
	visit.Yield = yield
	out := p.gate.Visit(ctx, visit)
	switch {
	case out.NoIndex == "":
	case read.endpoint.OwnNoIndex:
		out.Err = errNoIndex
	case p.optOutServed(pg, &read, out.NoIndex):
		out.Err = gate.ErrExcluded
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.charge(out.Traffic, read.streams...)
	before := pg.pageRecord
	p.returned(&pg.visitor, &out, pg.Failures == 0 && pg.WholeBytes+pg.MountBytes > 0)
	if out.Err == nil {
		p.pageAnswered(pg, &read, &out)
	} else {
		p.pageMissed(pg, &read, &out)
	}
	if pg.Failures != before.Failures || pg.MissingUntil != before.MissingUntil || pg.NoFilter != before.NoFilter ||
		time.Until(pg.Free) > time.Minute || before.Free.IsZero() || len(pg.members) == 0 {
		p.pageRows.Put(pg.url.String(), pg.pageRecord)
	}
	for _, s := range read.streams {
		if !s.gone {
			p.saveStream(s, false)
		}
	}
	p.planPage(pg)
}
