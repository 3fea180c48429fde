package gate

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tuneping/tuneping/optout/robots"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store/streamurl"
)

// maxRobotsSpacing bounds Crawl-delay around fetches of robots.txt itself. Otherwise a delay of a day would
// keep us from ever seeing a changed file in time.
const maxRobotsSpacing = time.Hour

// originRecord is what is stored about an origin.
type originRecord struct {
	Robots  string    `json:"robots,omitempty"` // the rules that apply to us
	Fetched time.Time `json:"fetched,omitzero"`
	// Refresh is when to fetch robots.txt next. While that fails, nothing else is asked.
	Refresh      time.Time `json:"refresh,omitzero"`
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Fault        string    `json:"fault,omitempty"`
	// NotBefore is the server's Retry-After.
	NotBefore time.Time `json:"not_before,omitzero"`
	// When the last requests ended, for Crawl-delay.
	LastRequest time.Time `json:"last_request,omitzero"`
	LastRobots  time.Time `json:"last_robots,omitzero"`
}

// Times makes it a store.Timed.
func (r *originRecord) Times() []*time.Time {
	return []*time.Time{&r.Fetched, &r.Refresh, &r.FailingSince, &r.NotBefore, &r.LastRequest, &r.LastRobots}
}

type origin struct {
	originRecord
	key      string
	rules    robots.Rules
	fetching chan struct{} // closed when the fetch of robots.txt under way ends
	used     time.Time
	// Under a Crawl-delay, requests queue for turn. Its holder and robots.txt then share line.
	turn, line *semaphore.Weighted
}

func (g *Gate) loadOrigins() error {
	rows, err := g.originRows.All()
	for key, row := range rows {
		o := g.origin(key)
		if o.originRecord = row; row.Robots != "" {
			o.rules = robots.Parse([]byte(row.Robots), policy.RobotsToken)
		}
	}
	return err
}

func (g *Gate) origin(key string) *origin {
	g.mu.Lock()
	defer g.mu.Unlock()
	o := g.origins[key]
	if o == nil {
		o = &origin{key: key, turn: semaphore.NewWeighted(1), line: semaphore.NewWeighted(1)}
		g.origins[key] = o
	}
	o.used = time.Now()
	return o
}

func (g *Gate) editOrigin(o *origin, edit func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	edit()
	g.originRows.Put(o.key, o.originRecord)
}

func (g *Gate) snapshot(o *origin) (originRecord, robots.Rules) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return o.originRecord, o.rules
}

// Retry lets the next visit to u's origin try a failing robots.txt at once.
func (g *Gate) Retry(u streamurl.URL) {
	o := g.origin(u.Origin())
	g.mu.Lock()
	defer g.mu.Unlock()
	if o.Failures > 0 {
		g.forgiveOrigin(o)
	}
}

func (g *Gate) forgiveOrigin(o *origin) {
	o.Failures, o.Fetched, o.Refresh = 0, time.Time{}, time.Time{}
	g.originRows.Put(o.key, o.originRecord)
}

// pace waits out the origin's Crawl-delay. done must be called when the request has ended.
func (t *trip) pace(ctx context.Context, o *origin, forRobots bool) (done func(sent bool), err error) {
	g := t.gate
	_, rules := g.snapshot(o)
	delay := rules.CrawlDelay()
	if delay == 0 || t.urgent {
		return func(bool) {}, nil
	}
	t.yield()
	wait := func() error {
		record, _ := g.snapshot(o)
		spacing := min(delay, maxRobotsSpacing)
		if err := sleepUntil(ctx, record.LastRobots.Add(spacing)); err != nil {
			return err
		}
		if !forRobots {
			spacing = delay
		}
		return sleepUntil(ctx, record.LastRequest.Add(spacing))
	}

	// A visit keeps its turn from one hop to the next, or the queue would outlast the tokens that it is handed.
	if !forRobots && t.turn != o {
		if err := o.turn.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		t.turn = o
	}
	// The first wait leaves the line free for robots.txt.
	if !forRobots {
		err = wait()
	}
	if err == nil {
		err = o.line.Acquire(ctx, 1)
	}
	if err != nil {
		return nil, err
	}
	done = func(sent bool) {
		if sent {
			g.editOrigin(o, func() {
				if forRobots {
					o.LastRobots = time.Now()
				} else {
					o.LastRequest = time.Now()
				}
			})
		}
		o.line.Release(1)
	}
	if err := wait(); err != nil {
		done(false)
		return nil, err
	}
	return done, nil
}

func (t *trip) endTurn() {
	if t.turn != nil {
		t.turn.turn.Release(1)
		t.turn = nil
	}
}
