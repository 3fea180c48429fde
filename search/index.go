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

	tail     tail
	air      airCache
	stations stationCache
}

// Open does no work: the files are opened, or built, by Run or by the first search for tracks.
func Open(s *store.Store, log *slog.Logger) *Index {
	return &Index{store: s, log: log, dir: filepath.Join(s.Dir(), "index")}
}

// Run follows the store until ctx ends, so that searches need not wait. A failure is logged and tried again.
func (x *Index) Run(ctx context.Context) error {
	var written time.Time
	for {
		lag, pause := store.TrackNum(maxTail/2), lookEvery
		if time.Since(written) >= writeEvery {
			lag, written = 0, time.Now()
		}
		err := errors.Join(x.air.refresh(x.store), x.withView(ctx, lag, func(*view) error { return nil }))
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
	return x.withView(ctx, 0, func(*view) error { return nil })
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

// withView calls use on an index that lacks at most lag tracks. If it proves damaged, use gets a new one.
func (x *Index) withView(ctx context.Context, lag store.TrackNum, use func(*view) error) (err error) {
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

func (x *Index) caughtUp(ctx context.Context, lag store.TrackNum) (d *disk, err error) {
	wanted := x.store.LastTrack()
	if d = x.disk.Load(); d != nil && d.cursor()+lag >= wanted {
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
	for err == nil && d.cursor()+lag < wanted {
		if x.closed.Load() {
			return nil, errClosed
		}
		if err = ctx.Err(); err == nil {
			err = d.extend(x.store, min(d.cursor()+batchSize, wanted))
		}
	}
	return d, err
}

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
