package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	historyDir = "history"
	hourLayout = "2006-01-02T15.db"
	dayLayout  = "2006-01-02.db"
	// damagedSuffix marks a file that was set aside.
	damagedSuffix = ".damaged"
	hour          = 3600
	day           = 24 * hour
)

// span is an hour or a day of UTC, in Unix seconds, without its end.
type span struct{ start, end uint32 }

func spanAround(at, length uint32) span { return span{at - at%length, at - at%length + length} }

func (sp span) holds(other span) bool { return sp.start <= other.start && other.end <= sp.end }

func (sp span) fileName() string {
	layout := hourLayout
	if sp.end-sp.start == day {
		layout = dayLayout
	}
	return time.Unix(int64(sp.start), 0).UTC().Format(layout)
}

// segment is an immutable file with the plays first seen in one span. It is opened when first read.
type segment struct {
	span
	path    string
	damaged atomic.Pointer[error]

	mu       sync.Mutex
	db       *bolt.DB
	closed   bool
	unopened error // why the system would not let it be opened last time, which says nothing of the file
}

func (s *Store) newSegment(sp span) *segment {
	return &segment{span: sp, path: filepath.Join(s.dir, historyDir, sp.fileName())}
}

// findSegments also clears away what a crash in the middle of a seal left.
func (s *Store) findSegments() error {
	entries, err := os.ReadDir(filepath.Join(s.dir, historyDir))
	var spans []span
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".tmp") {
			err = errors.Join(err, os.Remove(filepath.Join(s.dir, historyDir, entry.Name())))
		}
		for layout, length := range map[string]uint32{hourLayout: hour, dayLayout: day} {
			if start, err := time.Parse(layout, entry.Name()); err == nil {
				spans = append(spans, spanAround(uint32(start.Unix()), length))
			}
		}
	}
	// A day sorts before its hours, and holds all that they hold.
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(cmp.Compare(b.end, a.end), cmp.Compare(a.start, b.start)) })
	for _, sp := range spans {
		if n := len(s.segments); n > 0 && s.segments[n-1].holds(sp) {
			err = errors.Join(err, os.Remove(s.newSegment(sp).path))
		} else {
			s.segments = append(s.segments, s.newSegment(sp))
		}
	}
	return err
}

// keepOpen is false where there is no address space to map all history.
const keepOpen = strconv.IntSize == 64

// errUnopened marks a file that may be sound, and is tried again.
var errUnopened = errors.New("cannot be opened")

func (seg *segment) open() (db *bolt.DB, err error) {
	seg.mu.Lock()
	defer seg.mu.Unlock()
	switch {
	case seg.db != nil:
		return seg.db, nil
	case seg.closed:
		return nil, errUnopened
	case seg.damaged.Load() != nil && keepOpen:
		return nil, errCorrupt // a failed open may leak its descriptor
	}
	seg.unopened = nil
	db, err = bolt.Open(seg.path, 0, &bolt.Options{ReadOnly: true, Timeout: time.Second})
	switch errno, _ := errors.AsType[syscall.Errno](err); {
	case slices.Contains([]syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EACCES}, errno):
		seg.unopened = fmt.Errorf("history file %s %w: %w", seg.path, errUnopened, errno)
		return nil, seg.unopened
	case keepOpen:
		seg.db = db
	}
	return db, err
}

// view runs read on one side. Any fault of the file's, bbolt's panics on bad pages included, marks it as damaged.
func (seg *segment) view(sd side, read func(*bolt.Cursor) error) error {
	err := guarded(func() error {
		db, err := seg.open()
		if err != nil {
			return err
		}
		if !keepOpen {
			defer db.Close()
		}
		return db.View(func(tx *bolt.Tx) error { return read(tx.Bucket([]byte(sd)).Cursor()) })
	})
	if err == nil || errors.Is(err, errUnopened) {
		return err
	}
	fault := damaged("history file "+seg.path, err)
	seg.damaged.CompareAndSwap(nil, &fault)
	return fault
}

// canOpenHistory keeps a job that must see every play from starting while the system withholds a file.
func (s *Store) canOpenHistory() error {
	h := s.openHistory()
	defer h.close()
	for _, seg := range h.segments {
		if err := seg.view(byStation, func(*bolt.Cursor) error { return nil }); errors.Is(err, errUnopened) {
			return err
		}
	}
	return nil
}

// runs returns the plays of the given owners, which must rise: newest first for each owner.
func (seg *segment) runs(sd side, owners ...uint32) (plays []record) {
	seg.eachRun(sd, owners, func(u *unpacker) { plays = u.appendRun(plays) })
	return plays
}

// eachRun calls visit at the run of each of the owners, which must rise, that has one.
// A damaged file gives what it can, so that the rest of history is still served.
func (seg *segment) eachRun(sd side, owners []uint32, visit func(*unpacker)) (whole bool) {
	err := seg.view(sd, func(c *bolt.Cursor) error {
		for len(owners) > 0 {
			k, block := c.Seek(key32(owners[0]))
			limit := uint32(endOfTime) // the first owner of the block after
			switch {
			case k == nil:
				_, block = c.Last()
			case bytes.Equal(k, key32(owners[0])):
				if k, _ = c.Next(); k != nil {
					limit = binary.BigEndian.Uint32(k)
				}
			default:
				limit = binary.BigEndian.Uint32(k)
				_, block = c.Prev()
			}
			n, _ := slices.BinarySearch(owners, limit)
			here := owners[:max(n, 1)]
			if owners = owners[len(here):]; block == nil {
				continue
			}
			u := unpack(sd, seg.end, block)
			for len(here) > 0 && u.next() {
				for ; len(here) > 0 && here[0] <= u.owner; here = here[1:] {
					if here[0] == u.owner {
						visit(&u)
					}
				}
			}
			if u.d.err != nil {
				return u.d.err
			}
		}
		return nil
	})
	return err == nil
}

// blockAfter copies out the block that follows key, or the first when key is nil.
func (seg *segment) blockAfter(sd side, key []byte) (nextKey, block []byte, err error) {
	err = seg.view(sd, func(c *bolt.Cursor) error {
		k, v := c.First()
		if key != nil {
			c.Seek(key)
			k, v = c.Next()
		}
		if nextKey, block = bytes.Clone(k), bytes.Clone(v); k == nil {
			return nil
		}
		return unpack(sd, seg.end, block).d.err
	})
	return nextKey, block, err
}

func (seg *segment) close() {
	seg.mu.Lock()
	defer seg.mu.Unlock()
	if seg.closed = true; seg.db != nil {
		_ = seg.db.Close() // read-only
	}
}

// Damaged names the history files that could not be read.
func (s *Store) Damaged() (faults []error) {
	s.files.RLock()
	defer s.files.RUnlock()
	for _, seg := range s.segments {
		if err := seg.damaged.Load(); err != nil {
			faults = append(faults, *err)
		}
		seg.mu.Lock()
		if seg.unopened != nil {
			faults = append(faults, seg.unopened)
		}
		seg.mu.Unlock()
	}
	return append(faults, s.setAsideFaults()...)
}

func (s *Store) setAside() []string {
	entries, _ := os.ReadDir(filepath.Join(s.dir, historyDir))
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), damagedSuffix) {
			paths = append(paths, filepath.Join(s.dir, historyDir, entry.Name()))
		}
	}
	return paths
}

func (s *Store) setAsideFaults() (faults []error) {
	for _, path := range s.setAside() {
		faults = append(faults, fmt.Errorf("history file %s is damaged and was set aside", path))
	}
	return faults
}
