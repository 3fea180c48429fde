// Package gate is the only way to a station. Every request passes the exclusion list, robots.txt, the origin's
// wish to be left alone and the limit on connections to its address, and ends in the connection log.
package gate

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
	"github.com/tuneping/tuneping/store/streamurl"
)

// Config is what a gate works with.
type Config struct {
	Store       *store.Store
	OptOuts     *optout.List
	Alerts      optout.Alerter
	Connections *connlog.Log
	Wire        *wire.Client
	// Chance returns a number in [0, 1).
	Chance func() float64
	// StreamsOn lists the streams on an origin, so that its robots.txt reaches them as soon as it is read.
	StreamsOn func(origin string) []Stream
	// Offline reports whether silence is more likely our network's fault than a server's.
	Offline func() bool
}

// Stream is a stream URL and the stations behind it.
type Stream struct {
	URL      streamurl.URL
	Stations []*store.Station
}

// Gate is safe for concurrent use.
type Gate struct {
	Config
	originRows  store.Table[originRecord]
	addressRows store.Table[addressRecord]

	starving rate.Sometimes

	mu        sync.Mutex // never held while calling out
	origins   map[string]*origin
	addresses map[netip.Addr]*address
	flights   map[*flight]struct{}
}

// New makes a gate that remembers what servers asked of earlier runs.
func New(config Config) (*Gate, error) {
	g := &Gate{
		Config: config, starving: rate.Sometimes{Interval: time.Hour},
		originRows:  store.NewTable[originRecord](config.Store, "origins"),
		addressRows: store.NewTable[addressRecord](config.Store, "addresses"),
		origins:     map[string]*origin{}, addresses: map[netip.Addr]*address{}, flights: map[*flight]struct{}{},
	}
	if err := g.loadOrigins(); err != nil {
		return nil, err
	}
	return g, g.loadAddresses()
}

// flight is a connection that is open or about to be.
type flight struct {
	hop      store.Hop
	stations []*store.Station
	cancel   context.CancelFunc
	done     chan struct{}
}

// takeOff registers a flight before its last look at the exclusion list. So an opt-out is either seen by
// that look, or sees the flight in Settle.
func (g *Gate) takeOff(ctx context.Context, hop store.Hop, stations []*store.Station) (_ context.Context, land func()) {
	f := &flight{hop: hop, stations: stations, done: make(chan struct{})}
	ctx, f.cancel = context.WithCancel(ctx)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.flights[f] = struct{}{}
	return ctx, func() {
		f.cancel()
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.flights, f)
		close(f.done)
	}
}

// Settle cuts the connections that the exclusion list now forbids, and returns when they are closed.
func (g *Gate) Settle() {
	g.mu.Lock()
	flights := make([]*flight, 0, len(g.flights))
	for f := range g.flights {
		flights = append(flights, f)
	}
	g.mu.Unlock()
	flights = slices.DeleteFunc(flights, func(f *flight) bool { return !g.excluded(f.hop, f.stations) })
	for _, f := range flights {
		f.cancel()
	}
	for _, f := range flights {
		<-f.done
	}
}

// excluded reports whether the hop is on the list, or nobody is left to ask for.
func (g *Gate) excluded(hop store.Hop, stations []*store.Station) bool {
	return g.Store.Excluded(hop) != nil ||
		stations != nil && !slices.ContainsFunc(stations, func(st *store.Station) bool { return g.Store.Shown(st.Num) })
}

// Forgive forgets the failures and pauses that began at since or later, when our own network was down.
// What a server asked for with Retry-After stands.
func (g *Gate) Forgive(since time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, o := range g.origins {
		if o.Failures > 0 && !o.FailingSince.Before(since) {
			g.forgiveOrigin(o)
		}
	}
	for _, a := range g.addresses {
		if a.Timeouts > 0 && !a.TimingOutSince.Before(since) {
			g.setAddress(a, addressRecord{Answering: true})
		}
	}
}

// Prune forgets origins and addresses that have been of no use since before.
func (g *Gate) Prune(before time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for key, o := range g.origins {
		if o.used.Before(before) && o.NotBefore.Before(before) && o.rules.CrawlDelay() == 0 {
			delete(g.origins, key)
			g.originRows.Delete(key)
		}
	}
	for addr, a := range g.addresses {
		if a.used.Before(before) {
			delete(g.addresses, addr)
			g.addressRows.Delete(addr.String())
		}
	}
}

func sleepUntil(ctx context.Context, t time.Time) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(t)):
		return nil
	}
}
