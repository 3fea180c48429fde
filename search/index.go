// Package search finds what is on air, tracks ever played, and stations. It holds nothing that cannot be made
// again from the store, and all that it finds passes through the store before it is returned.
package search

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tuneping/tuneping/store"
)

const (
	// maxTail tracks may be missing from the disk and be scanned in memory. Past that a search waits.
	maxTail   = 4096
	batchSize = 10_000
	lookEvery = 5 * time.Second
	// writeEvery is long because a small batch costs 40 times as much a track as a large one.
	writeEvery = time.Minute
)

var errClosed = errors.New("the search index is closed")

// Index searches one store. It is safe for concurrent use.
type Index struct {
	store *store.Store
	log   *slog.Logger
	dir   string

	writing sync.Mutex           // opening, filling and discarding disk
	disk    atomic.Pointer[disk] // nil until it is needed
	closed  atomic.Bool

	tail      tail
	air       airCache
	airTracks airTracks
	stations  stationCache
}

// Open does no work: the files are opened, or built, by Run or by the first search for tracks.
func Open(s *store.Store, log *slog.Logger) *Index {
	return &Index{store: s, log: log, dir: filepath.Join(s.Dir(), "index")}
}

// Run follows the store until ctx ends, so that searches need not wait. A failure is logged and tried again.
func (x *Index) Run(ctx context.Context) error {
	var written time.Time
	for {
		lag, pause := position{maxTail / 2, maxTail / 2}, lookEvery
		if time.Since(written) >= writeEvery {
			lag, written = position{}, time.Now()
		}
		err := errors.Join(x.air.refresh(x.store), x.withView(ctx, lag, (*view).warm))
		if x.closed.Load() {
			return nil
		}
		if err != nil && ctx.Err() == nil {
			x.log.Error("cannot update the search index; trying again in a minute", "error", err)
			pause = writeEvery
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

// Close releases the files. Call it before closing the store.
func (x *Index) Close() error {
	x.closed.Store(true)
	x.writing.Lock()
	defer x.writing.Unlock()
	if d := x.disk.Swap(nil); d != nil {
		return d.closeAndSeal()
	}
	return nil
}

// Rebuild throws the files away and builds them again. Searches for tracks wait meanwhile.
func (x *Index) Rebuild(ctx context.Context) error {
	if err := x.removeFiles(); err != nil {
		return err
	}
	return x.withView(ctx, position{}, func(*view) error { return nil })
}

func (x *Index) removeFiles() error {
	x.writing.Lock()
	defer x.writing.Unlock()
	if x.closed.Load() {
		return errClosed
	}
	if d := x.disk.Swap(nil); d != nil {
		d.remove()
	}
	return os.RemoveAll(x.dir)
}

// withView calls use on an index that lags by at most so much. If it proves damaged, use gets a new one.
func (x *Index) withView(ctx context.Context, lag position, use func(*view) error) (err error) {
	for range 3 {
		var d *disk
		if d, err = x.caughtUp(ctx, lag); err == nil {
			err = d.read(use)
		}
		if !errors.Is(err, errDamaged) {
			break
		}
		x.discard(d, err)
	}
	return err
}

func (x *Index) caughtUp(ctx context.Context, lag position) (d *disk, err error) {
	wanted := positionOf(x.store)
	behind := func(at position) bool {
		return at.track+lag.track < wanted.track || uint64(at.respelling)+uint64(lag.respelling) < uint64(wanted.respelling)
	}
	if d = x.disk.Load(); d != nil && !behind(d.cursor()) {
		return d, nil
	}
	x.writing.Lock()
	defer x.writing.Unlock()
	if x.closed.Load() {
		return nil, errClosed
	}
	if d = x.disk.Load(); d == nil {
		if d, err = x.openDisk(); err != nil {
			return nil, err
		}
		x.disk.Store(d)
	}
	for err == nil && behind(d.cursor()) {
		if x.closed.Load() {
			return nil, errClosed
		}
		if err = ctx.Err(); err == nil {
			at := d.cursor()
			err = d.extend(x.store, position{step(at.track, wanted.track), step(at.respelling, wanted.respelling)})
		}
	}
	return d, err
}

func step[N ~uint32](from, to N) N { return max(from, min(from+batchSize, to)) }

func (x *Index) openDisk() (*disk, error) {
	d, err := openDisk(x.dir, x.store)
	if errors.Is(err, errDamaged) {
		x.logRebuild(err)
	} else if !errors.Is(err, errMissing) {
		return d, err
	}
	return createDisk(x.dir, x.store)
}

// discard drops d, unless another search that saw the same damage was quicker.
func (x *Index) discard(d *disk, cause error) {
	x.writing.Lock()
	defer x.writing.Unlock()
	if d != nil && x.disk.CompareAndSwap(d, nil) {
		x.logRebuild(cause)
		d.remove()
	}
}

func (x *Index) logRebuild(cause error) {
	x.log.Warn("building the search index again", "tracks", x.store.LastTrack(), "cause", cause)
}
