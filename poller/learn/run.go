package learn

import (
	"context"
	"errors"
	"time"

	"github.com/tuneping/tuneping/store"
)

const (
	tick = 2 * time.Second
	// A station is studied after firstStudy plays, then whenever they double, and at last every playsPerDay.
	firstStudy, playsPerDay = 12, 360
	// Studying takes one part in studyShare of the time, apart from a first burst.
	studyShare, studyBurst = 250, time.Second
	// A replay is followed by a pause of replayShare times its length.
	replayShare, leastReplayPause = 1000, time.Minute
	prunePause                    = 24 * time.Hour
)

// schedule says which stations to study next.
type schedule struct {
	seq    uint64
	wait   map[store.StationNum]int // plays until a study; 0 while the station is due
	due    []*store.Station
	credit time.Duration
	// spread staggers the first studies, so that a restart does not make a whole directory due at once.
	spread int
}

// Run studies stations as they gain plays and replays the history of those whose habits changed, until ctx ends.
// A failing store is logged and tried again.
func (r *Reader) Run(ctx context.Context) error {
	plan := &schedule{seq: r.store.Seq(), wait: map[store.StationNum]int{}, credit: studyBurst}
	r.store.EachAiring(func(store.Airing) { plan.spread++ })
	plan.spread = 1 + min(plan.spread/150, playsPerDay)
	var nextReplay, nextPrune time.Time
	for ticks := time.Tick(tick); ; {
		err := errors.Join(r.countPlays(plan), r.studyDue(plan))
		if start := time.Now(); !start.Before(nextReplay) {
			if ran, replayErr := r.replayStale(ctx); ran {
				err, nextReplay = errors.Join(err, replayErr), time.Now().Add(max(leastReplayPause, replayShare*time.Since(start)))
			}
		}
		if !time.Now().Before(nextPrune) {
			err, nextPrune = errors.Join(err, r.Prune(ctx)), time.Now().Add(prunePause)
		}
		if err != nil && ctx.Err() == nil {
			r.log.Warn("could not learn the stations' habits", "err", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
	}
}

func (r *Reader) countPlays(plan *schedule) error {
	const batch = 1024
	for head := r.store.Seq(); plan.seq < head; {
		plays, next, err := r.store.PlaysAfter(plan.seq, batch)
		if err != nil {
			return err
		}
		for _, p := range plays {
			wait, known := plan.wait[p.Station.Num]
			if !known {
				wait = firstStudy + int(p.Station.Num)%plan.spread
			}
			if wait == 1 {
				plan.due = append(plan.due, p.Station)
			}
			plan.wait[p.Station.Num] = max(wait-1, 0)
		}
		plan.seq = next
	}
	return nil
}

func (r *Reader) studyDue(plan *schedule) error {
	r.working.Lock()
	defer r.working.Unlock()
	plan.credit = min(plan.credit+tick/studyShare, studyBurst)
	for len(plan.due) > 0 && plan.credit > 0 {
		st, start := plan.due[0], time.Now()
		plan.due = plan.due[1:]
		plays, err := r.study(st)
		if plan.wait[st.Num] = max(plays, firstStudy); plays == sampleSize {
			plan.wait[st.Num] = playsPerDay
		}
		if plan.credit -= time.Since(start); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) replayStale(ctx context.Context) (ran bool, err error) {
	r.working.Lock()
	defer r.working.Unlock()
	stale := r.stations(func(rec record) bool { return rec.Stale })
	if len(stale) == 0 {
		return false, nil
	}
	changed, err := r.replay(ctx, stale)
	r.log.Debug("applied learned habits to history", "stations", len(stale), "plays", changed)
	return true, err
}
