package store

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"time"
)

const (
	commitEvery = time.Second
	// checkpointEvery bounds how much of "last seen" a crash loses. Plays themselves are never lost.
	checkpointEvery = 2 * time.Minute
	// maxQueued readings may wait. Beyond that the caller commits them; if that fails, new ones are dropped.
	maxQueued = 1 << 16
)

// Reading is one poll's result for one station.
type Reading struct {
	Station StationNum
	At      time.Time
	Title   Title
	// Parse, if set, makes the rest of Title from its Raw and Marked. Most readings only confirm a title, and are spared that.
	Parse    Parser
	Method   string
	Interval time.Duration // until the next reading
}

// queue is what waits for the next commit.
type queue struct {
	mu       sync.Mutex
	readings []Reading
	rows     map[rowKey]*[]byte // they stay until committed, so that a table reads its own writes
	routes   []*slot
	failure  error
	wake     chan struct{}
}

func (q *queue) markRoute(sl *slot) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.routes = append(q.routes, sl)
	signal(q.wake)
}

// Record queues a reading. It shows once it is committed, within a second. A title that differs from the
// station's last one makes a play; the same title only moves that play's last sighting.
func (s *Store) Record(r Reading) {
	q := &s.queue
	q.mu.Lock()
	if len(q.readings) < maxQueued || q.failure == nil {
		q.readings = append(q.readings, r)
	}
	full := len(q.readings) >= maxQueued && q.failure == nil
	q.mu.Unlock()
	signal(q.wake)
	if full {
		_ = s.Flush() // Failure reports it
	}
}

// Flush commits what is queued. If that fails, it all stays queued.
func (s *Store) Flush() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	q := &s.queue
	q.mu.Lock()
	readings, routes, rows := q.readings, q.routes, maps.Clone(q.rows)
	q.readings, q.routes = nil, nil
	q.mu.Unlock()

	err := s.commit(readings, routes, rows)

	q.mu.Lock()
	defer q.mu.Unlock()
	if q.failure = err; err != nil {
		q.readings, q.routes = append(readings, q.readings...), append(routes, q.routes...)
		signal(q.wake)
		return err
	}
	maps.DeleteFunc(q.rows, func(k rowKey, v *[]byte) bool { return rows[k] == v })
	if len(q.rows) == 0 && len(rows) > 8 {
		q.rows = map[rowKey]*[]byte{} // a map never shrinks, and this one is copied at every commit
	}
	return nil
}

// Together has what queue puts into tables committed as one. queue must do nothing else.
func (s *Store) Together(queue func()) {
	s.writing.Lock()
	defer s.writing.Unlock()
	queue()
}

// Failure is why the last commit failed, or nil.
func (s *Store) Failure() error {
	s.queue.mu.Lock()
	defer s.queue.mu.Unlock()
	return s.queue.failure
}

// Run is the one writer: it commits each second and seals the log each hour, until ctx ends.
// A failing disk is logged and tried again.
func (s *Store) Run(ctx context.Context, log *slog.Logger) error {
	var wg sync.WaitGroup
	defer wg.Wait()
	s.saveClock()
	defer s.saveClock()
	wg.Go(func() { s.sealHourly(ctx, log) })
	wg.Go(func() { s.refreshCharts(ctx) })

	checkpointed, failing := time.Now(), false
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.queue.wake:
		}
		if !sleep(ctx, commitEvery) {
			return nil
		}
		err := s.Flush()
		if time.Since(checkpointed) >= checkpointEvery {
			s.saveClock()
			checkpointed, err = time.Now(), errors.Join(err, s.Flush(), s.checkpoint())
		}
		if err != nil && !failing {
			log.Error("cannot write to the data directory; trying again each second", "error", err)
		}
		failing = err != nil
	}
}

func (s *Store) sealHourly(ctx context.Context, log *slog.Logger) {
	for {
		if moved, err := s.Redate(); err != nil {
			log.Error("cannot correct plays that are dated in the future", "error", err)
		} else if moved > 0 {
			log.Warn("the clock had been ahead; plays that were dated in the future now end at the present", "plays", moved)
		}
		if err := s.Seal(time.Now()); err != nil {
			log.Error("cannot seal history; it stays in the log until the next hour", "error", err)
		}
		if !sleep(ctx, time.Until(time.Now().Truncate(time.Hour).Add(time.Hour))) {
			return
		}
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
