package search

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/bleve/v2"

	"github.com/tuneping/tuneping/store"
)

// What the index says of itself. They are committed with the tracks of a batch.
const (
	cursorKey      = "cursor"
	respellingKey  = "respelling"
	fingerprintKey = "fingerprint"
)

var errMissing = errors.New("there is no search index")

// disk is the Bleve index of the tracks from 1 to its cursor, as they were spelled then.
type disk struct {
	dir      string
	bleve    bleve.Index
	last     atomic.Pointer[position]
	inUse    sync.RWMutex
	segments segmentCache
	rootSize int64
}

func (d *disk) cursor() position { return *d.last.Load() }

func openDisk(dir string, s *store.Store) (*disk, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, errMissing
	}
	d := &disk{dir: dir}
	err := guard(func() (err error) {
		if err = errors.Join(breakSeal(dir), d.checkRoot()); err == nil {
			d.bleve, err = bleve.OpenUsing(dir, map[string]any{"bolt_timeout": "1s"})
		}
		return damage(err)
	})
	if err != nil {
		return nil, err
	}
	err = d.read(func(v *view) error {
		stored, err := v.reader.GetInternal([]byte(fingerprintKey))
		if err != nil {
			return damage(err)
		}
		want, err := fingerprint(s, v.cursor.track, mappingVersion)
		if now := positionOf(s); err == nil && (v.cursor.track > now.track || v.cursor.respelling > now.respelling || string(stored) != want) {
			return damage(errors.New("it was built from other data, or by another version"))
		}
		d.last.Store(new(v.cursor))
		return err
	})
	if err != nil {
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

func createDisk(dir string, s *store.Store) (*disk, error) {
	err := os.RemoveAll(dir)
	if err != nil {
		return nil, err
	}
	d := &disk{dir: dir}
	if d.bleve, err = bleve.New(dir, bleve.NewIndexMapping()); err != nil {
		return nil, fmt.Errorf("cannot make the search index: %w", err)
	}
	// Every track will be read after this, so no earlier respelling concerns it.
	d.last.Store(&position{respelling: s.LastRespelling()})
	if err := d.extend(s, d.cursor()); err != nil {
		d.remove()
		return nil, err
	}
	return d, nil
}

// extend writes the changes up to last, as one batch.
func (d *disk) extend(s *store.Store, last position) error {
	// Bleve's workers read the files while they write, and a fault in there would end the process.
	if err := errors.Join(damage(d.checkRoot()), d.read(func(*view) error { return nil })); err != nil {
		return err
	}
	tracks, err := changes(s, d.cursor(), last)
	if err != nil {
		return err
	}
	batch := d.bleve.NewBatch()
	for _, t := range tracks {
		if err := batch.IndexAdvanced(documentOf(t)); err != nil {
			return err
		}
	}
	mark, err := fingerprint(s, last.track, mappingVersion)
	if err != nil {
		return err
	}
	batch.SetInternal([]byte(cursorKey), []byte(strconv.Itoa(int(last.track))))
	batch.SetInternal([]byte(respellingKey), []byte(strconv.Itoa(int(last.respelling))))
	batch.SetInternal([]byte(fingerprintKey), []byte(mark))
	if err := d.watch(func() error { return writeFailure(d.bleve.Batch(batch)) }); err != nil {
		return err
	}
	d.last.Store(&last)
	return nil
}

// fingerprint ties an index to its store and its mapping by the ids of some tracks, which no respelling changes:
// spread over all, and the newest, where a restored backup parts ways.
func fingerprint(s *store.Store, last store.TrackNum, version int) (string, error) {
	const samples = 32
	h := sha256.New()
	fmt.Fprintln(h, version, last)
	for i := range min(samples, last) {
		for _, num := range []store.TrackNum{1 + i*max(last/samples, 1), last - i} {
			tracks, err := s.UnfilteredTracks(num, num)
			if err != nil {
				return "", err
			}
			for _, t := range tracks {
				fmt.Fprintln(h, num, t.ID)
			}
		}
	}
	return string(h.Sum(nil)), nil
}

func (d *disk) close() error {
	return d.watch(func() error {
		d.inUse.Lock()
		defer d.inUse.Unlock()
		return d.bleve.Close()
	})
}

func (d *disk) closeAndSeal() error {
	if err := d.close(); err != nil {
		return err
	}
	// Without a seal the next start checks less and still works, so a full disk is no reason to fail.
	if d.checkRoot() == nil {
		_ = seal(d.dir)
	}
	return nil
}

// remove ignores errors: a damaged index may not close, and createDisk reports files that will not go.
func (d *disk) remove() {
	_ = d.close()
	_ = os.RemoveAll(d.dir)
}
