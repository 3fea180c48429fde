package search

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/mapping"
	zap "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/tuneping/tuneping/store"
)

// view is the index at one moment, with its files checked.
type view struct {
	reader   *scorch.IndexSnapshot
	mapping  mapping.IndexMapping
	segments []*segment // in the order of their documents
	cursor   store.TrackNum
}

// segment is what we remember of one of Bleve's immutable parts.
type segment struct {
	data zap.Segment
	path string      // "" while it is in memory
	file fs.FileInfo // as it was when its checksum was right
	// tracks is by document, filled as they are found: ranking a common word by plays asks for very many.
	tracks []atomic.Uint32
}

type segmentCache struct {
	mu    sync.Mutex
	known []*segment
}

func (d *disk) read(use func(*view) error) error {
	d.inUse.RLock()
	defer d.inUse.RUnlock()
	return guard(func() error {
		engine, err := d.bleve.Advanced()
		if err != nil {
			return damage(err)
		}
		reader, err := engine.Reader()
		snapshot, _ := reader.(*scorch.IndexSnapshot)
		if err != nil || snapshot == nil {
			return damage(errors.Join(errClosed, err))
		}
		defer snapshot.Close()
		v := &view{reader: snapshot, mapping: d.bleve.Mapping()}
		if v.segments, err = d.segments.check(snapshot); err != nil {
			return damage(err)
		}
		// An index without a cursor is at 0, and has no fingerprint either.
		cursor, _ := snapshot.GetInternal([]byte(cursorKey))
		n, _ := strconv.ParseUint(string(cursor), 10, 32)
		v.cursor = store.TrackNum(n)
		return use(v)
	})
}

func (c *segmentCache) check(snapshot *scorch.IndexSnapshot) (segments []*segment, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, part := range snapshot.Segments() {
		var seg *segment
		if i := slices.IndexFunc(c.known, func(s *segment) bool { return s.data == part.Segment() }); i >= 0 {
			seg = c.known[i]
		} else {
			seg = &segment{data: part.Segment()}
			if file, ok := seg.data.(zap.PersistedSegment); ok {
				seg.path = file.Path()
			}
		}
		if err := seg.check(); err != nil {
			return nil, err
		}
		if seg.tracks == nil {
			seg.tracks = make([]atomic.Uint32, seg.data.Count())
		}
		segments = append(segments, seg)
	}
	c.known = segments
	return segments, nil
}

// check reads a file through once, and from then on only makes sure that nothing wrote to it.
func (s *segment) check() error {
	now, err := os.Stat(s.path)
	switch {
	case err != nil:
	case s.file == nil:
		s.file, err = now, checkSegment(s.path, now.Size())
	case now.Size() != s.file.Size() || !now.ModTime().Equal(s.file.ModTime()):
		err = fmt.Errorf("%s was changed", filepath.Base(s.path))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil // in memory, or deleted, as after a merge; what is mapped stays whole
	}
	return err
}

func (v *view) trackOf(doc uint64) (store.TrackNum, error) {
	for _, seg := range v.segments {
		if doc >= uint64(len(seg.tracks)) {
			doc -= uint64(len(seg.tracks))
			continue
		}
		if num := seg.tracks[doc].Load(); num != 0 {
			return store.TrackNum(num), nil
		}
		id, err := seg.data.DocID(doc)
		if err != nil {
			return 0, err
		}
		num, err := strconv.ParseUint(string(id), 10, 32)
		seg.tracks[doc].Store(uint32(num))
		return store.TrackNum(num), err
	}
	return 0, errors.New("a document is in no segment")
}
