package store

import (
	"bytes"
	"cmp"
	"errors"
	"hash/maphash"
	"iter"
	"os"

	bolt "go.etcd.io/bbolt"
)

var errOrder = errors.New("plays are out of order, or there twice")

func pairs(b *bolt.Bucket) iter.Seq2[[]byte, []byte] {
	return func(yield func(k, v []byte) bool) {
		c := b.Cursor()
		for k, v := c.First(); k != nil && yield(k, v); {
			k, v = c.Next()
		}
	}
}

// checkPages must be guarded. bbolt checks in a goroutine of its own, where a wild read would end the process,
// so every key is first looked up here.
func checkPages(tx *bolt.Tx) error {
	if info, err := os.Stat(tx.DB().Path()); err != nil {
		return err
	} else if info.Size() < tx.Size() {
		return errors.New("it is cut short")
	}
	err := tx.ForEach(func(_ []byte, b *bolt.Bucket) error {
		seeker := b.Cursor()
		for k := range pairs(b) {
			if found, _ := seeker.Seek(k); !bytes.Equal(found, k) {
				return errors.New("its keys are out of order")
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for fault := range tx.Check() {
		err = cmp.Or(err, fault)
	}
	return err
}

// checkFile opens the file anew, since a server goes on reading one that has been deleted or replaced.
func (a *audit) checkFile(seg *segment) error {
	db, err := openBolt(seg.path, bolt.Options{ReadOnly: true, PreLoadFreelist: true})
	if errors.Is(err, ErrDamaged) {
		return err
	} else if err != nil {
		return damaged(seg.path, err)
	}
	defer db.Close()
	err = viewGuarded(db, func(tx *bolt.Tx) error {
		if err := checkPages(tx); err != nil {
			return err
		}
		var balance uint64 // of the hashes of both sides, which have the same plays in different orders
		seed := maphash.MakeSeed()
		hash := func(p record) uint64 { return maphash.Comparable(seed, [3]uint32{uint32(p.station), p.title, p.first}) }
		err := a.checkSide(tx, byStation, seg.span, func(p record) {
			a.count(p)
			a.newestSealed[p.station] = max(a.newestSealed[p.station], p.first)
			balance += hash(p)
		})
		if err == nil {
			err = a.checkSide(tx, byTitle, seg.span, func(p record) { balance -= hash(p) })
		}
		if err == nil && balance != 0 {
			return errors.New("its plays by station are not its plays by title")
		}
		return err
	})
	if err != nil {
		return damaged(seg.path, err)
	}
	return nil
}

func (a *audit) checkSide(tx *bolt.Tx, sd side, sp span, visit func(record)) error {
	var run []record
	var owner uint32
	for key, block := range pairs(tx.Bucket([]byte(sd))) {
		u := unpack(sd, sp.end, block)
		for first := true; u.next(); first = false {
			if u.owner <= owner || first && !bytes.Equal(key, key32(u.owner)) {
				return errOrder
			}
			owner, run = u.owner, u.appendRun(run[:0])
			for i, p := range run {
				if err := a.known(p); err != nil {
					return err
				} else if p.first < sp.start || p.first >= sp.end || i > 0 && newestFirst(run[i-1], p) >= 0 {
					return errOrder
				}
				visit(p)
			}
		}
		if u.d.err != nil {
			return u.d.err
		}
	}
	return nil
}
