package connlog

import (
	"cmp"
	"errors"
	"slices"
)

// flush moves the pending entries to their journals; those that it cannot write stay pending.
// unpacked reports that a journal is ready to be packed.
func (l *Log) flush() (unpacked bool, err error) {
	l.disk.Lock()
	defer l.disk.Unlock()
	l.mu.Lock()
	entries := l.pending
	l.pending = make([]Entry, 0, len(entries))
	l.mu.Unlock()

	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.At.Unix()/hour, b.At.Unix()/hour) })
	for len(entries) > 0 && err == nil {
		var n int
		n, err = l.write(entries)
		entries = entries[n:]
	}
	if len(entries) > 0 {
		l.mu.Lock()
		defer l.mu.Unlock()
		entries = append(entries, l.pending...)
		l.pending = entries[:min(len(entries), MaxPending)]
		l.dropped += len(entries) - len(l.pending)
	}
	return l.unpacked, err
}

// write gives the journal of the first entry's hour what it will take.
func (l *Log) write(entries []Entry) (int, error) {
	start := hourOf(entries[0].At)
	i := slices.IndexFunc(l.journals, func(j *journal) bool { return j.start == start })
	if i < 0 {
		// Two hours overlap when one turns into the next. More mean that the clock was set.
		if err := l.closeJournals(func(j *journal) bool { return j.start != start-hour && j.start != start+hour }); err != nil {
			return 0, err
		}
		j, err := createJournal(l.dir, start)
		if err != nil {
			return 0, err
		}
		i, l.journals = len(l.journals), append(l.journals, j)
	}
	written := l.journals[i]
	n, err := written.write(entries)
	if err != nil || written.full() {
		err = errors.Join(err, l.closeJournals(func(j *journal) bool { return j == written }))
	}
	return n, err
}

func (l *Log) closeJournals(which func(*journal) bool) (err error) {
	l.journals = slices.DeleteFunc(l.journals, func(j *journal) bool {
		if !which(j) {
			return false
		}
		l.unpacked = true
		err = errors.Join(err, j.close())
		return true
	})
	return err
}
