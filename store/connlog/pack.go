package connlog

import (
	"bytes"
	"errors"
	"math"
	"os"
	"slices"
	"time"
)

// packAfter is how long after its hour a journal stays open for connections that began in it.
const packAfter = time.Minute

// tidy deletes expired files, then packs the journals that ready picks. It goes on past a file that fails.
func (l *Log) tidy(now time.Time, ready func(file, time.Time) bool) error {
	l.disk.Lock()
	defer l.disk.Unlock()
	errs := []error{l.closeJournals(func(j *journal) bool { return j.start < hourOf(now.Add(-packAfter)) })}
	l.unpacked = false
	files, err := listFiles(l.dir)
	errs = append(errs, err)
	for _, f := range files {
		if f.kind != journalKind && f.expired(now) {
			errs = append(errs, os.Remove(f.path(l.dir)))
		}
	}
	for _, f := range files {
		if f.kind == journalKind && ready(f, now) {
			errs = append(errs, l.pack(f, now))
		}
	}
	return errors.Join(errs...)
}

// finished reports whether nothing more will be written to a journal.
func (l *Log) finished(f file, _ time.Time) bool {
	return !slices.ContainsFunc(l.journals, func(j *journal) bool { return j.file == f })
}

// pack moves a journal into its day's files. Until the journal is deleted, readers prefer it to its segments,
// so a crash at any point neither loses nor doubles anything.
func (l *Log) pack(j file, now time.Time) error {
	s, err := openSource(j.path(l.dir), os.O_RDONLY)
	if err != nil {
		return err
	}
	all, err := readJournal(s, filter{})
	if err = errors.Join(err, s.Close()); err != nil {
		return err
	}
	first := int64(math.MaxInt64)
	for _, one := range all {
		d := decoder{rest: one.data}
		first = min(first, d.row(row{}).at)
	}
	damage := s.damage()
	for _, to := range []struct {
		kind   kind
		series []series
	}{{entriesKind, all}, {totalsKind, sumRows(all)}} {
		f := file{kind: to.kind, start: j.day()}
		if len(all) == 0 || f.expired(now) {
			continue
		}
		segment, err := encodeSegment(j.id, first, to.series)
		if err != nil {
			return err
		}
		out, err := openSource(f.path(l.dir), os.O_RDWR|os.O_CREATE)
		if err != nil {
			return err
		}
		damage = errors.Join(damage, out.damage())
		if err := errors.Join(l.appendSegment(out, j.id, segment), out.Close()); err != nil {
			return err
		}
	}
	return errors.Join(os.Remove(s.Name()), damage)
}

// appendSegment writes over a torn tail, and writes nothing if an earlier try got the segment there.
func (l *Log) appendSegment(out *source, id uint64, segment []byte) error {
	for _, f := range out.frames {
		if f.id != id {
			continue
		}
		if written, err := out.read(f.offset, f.end()-f.offset); err == nil && bytes.Equal(written, segment) {
			return out.Sync()
		}
	}
	if err := out.Truncate(out.end()); err != nil {
		return err
	}
	if _, err := out.WriteAt(segment, out.end()); err != nil {
		return errors.Join(err, out.Truncate(out.end()))
	}
	if out.end() == 0 {
		syncDir(l.dir)
	}
	return out.Sync()
}

// syncDir makes a new file's name last, on the systems that can.
func syncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
}
