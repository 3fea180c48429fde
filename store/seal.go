package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Seal moves the log into history files, once it holds plays from before this hour: a file for each hour of
// today, and one for each day before. The files are written first, so a crash leaves plays in both places,
// which readers and the next seal allow for.
func (s *Store) Seal(now time.Time) error {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	return s.seal(now, spanAround(uint32(now.Unix()), hour).start, nil)
}

// sealAll empties the log, and adds extra to the files in place of any play of the same station and second.
func (s *Store) sealAll(extra []record) error { return s.seal(time.Now(), endOfTime, extra) }

// seal takes the log if it has a play from before due. It is called with s.sealing held.
func (s *Store) seal(now time.Time, due uint32, extra []record) error {
	s.mu.RLock()
	hot, seq := s.hot, s.seq
	s.mu.RUnlock()
	if !slices.ContainsFunc(hot, func(p record) bool { return p.first < due }) {
		hot = nil
	}
	for _, w := range s.planSeal(spanAround(uint32(now.Unix()), day), hot, extra) {
		if err := s.writeSegment(w); err != nil {
			return err
		}
	}
	if hot == nil {
		return nil
	}

	s.writing.Lock()
	defer s.writing.Unlock()
	err := s.db.Update(func(tx *bolt.Tx) error {
		c := tx.Bucket([]byte(logBucket)).Cursor()
		for k, _ := c.First(); k != nil && binary.BigEndian.Uint64(k) <= seq; k, _ = c.Seek(k) {
			if err := c.Delete(); err != nil {
				return err
			}
		}
		return errors.Join(s.putOnAir(tx), s.putCounts(tx), s.putFeed(tx))
	})
	if err == nil {
		s.mu.Lock()
		s.hot = slices.Clone(s.hot[len(hot):])
		s.mu.Unlock()
	}
	return err
}

// planSeal returns the files to write, oldest first, so that history never has a hole that the log does not fill.
func (s *Store) planSeal(today span, lists ...[]record) []*rewrite {
	wholeDay := map[span]bool{}
	for _, seg := range s.segments {
		wholeDay[seg.span] = true
	}
	var plan []*rewrite
	bySpan := map[span]*rewrite{}
	fileFor := func(at uint32) *rewrite {
		sp := spanAround(at, day)
		if sp.start >= today.start && !wholeDay[sp] {
			sp = spanAround(at, hour)
		}
		if bySpan[sp] == nil {
			w := &rewrite{target: s.newSegment(sp)}
			for _, seg := range s.segments {
				if sp.holds(seg.span) {
					w.inputs = append(w.inputs, seg)
				}
			}
			bySpan[sp], plan = w, append(plan, w)
		}
		return bySpan[sp]
	}
	for _, plays := range lists {
		for _, p := range plays {
			w := fileFor(p.first)
			w.plays = append(w.plays, p)
		}
	}
	for _, seg := range s.segments {
		if seg.end-seg.start == hour && seg.start < today.start {
			fileFor(seg.start)
		}
	}
	slices.SortFunc(plan, func(a, b *rewrite) int { return cmp.Compare(a.target.start, b.target.start) })
	return plan
}

// writeSegment carries out a rewrite and puts the new file in its inputs' place. It is called with s.sealing held.
func (s *Store) writeSegment(w *rewrite) error {
	replaced := slices.Clone(w.inputs)
	for {
		err := w.write(!s.options.Throwaway)
		if err == nil {
			break
		}
		// One damaged file must not stop sealing for ever. It is set aside, never deleted.
		i := slices.IndexFunc(w.inputs, func(seg *segment) bool { return seg.damaged.Load() != nil })
		if i < 0 {
			return err
		}
		if err := os.Rename(w.inputs[i].path, w.inputs[i].path+damagedSuffix); err != nil && !os.IsNotExist(err) {
			return err
		}
		w.inputs = slices.Delete(w.inputs, i, i+1)
	}

	s.files.Lock()
	defer s.files.Unlock()
	s.segments = append(slices.DeleteFunc(s.segments, func(seg *segment) bool { return slices.Contains(replaced, seg) }), w.target)
	slices.SortFunc(s.segments, func(a, b *segment) int { return cmp.Compare(b.start, a.start) })
	var err error
	for _, seg := range replaced {
		if seg.close(); seg.path != w.target.path && slices.Contains(w.inputs, seg) {
			err = errors.Join(err, os.Remove(seg.path))
		}
	}
	return err
}
