package store

import "time"

// breath lets a long pass share one processor. Go looks for new requests only when idle, or every 10 ms.
type breath struct{ last time.Time }

func (b *breath) take() {
	const every = 3 * time.Millisecond
	if b.last.IsZero() {
		b.last = time.Now()
	} else if time.Since(b.last) > every {
		time.Sleep(20 * time.Microsecond)
		b.last = time.Now()
	}
}
