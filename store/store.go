// Package store keeps stations, exclusions and history in one data directory, and is the one filter:
// unless its name says otherwise, no method returns anything of a station that opted out or was removed.
package store

import (
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"
)

// FormatVersion is the version of the data directory that this build reads and writes.
const FormatVersion = 1

// ErrLocked means that another process has the data directory open.
var ErrLocked = errors.New("the data directory is in use by another tuneping process")

const mainFile = "tuneping.db"

const (
	metaBucket       = "meta"
	stationsBucket   = "stations"
	routesBucket     = "routes"
	exclusionsBucket = "exclusions"
	titlesBucket     = "titles"
	tracksBucket     = "tracks"
	spellingsBucket  = "spellings"
	matchesBucket    = "matches"
	logBucket        = "log"
)

// Options changes how a store is opened. The zero value is the safe one.
type Options struct {
	// Throwaway skips fsync, for data that need not outlive the process.
	Throwaway bool
}

// Store is an open data directory. It is safe for concurrent use.
type Store struct {
	dir     string
	options Options
	db      *bolt.DB
	seed    maphash.Seed

	// The locks are taken in this order.
	sealing sync.Mutex   // one rewrite of the history files at a time
	writing sync.Mutex   // one writer; it may read what mu guards without taking mu
	files   sync.RWMutex // segments
	mu      sync.RWMutex // everything from slots to unsaved

	segments []*segment // newest first

	slots      []*slot // by StationNum; 0 is unused
	byID       map[string]*slot
	byHost     hostIndex
	exclusions exclusionIndex
	dict       dictionary
	hot        []record // the plays still in the log, oldest first
	seq        uint64   // the sequence number of the newest play
	feed       feed
	unsaved    bool // a slot has been seen since the last checkpoint
	// reworking is set while history is being changed in a way that the counts do not follow.
	reworking bool

	// pastVersion rises when stored history changes other than by new plays.
	pastVersion atomic.Uint64
	charts      chartCache
	health      healthBriefs
	clock       clock

	stationsVersion atomic.Uint64
	changed         chan struct{}
	queue           queue
}

// Open opens the data directory, and makes it if need be.
func Open(dir string, options Options) (*Store, error) {
	lock, err := lockDir(dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := os.MkdirAll(filepath.Join(dir, historyDir), 0o700); err != nil {
		return nil, err
	}
	// A new main file would give the numbers in history to other stations and titles.
	if path := filepath.Join(dir, mainFile); hasHistory(dir) && lost(path) {
		return nil, damaged(path, errLost)
	}
	// A large first mapping spares readers the stall of a remap. It costs address space only.
	db, err := openBolt(filepath.Join(dir, mainFile), bolt.Options{
		InitialMmapSize: 1 << (strconv.IntSize/16 + 26), NoSync: options.Throwaway, FreelistType: bolt.FreelistMapType,
	})
	if err != nil {
		return nil, err
	}
	s := newStore(dir, options, db)
	if err := s.load(); err != nil {
		return nil, errors.Join(err, s.closeFiles())
	}
	return s, nil
}

func newStore(dir string, options Options, db *bolt.DB) *Store {
	return &Store{
		dir: dir, options: options, db: db, seed: maphash.MakeSeed(),
		slots: []*slot{{}}, byID: map[string]*slot{}, byHost: hostIndex{},
		changed: make(chan struct{}, 1), feed: feed{more: make(chan struct{})}, charts: newChartCache(),
		queue: queue{rows: map[rowKey]*[]byte{}, wake: make(chan struct{}, 1)},
	}
}

// Exists reports whether dir holds a store, sound or not.
func Exists(dir string) bool {
	return hasHistory(dir) || present(filepath.Join(dir, mainFile)) || present(filepath.Join(dir, readyDir))
}

func hasHistory(dir string) bool {
	files, _ := os.ReadDir(filepath.Join(dir, historyDir))
	return len(files) > 0
}

func (s *Store) load() error {
	if err := s.checkFormat(); err != nil {
		return err
	}
	err := s.db.View(func(tx *bolt.Tx) error {
		for _, load := range []func(*bolt.Tx) error{
			s.loadStations, s.loadRoutes, s.loadExclusions, s.loadDictionary, s.loadSpellings, s.loadMatches,
			s.loadOnAir, s.loadCounts, s.loadFeed, s.loadLog,
		} {
			if err := guarded(func() error { return load(tx) }); err != nil {
				return damaged(s.db.Path(), err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := errors.Join(s.findSegments(), s.loadClock()); err != nil {
		return err
	}
	s.linkTwins()
	s.filter(s.slots[1:])
	if s.reworking {
		return s.endRework()
	}
	return s.recount()
}

func (s *Store) checkFormat() error {
	var stored string
	err := viewGuarded(s.db, func(tx *bolt.Tx) error {
		if meta := tx.Bucket([]byte(metaBucket)); meta != nil {
			stored = string(meta.Get([]byte("format")))
		}
		return nil
	})
	switch {
	case err != nil:
		return damaged(s.db.Path(), err)
	case stored == strconv.Itoa(FormatVersion):
		return nil
	case stored != "":
		return fmt.Errorf("the data has format version %s and this tuneping reads version %d; upgrade tuneping",
			stored, FormatVersion)
	}
	return s.db.Update(func(tx *bolt.Tx) error {
		for _, name := range []string{
			metaBucket, stationsBucket, routesBucket, exclusionsBucket, titlesBucket, tracksBucket, spellingsBucket, matchesBucket, logBucket,
		} {
			if _, err := tx.CreateBucket([]byte(name)); err != nil {
				return err
			}
		}
		return tx.Bucket([]byte(metaBucket)).Put([]byte("format"), []byte(strconv.Itoa(FormatVersion)))
	})
}

// Dir is the data directory.
func (s *Store) Dir() string { return s.dir }

// MainFile is the path of the file that has all but sealed history.
func (s *Store) MainFile() string { return s.db.Path() }

// Close commits what is waiting and releases the data directory.
func (s *Store) Close() error {
	s.markRoutes()
	return errors.Join(s.Flush(), s.checkpoint(), s.closeFiles())
}

func (s *Store) closeFiles() error {
	s.files.Lock()
	defer s.files.Unlock()
	for _, seg := range s.segments {
		seg.close()
	}
	return s.db.Close()
}

// appending is a bucket whose keys only rise, so that its pages can be filled.
func appending(tx *bolt.Tx, name string) *bolt.Bucket {
	b := tx.Bucket([]byte(name))
	b.FillPercent = 1
	return b
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
