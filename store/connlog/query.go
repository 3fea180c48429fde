package connlog

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"
)

// Query picks connections. The zero value picks all that are kept.
type Query struct {
	Host  string // a canonical host name, which covers its subdomains, or an IP address
	Since time.Time
}

type filter struct {
	name    string
	address bool
}

func newFilter(host string) filter {
	if addr, err := netip.ParseAddr(host); err == nil {
		return filter{name: addr.Unmap().String(), address: true}
	}
	return filter{name: host}
}

// matches takes a host or an address.
func (f filter) matches(name string) bool {
	sub, ok := strings.CutSuffix(name, f.name)
	return f.name == "" || ok && (sub == "" || !f.address && strings.HasSuffix(sub, "."))
}

func (f filter) matchesKey(k key) bool {
	return f.matches(k.host) || f.address && f.matches(k.addr.Addr().String())
}

// A part is a segment or a journal, not read yet. It lies within one hour.
type part struct {
	first int64
	read  func() []series
}

// A walk is one query's way through the files. It notes what fails and goes on.
type walk struct {
	log    *Log
	kind   kind
	filter filter
	since  int64
	open   []*source
	errs   []error
}

// eachDay gives visit the parts of each day from since on, oldest first, until it returns false.
// No lock is held meanwhile: open files stay readable when they are packed or expire.
func (l *Log) eachDay(k kind, host string, since int64, visit func([]part) bool) error {
	w := walk{log: l, kind: k, filter: newFilter(host), since: since}
	if _, err := l.flush(); err != nil {
		w.note(fmt.Errorf("the latest connections are missing: %w", err))
	}
	for from, more := since-since%day, true; more; {
		parts, found, ok := w.openDay(from)
		from, more = found+day, ok && visit(parts)
		for _, s := range w.open {
			w.note(errors.Join(s.damage(), s.Close()))
		}
		w.open = nil
	}
	if err := errors.Join(w.errs...); err != nil {
		return fmt.Errorf("connection log: %w", err)
	}
	return nil
}

func (w *walk) note(err error) {
	if err != nil {
		w.errs = append(w.errs, err)
	}
}

// openDay opens the first day with files that starts at from or later.
func (w *walk) openDay(from int64) (parts []part, found int64, ok bool) {
	w.log.disk.Lock()
	defer w.log.disk.Unlock()
	files, err := listFiles(w.log.dir)
	w.note(err)
	files = slices.DeleteFunc(files, func(f file) bool { return f.day() < from || f.kind != w.kind && f.kind != journalKind })
	if len(files) == 0 {
		return nil, 0, false
	}
	found = files[0].day()
	// A day's file sorts before its journals, so the last part under an id is the one to trust.
	places := map[uint64]int{}
	add := func(id uint64, first int64, read func() ([]series, error)) {
		if i, ok := places[id]; ok {
			parts[i].read = nil
		}
		places[id], parts = len(parts), append(parts, part{first, func() []series {
			all, err := read()
			w.note(err)
			return all
		}})
	}
	for _, f := range files {
		if f.day() != found {
			break
		}
		s, err := openSource(f.path(w.log.dir), os.O_RDONLY)
		if w.note(err); err != nil {
			continue
		}
		w.open = append(w.open, s)
		if f.kind == journalKind {
			add(f.id, f.start, func() ([]series, error) { return w.readJournal(s) })
			continue
		}
		for _, fr := range s.frames {
			add(fr.id, fr.first, func() ([]series, error) { return readSegment(s, fr, w.filter) })
		}
	}
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.read == nil || p.hour()+hour <= w.since })
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.first, b.first) })
	return parts, found, true
}

func (w *walk) readJournal(s *source) ([]series, error) {
	all, err := readJournal(s, w.filter)
	if w.kind == totalsKind {
		all = sumRows(all)
	}
	return all, err
}

func (p part) hour() int64 { return p.first - p.first%hour }

// oldestKept is the first whole second that is no older than keep.
func oldestKept(keep time.Duration) int64 { return time.Now().Add(time.Second - 1 - keep).Unix() }
