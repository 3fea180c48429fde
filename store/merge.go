package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// rewrite is the making of one history file from older files and plays from the log.
// It streams, so that merging a day takes little memory.
type rewrite struct {
	target *segment
	inputs []*segment
	plays  []record          // they replace those of the inputs that have the same station and second
	drop   func(record) bool // of the inputs' plays; nil keeps all
}

// write replaces the target's file in one step.
func (w *rewrite) write(sync bool) error {
	tmp := w.target.path + ".tmp"
	defer os.Remove(tmp)
	db, err := bolt.Open(tmp, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		return err
	}
	err = errors.Join(w.writeSide(db, byStation), w.writeSide(db, byTitle))
	if err == nil && sync {
		err = db.Sync()
	}
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	if err := os.Rename(tmp, w.target.path); err != nil || !sync {
		return err
	}
	return syncDir(filepath.Dir(tmp))
}

func (w *rewrite) writeSide(db *bolt.DB, sd side) error {
	blocksPerCommit := 4 << 20 / sd.blockSize()
	var keys, blocks [][]byte
	commit := func() error {
		defer func() { keys, blocks = nil, nil }()
		return db.Update(func(tx *bolt.Tx) error {
			_, err := tx.CreateBucketIfNotExists([]byte(sd))
			for i := 0; i < len(keys) && err == nil; i++ {
				err = appending(tx, string(sd)).Put(keys[i], blocks[i])
			}
			return err
		})
	}
	out := packer{side: sd, end: w.target.end, emit: func(owner uint32, block []byte) error {
		if keys, blocks = append(keys, key32(owner)), append(blocks, block); len(keys) < blocksPerCommit {
			return nil
		}
		return commit()
	}}
	if err := errors.Join(w.mergeRuns(sd, out.add), out.flush()); err != nil {
		return err
	}
	return commit()
}

// mergeRuns gives add each owner's plays from all inputs, once each, so that sealing twice does no harm.
func (w *rewrite) mergeRuns(sd side, add func([]record) error) error {
	plays := w.plays
	slices.SortFunc(plays, func(a, b record) int { return cmp.Compare(sd.owner(a), sd.owner(b)) })
	var walkers []*walker
	for _, seg := range w.inputs {
		wk := &walker{seg: seg, side: sd}
		if err := wk.advance(); err != nil {
			return err
		}
		walkers = append(walkers, wk)
	}
	var run []record
	for {
		owner := uint32(endOfTime)
		if len(plays) > 0 {
			owner = sd.owner(plays[0])
		}
		for _, wk := range walkers {
			owner = min(owner, wk.owner)
		}
		if owner == endOfTime {
			return nil
		}
		for run = run[:0]; len(plays) > 0 && sd.owner(plays[0]) == owner; plays = plays[1:] {
			run = append(run, plays[0])
		}
		given := len(run)
		for _, wk := range walkers {
			if wk.owner == owner {
				run = wk.appendRun(run)
				if err := wk.advance(); err != nil {
					return err
				}
			}
		}
		if w.drop != nil {
			run = run[:given+len(slices.DeleteFunc(run[given:], w.drop))]
		}
		if err := add(inOrder(run)); err != nil {
			return err
		}
	}
}

// inOrder sorts plays newest first and keeps the first of any that repeat.
func inOrder(plays []record) []record {
	slices.SortStableFunc(plays, newestFirst)
	return slices.CompactFunc(plays, func(a, b record) bool { return newestFirst(a, b) == 0 })
}

// walker steps through every run of one side of a file. Past the last, its owner is endOfTime.
type walker struct {
	unpacker
	seg *segment
	key []byte
}

func (wk *walker) advance() error {
	for !wk.next() {
		if wk.d.err != nil {
			return wk.d.err
		}
		key, block, err := wk.seg.blockAfter(wk.side, wk.key)
		if err != nil || key == nil {
			wk.owner = endOfTime
			return err
		}
		wk.key, wk.unpacker = key, unpack(wk.side, wk.seg.end, block)
	}
	return nil
}
