package app

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// longRequest is when a request stops going before polling: it is an event stream, an export or a slow client.
const longRequest = 250 * time.Millisecond

// precedence counts the requests that somebody is waiting for. On one core, polling would otherwise take turns with them.
type precedence struct{ waiting atomic.Int32 }

func (p *precedence) busy() bool { return p.waiting.Load() > 0 }

func (p *precedence) give(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.waiting.Add(1)
		done := sync.OnceFunc(func() { p.waiting.Add(-1) })
		defer done()
		defer time.AfterFunc(longRequest, done).Stop()
		next.ServeHTTP(w, r)
	})
}
