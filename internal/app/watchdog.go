package app

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tuneping/tuneping/store"
)

const (
	watchEvery = 10 * time.Second
	// stalledAfter is three times the longest that an idle schedule sleeps.
	stalledAfter = 3 * time.Minute
)

// watchdog notes when polling and storing last moved. It goes by the monotonic clock, so setting the time is no stall.
type watchdog struct {
	polled, stored atomic.Pointer[time.Time] // nil until it runs
}

func (w *watchdog) run(ctx context.Context, pace func() store.Pace, betweenCommits func(func())) error {
	var ticked time.Time
	var wg sync.WaitGroup
	wg.Go(func() {
		watch(ctx, &w.polled, func() bool {
			before := ticked
			ticked = pace().Ticked
			return ticked.IsZero() || !ticked.Equal(before) // zero while the poller is loading
		})
	})
	watch(ctx, &w.stored, func() bool {
		betweenCommits(func() {}) // waits for as long as a commit hangs
		return true
	})
	wg.Wait()
	return nil
}

func watch(ctx context.Context, last *atomic.Pointer[time.Time], moved func() bool) {
	last.Store(new(time.Now()))
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchEvery):
		}
		if moved() {
			last.Store(new(time.Now()))
		}
	}
}

// stalled names storing first, since polling comes to wait for it.
func (w *watchdog) stalled() error {
	if err := stalledSince("storing", w.stored.Load()); err != nil {
		return err
	}
	return stalledSince("polling", w.polled.Load())
}

func stalledSince(what string, last *time.Time) error {
	if last == nil || time.Since(*last) < stalledAfter {
		return nil
	}
	return fmt.Errorf("%s has made no progress for %.0f minutes", what, time.Since(*last).Minutes())
}
