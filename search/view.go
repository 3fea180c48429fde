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
	zap "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/tuneping/tuneping/store"
)

// view is the index at one moment, with its files checked.
type view struct {
	reader   *scorch.IndexSnapshot
	segments []*segment // in the order of their documents
	cursor   position
}

// segment is what we remember of one of Bleve's immutable parts.
type segment struct {
	data zap.Segment
	path string      // "" while it is in memory
	file fs.FileInfo // as it was when its checksum was right
	// tracks is by document, filled as they are found: ranking a common word by plays asks for very many.
	tracks []atomic.Uint32
	warmed atomic.Uint32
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
		v := &view{reader: snapshot}
		if v.segments, err = d.segments.check(snapshot); err != nil {
			return damage(err)
		}
		v.cursor = position{store.TrackNum(readNumber(snapshot, cursorKey)), readNumber(snapshot, respellingKey)}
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

// readNumber is 0 for what an index does not say. Such an index has no fingerprint either.
func readNumber(snapshot *scorch.IndexSnapshot, key string) uint32 {
	stored, _ := snapshot.GetInternal([]byte(key))
	n, _ := strconv.ParseUint(string(stored), 10, 32)
	return uint32(n)
}

func (s *segment) tracksOf(docs []uint32, into []store.TrackNum) error {
	for i, doc := range docs {
		num := s.tracks[doc].Load()
		if num == 0 {
			id, err := s.data.DocID(uint64(doc))
			parsed, parseErr := strconv.ParseUint(string(id), 10, 32)
			if err != nil || parseErr != nil {
				return errors.Join(err, parseErr)
			}
			num = uint32(parsed)
			s.tracks[doc].Store(num)
		}
		into[i] = store.TrackNum(num)
	}
	return nil
}

// warm reads every document's track, so that the first search for a common word need not.
func (v *view) warm() error {
	for _, seg := range v.segments {
		var into [1]store.TrackNum
		for doc := seg.warmed.Load(); int(doc) < len(seg.tracks); doc = seg.warmed.Add(1) {
			if err := seg.tracksOf([]uint32{doc}, into[:]); err != nil {
				return damage(err)
			}
		}
	}
	return nil
}
