package web

import (
	"sync"
	"time"
)

// kept is a result that takes a pass over all stations. One that was quick to make is made for each request.
// A slow one is made again in the background, after a rest in proportion, so it must name no station.
type kept[T any] struct {
	make func() (T, error)

	mu       sync.Mutex
	value    T
	restsTil time.Time // zero while it is quick
	making   bool
}

func (k *kept[T]) get() (T, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.restsTil.IsZero() {
		err := k.keep(k.timed())
		return k.value, err
	}
	if !k.making && time.Now().After(k.restsTil) {
		k.making = true
		go func() {
			v, took, err := k.timed()
			k.mu.Lock()
			defer k.mu.Unlock()
			k.making, _ = false, k.keep(v, took, err) // after a failure the next request makes it, and reports
		}()
	}
	return k.value, nil
}

func (k *kept[T]) timed() (T, time.Duration, error) {
	start := time.Now()
	v, err := k.make()
	return v, time.Since(start), err
}

func (k *kept[T]) keep(v T, took time.Duration, err error) error {
	const quick, rest = 10 * time.Millisecond, 100
	if k.value, k.restsTil = v, (time.Time{}); err == nil && took > quick {
		k.restsTil = time.Now().Add(rest * took)
	}
	return err
}
