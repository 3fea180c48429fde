package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/tuneping/tuneping/store/streamurl"
)

// optOuts is what a restore carries over from the data that it replaces.
type optOuts struct {
	exclusions []Exclusion
	out        []*slot // the stations that they cover, as they were known last
	rows       map[rowKey]*[]byte
	fault      error // why there may be more
}

// readOptOuts reads as far as a main file can be read, and never writes to it. Damage is no error.
func readOptOuts(path string, tables []string) (optOuts, error) {
	o := optOuts{rows: map[rowKey]*[]byte{}}
	if lost(path) {
		o.fault = damaged(path, errLost)
		return o, nil
	}
	db, err := openBolt(path, bolt.Options{ReadOnly: true})
	if errors.Is(err, ErrDamaged) {
		o.fault = err
		return o, o.scavenge(path)
	} else if err != nil {
		return o, err
	}
	defer db.Close()
	read := func(part func(*bolt.Tx) error) bool {
		err := viewGuarded(db, part)
		if err != nil && o.fault == nil {
			o.fault = damaged(path, err)
		}
		return err == nil
	}
	old := newStore("", Options{}, db)
	read(func(tx *bolt.Tx) error {
		if format := string(tx.Bucket([]byte(metaBucket)).Get([]byte("format"))); format != strconv.Itoa(FormatVersion) {
			o.fault = fmt.Errorf("%s has format version %s and this tuneping reads version %d", path, format, FormatVersion)
		}
		return nil
	})
	whole := read(old.loadExclusions)
	for _, e := range old.exclusions.all {
		o.exclusions = append(o.exclusions, *e)
	}
	if !whole {
		if err := o.scavenge(path); err != nil {
			return o, err
		}
		old.exclusions = newExclusionIndex()
		for i := range o.exclusions {
			old.exclusions.add(&o.exclusions[i])
		}
	}
	read(old.loadStations)
	read(old.loadRoutes)
	o.out = slices.DeleteFunc(old.slots[1:], func(sl *slot) bool { return old.exclusions.coveringSlot(sl) == nil })
	for _, table := range tables {
		read(func(tx *bolt.Tx) error { return o.readRows(tx, tablePrefix+table) })
	}
	return o, nil
}

func (o *optOuts) readRows(tx *bolt.Tx, bucket string) (err error) {
	b := tx.Bucket([]byte(bucket))
	if b == nil {
		return nil
	}
	for k, v := range pairs(b) {
		if json.Valid(v) {
			o.rows[rowKey{bucket, string(k)}] = new(bytes.Clone(v))
		} else {
			err = errCorrupt
		}
	}
	return err
}

// scavenge finds exclusions in the bytes of a file whose tree is broken. Freed pages may give some that were lifted.
func (o *optOuts) scavenge(path string) error {
	const step, mark = 1 << 20, `{"scope":"`
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	// Each step has the one before and the one after it in view.
	window := make([]byte, 3*step)
	for offset := int64(0); ; offset += step {
		from := max(0, offset-step)
		n, _ := f.ReadAt(window, from) // a bad sector costs only what is near it
		if info, err := f.Stat(); err != nil || offset >= info.Size() {
			return err
		}
		for at := int(offset - from); at < n; at++ {
			i := bytes.Index(window[at:n], []byte(mark))
			if at += i; i < 0 || at >= int(offset-from)+step {
				break
			}
			if e, ok := exclusionAt(window[:n], at); ok {
				o.exclusions = append(o.exclusions, e)
			}
		}
	}
}

// exclusionAt wants the header of a bbolt leaf element to point at the record, so that no title can pose as one.
func exclusionAt(file []byte, at int) (e Exclusion, ok bool) {
	value := json.NewDecoder(io.LimitReader(bytes.NewReader(file[at:]), 1<<20))
	if value.Decode(&e) != nil || !bytes.HasSuffix(file[:at], []byte(e.Key())) {
		return e, false
	}
	key, order := at-len(e.Key()), binary.NativeEndian
	sizes := order.AppendUint32(order.AppendUint32(nil, uint32(len(e.Key()))), uint32(value.InputOffset()))
	for end := key; ; {
		// A header is the flags, the distance to the key, and the two sizes.
		if end = bytes.LastIndex(file[:end], sizes); end < 8 {
			return e, false
		}
		if end-8+int(order.Uint32(file[end-4:])) == key {
			return e, true
		}
	}
}

// keepOptOuts applies them to a restored store that nobody else uses yet.
func (s *Store) keepOptOuts(o optOuts) (kept []string, purged int, err error) {
	lacked := map[string]bool{}
	for _, e := range o.exclusions {
		if s.exclusions.all[e.Key()] == nil {
			lacked[e.Key()] = true
		}
	}
	if err := s.catchUp(o.out); err != nil {
		return nil, 0, err
	}
	if _, err := s.Exclude(o.exclusions...); err != nil {
		return nil, 0, err
	}
	maps.Copy(s.queue.rows, o.rows)
	purged, err = s.Purge(s.Covered(slices.DeleteFunc(s.Exclusions(), func(e *Exclusion) bool { return !e.Purged })...))
	return append([]string{}, slices.Sorted(maps.Keys(lacked))...), purged, err
}

// catchUp gives stations the URLs and routes under which they opted out, which the backup may not have known.
func (s *Store) catchUp(out []*slot) error {
	staged, routes := map[StationNum]*Station{}, map[streamurl.URL][]place{}
	for _, old := range out {
		routes[old.station.URL] = union(routes[old.station.URL], old.route)
		if sl := s.byID[strings.ToLower(old.station.ID)]; sl != nil {
			st := *sl.station
			st.Details, staged[st.Num] = old.station.Details, &st
		}
	}
	if err := s.commitStations(staged); err != nil {
		return err
	}
	for _, sl := range s.slots[1:] {
		if route := routes[sl.station.URL]; route != nil {
			sl.route, sl.routeUnsaved = route, true
			s.byHost.note(sl)
		}
	}
	return nil
}
