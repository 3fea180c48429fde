package radiosim

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"time"
)

// Log is the record of a Server or a Network. Its queries give requests in the order in which
// they connected, open ones included.
type Log struct {
	mu       sync.Mutex
	count    uint32
	open     map[*exchange]uint32
	ended    []record
	discard  bool
	callback func(Request)
}

func newLog() *Log { return &Log{open: map[*exchange]uint32{}} }

// OnRequest calls f as each connection ends, from that connection's goroutine.
func (l *Log) OnRequest(f func(Request)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.callback = f
}

// SetRetention says whether ended requests are kept, as they are at first. On a Network it
// covers dials and look-ups too, but not its servers' own logs.
func (l *Log) SetRetention(keep bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.discard = !keep
}

// Count is the number of connections so far, kept or not.
func (l *Log) Count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return int(l.count)
}

// All yields every request without holding them all unpacked, for long simulations.
func (l *Log) All() iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for _, rec := range l.snapshot() {
			if !yield(rec.unpack()) {
				return
			}
		}
	}
}

// Requests lists every request.
func (l *Log) Requests() []Request { return slices.Collect(l.All()) }

// RequestsTo lists the requests for a path, whatever their query.
func (l *Log) RequestsTo(path string) []Request {
	return l.Where(func(r Request) bool { return r.Path() == path })
}

// RequestsSince lists the requests that connected at t or later.
func (l *Log) RequestsSince(t time.Time) []Request {
	return l.Where(func(r Request) bool { return !r.Time.Before(t) })
}

// Where lists the requests that match.
func (l *Log) Where(match func(Request) bool) []Request {
	var found []Request
	for r := range l.All() {
		if match(r) {
			found = append(found, r)
		}
	}
	return found
}

func (l *Log) snapshot() []record {
	l.mu.Lock()
	records := slices.Clone(l.ended)
	for x, order := range l.open {
		records = append(records, pack(x.seen(), order))
	}
	l.mu.Unlock()
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.order, b.order) })
	return records
}

func (l *Log) retains() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.discard
}

func (l *Log) begin(x *exchange) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[x] = l.count
	l.count++
}

func (l *Log) end(x *exchange) {
	r := x.seen()
	l.mu.Lock()
	if !l.discard {
		l.ended = append(l.ended, pack(r, l.open[x]))
	}
	delete(l.open, x)
	callback := l.callback
	l.mu.Unlock()
	if callback != nil {
		callback(r)
	}
}
