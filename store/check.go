package store

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// Checked is the result of Check. Its numbers include stations that are hidden.
type Checked struct {
	Stations int   `json:"stations"`
	Plays    int64 `json:"plays"`
	Files    int   `json:"history_files"`
	// Problems each name a file.
	Problems []string `json:"problems"`
}

// audit is what the main file said at one moment, against which plays are checked.
type audit struct {
	titles, uncounted []bool // by number
	hot               []record
	wantCounted       int64

	plays, counted int64
	newestSealed   []uint32 // by station
}

// Check reads the whole store. New plays wait only while the pages of the main file are checked.
func (s *Store) Check(ctx context.Context) (Checked, error) {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	var faults []error
	a, err := s.checkMain()
	if err != nil {
		faults, a.titles = append(faults, damaged(s.db.Path(), err)), nil
	}
	for _, seg := range slices.Backward(s.segments) {
		if err := ctx.Err(); err != nil {
			return Checked{}, err
		}
		if err := a.checkFile(seg); err != nil {
			faults = append(faults, err)
		}
	}
	for _, p := range a.hot {
		if p.first > a.newestSealed[p.station] { // a crash in a seal leaves plays in both places
			a.count(p)
		}
	}
	if faults = append(faults, s.setAsideFaults()...); len(faults) == 0 && a.counted != a.wantCounted {
		faults = append(faults, fmt.Errorf("%s counts %d plays and history has %d: a file in %s is missing or from another time; "+
			"put it back, or accept history as it is with `tuneping check --recount`",
			s.db.Path(), a.wantCounted, a.counted, filepath.Join(s.dir, historyDir)))
	}
	c := Checked{Stations: len(a.uncounted) - 1, Plays: a.plays, Files: len(s.segments), Problems: []string{}}
	for _, fault := range faults {
		c.Problems = append(c.Problems, fault.Error())
	}
	return c, nil
}

// Recount counts all plays afresh, for when a history file has been lost or put back.
func (s *Store) Recount() error {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	if err := s.beginRework(); err != nil {
		return err
	}
	return s.endRework()
}

func (s *Store) checkMain() (*audit, error) {
	s.writing.Lock() // bbolt's own check reads the list of free pages, which a commit changes
	unlock := sync.OnceFunc(s.writing.Unlock)
	defer unlock()
	a := &audit{hot: s.hot, wantCounted: s.dict.plays, titles: make([]bool, len(s.dict.titles)), newestSealed: make([]uint32, len(s.slots))}
	for _, sl := range s.slots {
		a.uncounted = append(a.uncounted, sl.uncounted)
	}
	feed := s.feed.plays
	return a, viewGuarded(s.db, func(tx *bolt.Tx) error {
		if err := checkPages(tx); err != nil {
			return err
		}
		unlock()
		for i := 1; i < len(feed); i++ {
			if feed[i].seq <= feed[i-1].seq {
				return errSequence
			}
		}
		if err := errors.Join(a.checkTitles(tx), checkRecords(tx)); err != nil {
			return err
		}
		return a.checkLog(tx)
	})
}

var errSequence = errors.New("a sequence number is used twice")

func (a *audit) checkTitles(tx *bolt.Tx) error {
	tracks := map[TrackNum]bool{0: true}
	for k := range pairs(tx.Bucket([]byte(tracksBucket))) {
		tracks[TrackNum(binary.BigEndian.Uint32(k))] = true
	}
	for k, v := range pairs(tx.Bucket([]byte(titlesBucket))) {
		num := binary.BigEndian.Uint32(k)
		if t, err := decodeTitle(v); err != nil || !tracks[t.track] || int(num) >= len(a.titles) {
			return fmt.Errorf("title %d cannot be read, or is of an unknown track", num)
		}
		a.titles[num] = true
	}
	return nil
}

// checkRecords reads the stations, the exclusions and every table.
func checkRecords(tx *bolt.Tx) error {
	return tx.ForEach(func(name []byte, b *bolt.Bucket) error {
		stations, isJSON := string(name) == stationsBucket, string(name) == exclusionsBucket || strings.HasPrefix(string(name), tablePrefix)
		if !stations && !isJSON {
			return nil
		}
		for _, v := range pairs(b) {
			if isJSON && !json.Valid(v) {
				return fmt.Errorf("a record of %s cannot be read", name)
			} else if stations {
				if _, err := decodeStation(v); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (a *audit) checkLog(tx *bolt.Tx) error {
	log, newest := tx.Bucket([]byte(logBucket)), make([]uint32, len(a.uncounted))
	var before uint64
	for k, v := range pairs(log) {
		plays, err := decodeBatch(v)
		if err != nil {
			return err
		}
		seq := binary.BigEndian.Uint64(k)
		if seq < before+uint64(len(plays)) || seq > log.Sequence() {
			return errSequence
		}
		before = seq
		for _, p := range plays {
			if err := a.known(p); err != nil {
				return err
			} else if p.first <= newest[p.station] {
				return errOrder
			}
			newest[p.station] = p.first
		}
	}
	return nil
}

// known lets any title pass when the main file could not tell which there are.
func (a *audit) known(p record) error {
	switch {
	case p.station == 0 || int(p.station) >= len(a.uncounted):
		return fmt.Errorf("a play is of station %d, which %s does not have", p.station, mainFile)
	case a.titles != nil && (int(p.title) >= len(a.titles) || !a.titles[p.title]):
		return fmt.Errorf("a play has title %d, which %s does not have", p.title, mainFile)
	}
	return nil
}

func (a *audit) count(p record) {
	if a.plays++; !a.uncounted[p.station] {
		a.counted++
	}
}
