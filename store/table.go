package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Table is a named set of small records that another package owns, kept as JSON.
// It knows nothing of exclusions, so it is no place for what visitors see.
type Table[T any] struct {
	s      *Store
	bucket string
}

const tablePrefix = "table/"

type rowKey struct{ bucket, key string }

// NewTable opens the table called name.
func NewTable[T any](s *Store, name string) Table[T] { return Table[T]{s, tablePrefix + name} }

// Put queues a record for the next commit. Call Store.Flush where it must be on disk at once.
func (t Table[T]) Put(key string, v T) {
	moveTimes(&v, t.s.clock.stored)
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("store: %T cannot be kept in a table: %v", v, err))
	}
	t.queue(key, encoded)
}

// Delete queues a record's removal.
func (t Table[T]) Delete(key string) { t.queue(key, nil) }

func (t Table[T]) queue(key string, encoded []byte) {
	q := &t.s.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.rows[rowKey{t.bucket, key}] = &encoded
	signal(q.wake)
}

// Get returns a record, or the zero value and false.
func (t Table[T]) Get(key string) (v T, found bool, err error) {
	decode := func(encoded []byte) error {
		if found = encoded != nil; !found {
			return nil
		}
		return t.decode(encoded, &v)
	}
	t.s.queue.mu.Lock()
	queued := t.s.queue.rows[rowKey{t.bucket, key}]
	t.s.queue.mu.Unlock()
	if queued != nil {
		err = decode(*queued)
		return v, found, err
	}
	err = t.s.db.View(func(tx *bolt.Tx) error {
		if b := tx.Bucket([]byte(t.bucket)); b != nil {
			return decode(b.Get([]byte(key)))
		}
		return nil
	})
	return v, found, err
}

func (t Table[T]) decode(encoded []byte, into *T) error {
	err := json.Unmarshal(encoded, into)
	moveTimes(into, t.s.clock.loaded)
	return err
}

// Keys lists the keys of the records that have been committed.
func (t Table[T]) Keys() (keys []string, err error) {
	err = t.s.db.View(func(tx *bolt.Tx) error {
		if b := tx.Bucket([]byte(t.bucket)); b != nil {
			return b.ForEach(func(key, _ []byte) error {
				keys = append(keys, string(key))
				return nil
			})
		}
		return nil
	})
	return keys, err
}

// All returns every record.
func (t Table[T]) All() (map[string]T, error) {
	t.s.queue.mu.Lock()
	queued := maps.Clone(t.s.queue.rows)
	t.s.queue.mu.Unlock()

	all := map[string]T{}
	add := func(key, encoded []byte) error {
		var v T
		if err := t.decode(encoded, &v); err != nil {
			return fmt.Errorf("%s, record %q: %w", t.bucket, key, err)
		}
		all[string(key)] = v
		return nil
	}
	err := t.s.db.View(func(tx *bolt.Tx) error {
		if b := tx.Bucket([]byte(t.bucket)); b != nil {
			return b.ForEach(add)
		}
		return nil
	})
	for row, encoded := range queued {
		switch {
		case row.bucket != t.bucket || err != nil:
		case *encoded == nil:
			delete(all, row.key)
		default:
			err = add([]byte(row.key), *encoded)
		}
	}
	return all, err
}

func putRows(tx *bolt.Tx, rows map[rowKey]*[]byte) error {
	for _, row := range slices.SortedFunc(maps.Keys(rows), func(a, b rowKey) int { return cmp.Compare(a.key, b.key) }) {
		b, err := tx.CreateBucketIfNotExists([]byte(row.bucket))
		switch {
		case err != nil:
		case *rows[row] == nil:
			err = b.Delete([]byte(row.key))
		default:
			err = b.Put([]byte(row.key), *rows[row])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
