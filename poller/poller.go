// Package poller decides what to read and when. Every request that it makes goes through the gate.
package poller

import (
	"context"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	// syncPause spaces passes over all stations while opt-outs arrive in a flood, as they do on a first run.
	syncPause = 250 * time.Millisecond
	// shortPatience is how long a visit waits for an address outside its lane before it moves to that lane.
	shortPatience = 3 * time.Second
	maxWorkers    = 4096
)

// Config is what a poller works with.
type Config struct {
	Store       *store.Store
	OptOuts     *optout.List
	Alerts      optout.Alerter
	Connections *connlog.Log
	Wire        wire.Config
	// Parse reads a title by its station's habits. nil knows of none.
	Parse store.Parser
	// Budget is the traffic of a month in bytes, or 0 for no limit.
	Budget int64
	// Busy, if set, reports that somebody is waiting for an answer. Reads then start up to a second later.
	Busy func() bool
	// Seed fixes the jitter. Zero picks one.
	Seed uint64
}

// Poller reads every station that the store shows.
type Poller struct {
	store    *store.Store
	parse    store.Parser
	optOuts  *optout.List
	alerts   optout.Alerter
	gate     *gate.Gate
	schedule *schedule
	chance   func() float64
	hashSeed maphash.Seed

	matched  []*store.Station // what the streams were last made from
	lastPace store.Pace       // at the last pulse
	behind   int              // pulses in a row

	streamRows store.Table[streamRecord]
	pageRows   store.Table[pageRecord]
	runRows    store.Table[runRecord]

	mu      sync.Mutex // guards what follows, and every stream, page and origin. Never held during a visit.
	streams map[streamurl.URL]*stream
	pages   map[streamurl.URL]*page
	origins map[string]*origin
	places  places
	network network
	ledger  ledger
	// crashed is set while starting after a run that did not save its due times.
	crashed bool
}

// New makes a poller that carries on where the last run stopped.
func New(config Config) (*Poller, error) {
	p := &Poller{
		store: config.Store, parse: config.Parse, optOuts: config.OptOuts, alerts: config.Alerts,
		schedule: newSchedule(workerLimit()), chance: newChance(config.Seed), hashSeed: maphash.MakeSeed(),
		streamRows: store.NewTable[streamRecord](config.Store, "streams"),
		pageRows:   newPageRows(config.Store),
		runRows:    store.NewTable[runRecord](config.Store, "run"),
		streams:    map[streamurl.URL]*stream{}, pages: map[streamurl.URL]*page{}, origins: map[string]*origin{}, places: places{},
	}
	if p.parse == nil {
		p.parse = parseWithoutHabits
	}
	p.ledger.Budget, p.schedule.busy = config.Budget, config.Busy
	var err error
	p.gate, err = config.gate(p.chance, p.offline, p.streamsOn)
	if err != nil {
		return nil, err
	}
	return p, p.resume()
}

func (c Config) gate(chance func() float64, offline func() bool, streamsOn func(string) []gate.Stream) (*gate.Gate, error) {
	return gate.New(gate.Config{
		Store: c.Store, OptOuts: c.OptOuts, Alerts: c.Alerts, Connections: c.Connections,
		Wire: wire.NewClient(c.Wire), Chance: chance, StreamsOn: streamsOn, Offline: offline,
	})
}

// workerLimit leaves half of the file descriptors to visitors and the store.
func workerLimit() int {
	var files syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files); err != nil {
		return maxWorkers
	}
	return int(max(min(files.Cur/2, maxWorkers), 1))
}

func newChance(seed uint64) func() float64 {
	if seed == 0 {
		return rand.Float64
	}
	var mu sync.Mutex
	source := rand.New(rand.NewPCG(seed, 0))
	return func() float64 {
		mu.Lock()
		defer mu.Unlock()
		return source.Float64()
	}
}

// Run polls until ctx ends, and then saves where it was.
func (p *Poller) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() { p.schedule.run(ctx) })
	wg.Go(func() { p.watchWrites(ctx) })
	err := p.watch(ctx)
	cancel()
	wg.Wait()
	p.suspend()
	return err
}

func (p *Poller) watch(ctx context.Context) error {
	pulse, daily := time.NewTicker(pulseEvery), time.NewTicker(24*time.Hour)
	defer pulse.Stop()
	defer daily.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-pulse.C:
			p.pulse()
			p.judgePace()
			p.balance()
		case <-daily.C:
			p.gate.Prune(time.Now().Add(-2 * policy.MaxBackoff))
		case <-p.store.StationsChanged():
			start := time.Now()
			if err := p.sync(); err != nil {
				return err
			}
			select {
			case <-ctx.Done():
			case <-time.After(max(syncPause, 30*time.Since(start))): // it passes over all streams
			}
		}
	}
}

// Settle cuts the connections that an opt-out now forbids, and returns when they are closed.
func (p *Poller) Settle() { p.gate.Settle() }

// after is the time one jittered interval from start.
func (p *Poller) after(start time.Time, interval time.Duration) time.Time {
	return start.Add(policy.Jitter(interval, p.chance()))
}

// within is a random time in the span that begins at start, so that many who are due together do not come together.
func (p *Poller) within(start time.Time, span time.Duration) time.Time {
	return start.Add(time.Duration(p.chance() * float64(span)))
}

// afterWait is when to come back to a server that must be left alone until then.
func (p *Poller) afterWait(wait *gate.WaitError) time.Time {
	return p.within(wait.Until, min(max(time.Until(wait.Until), 0)/20, policy.StreamInterval))
}

// visitor is the part of a stream, page or origin that takes turns at addresses.
type visitor struct {
	job
	turnedAway bool
}

func (v *visitor) patience() time.Duration {
	if v.turnedAway {
		return 2 * policy.RequestTimeout
	}
	return shortPatience
}

// returned is told of every outcome. It moves the job to the lane of the address that holds it up, or else of
// the address where its visit ends.
func (p *Poller) returned(v *visitor, out *gate.Outcome, wasAnswering bool) {
	v.turnedAway = crowdedOut(out)
	p.schedule.setLane(&v.job, func(current string) string {
		if v.turnedAway || out.Waited > time.Second {
			return out.Crowded.String()
		}
		last := current
		for _, hop := range slices.Backward(out.Hops) {
			if !hop.Addr.IsValid() {
				continue
			}
			if addr := hop.Addr.String(); addr == current {
				return current
			} else if last == current {
				last = addr
			}
		}
		return last
	})
	p.observe(out, wasAnswering)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
