package store

import "time"

// breath lets a long pass share one processor. Go looks for new requests only when idle, or every 10 ms.
type breath struct {
	last   time.Time
	rested time.Duration
}

// take pauses every few milliseconds: for a moment, or at leisure for most of the time.
func (b *breath) take(atLeisure bool) {
	const every, moment, leisure = 2 * time.Millisecond, 20 * time.Microsecond, 12 * time.Millisecond
	now := time.Now()
	if b.last.IsZero() {
		b.last = now
	}
	if now.Sub(b.last) < every {
		return
	}
	if atLeisure {
		time.Sleep(leisure)
	} else {
		time.Sleep(moment)
	}
	b.last = time.Now()
	b.rested += b.last.Sub(now)
}
