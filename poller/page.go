package poller

import (
	"context"
	"errors"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	methodIcecast = "icecast"
	maxPageBytes  = 4 << 20
	// connectionBytes is about what the packets of one connection cost beyond their payload.
	connectionBytes = 800
	// oneMountBytes stands in for the size of a filtered page until one has been read.
	oneMountBytes = 1100
)

var errPageTooLarge = errors.New("the status page is over 4 MB")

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

// page is a status page, read once for all the streams that it serves or is on trial for.
type page struct {
	visitor
	pageRecord
	url     streamurl.URL
	members map[*stream]struct{}
	next    time.Time // its place on the schedule
	resumes time.Time // its first read after a restart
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
	pg := &page{pageRecord: record, url: u, members: map[*stream]struct{}{}}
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
	mount   string // "" for all
	streams []*stream
	mounts  []reader.Mount
}

// filters reports whether asking for each of n mounts by itself costs less than the whole page.
func (pg *page) filters(n int) bool {
	switch {
	case pg.NoFilter || pg.url.Target != pg.url.Path():
		return false
	case pg.WholeBytes == 0:
		return n == 1
	case pg.MountBytes == 0:
		return n*(oneMountBytes+connectionBytes) < pg.WholeBytes+connectionBytes
	}
	return n*(pg.MountBytes+connectionBytes) < pg.WholeBytes+connectionBytes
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
	visit := gate.Visit{URL: pg.url, StatusPage: true, Patience: pg.patience(), Read: read.parse}
	// The operator's own choice of endpoint is asked exactly as given.
	if pg.filters(mounts) && first.Page != first.Preferred {
		read.mount = first.Mount
		visit.URL = pg.url.At(pg.url.Target + "?mount=" + escapeMount(first.Mount))
	}
	for s := range pg.members {
		if s.wantsPage() && (read.mount == "" || s.Mount == read.mount) {
			read.streams, visit.Stations = append(read.streams, s), append(visit.Stations, s.stations...)
		}
	}
	return visit, true
}

func escapeMount(mount string) string {
	return strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(mount))
}

func (read *pageRead) parse(resp *wire.Response) (next string, err error) {
	if resp.IsAudio() {
		return "", reader.ErrNotStatus
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxPageBytes+1))
	switch {
	case len(body) > maxPageBytes:
		return "", errPageTooLarge
	case err != nil:
		return "", err
	}
	read.mounts, err = reader.Icecast(body)
	return "", err
}

func (p *Poller) readPage(ctx context.Context, pg *page, yield func()) {
	var read pageRead
	visit, ok := p.beginPage(pg, &read)
	if !ok {
		return
	}
	visit.Yield = yield
	out := p.gate.Visit(ctx, visit)
	if out.NoIndex != "" && p.optOutServed(pg, &read, out.NoIndex) {
		out.Err = gate.ErrExcluded
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	before := pg.pageRecord
	p.returned(&pg.visitor, &out, pg.Failures == 0 && pg.WholeBytes+pg.MountBytes > 0)
	if out.Err == nil {
		p.pageAnswered(pg, &read, &out)
	} else {
		p.pageMissed(pg, &read, &out)
	}
	if pg.Failures != before.Failures || pg.MissingUntil != before.MissingUntil || pg.NoFilter != before.NoFilter ||
		time.Until(pg.Free) > time.Minute || before.Free.IsZero() {
		p.pageRows.Put(pg.url.String(), pg.pageRecord)
	}
	for _, s := range read.streams {
		if !s.gone {
			p.saveStream(s, false)
		}
	}
	p.planPage(pg)
}
