package web

import (
	"cmp"
	"sync"
	"time"
)

// kept is a result that takes a pass over all stations. One that was quick to make is made for each request.
// A slow one is made again in the background, after a rest in proportion, so it must name no station.
type kept[T any] struct {
	make func() (T, error)
	// small, if set, overrules the time that it took.
	small func() bool
	// patience, if set, is how long visitors wait for the first, in all. After that the page goes without.
	patience time.Duration

	mu       sync.Mutex
	value    T
	restsTil time.Time // zero while it is quick
	making   chan struct{}
	began    time.Time
	err      error
}

func (k *kept[T]) get() (T, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.making == nil && time.Now().After(k.restsTil) {
		k.making, k.began = make(chan struct{}), time.Now()
		go k.remake()
	}
	if made, left := k.making, cmp.Or(k.patience, time.Hour)-time.Since(k.began); k.restsTil.IsZero() {
		k.mu.Unlock()
		select {
		case <-made:
		case <-time.After(left):
		}
		k.mu.Lock()
	}
	return k.value, k.err
}

func (k *kept[T]) remake() {
	const quick, rest = 10 * time.Millisecond, 100
	start := time.Now()
	v, err := k.make()
	took := time.Since(start)
	if k.small != nil && k.small() {
		took = 0
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.value, k.err, k.restsTil = v, err, (time.Time{}); err == nil && took > quick {
		k.restsTil = time.Now().Add(rest * took)
	}
	close(k.making)
	k.making = nil
}
