// Package sse sends server-sent events.
package sse

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// ContentType is that of a stream.
const ContentType = "text/event-stream"

const (
	// keepAlive is under the minute after which proxies commonly give up.
	keepAlive    = 25 * time.Second
	sendPatience = 30 * time.Second
)

// Source appends what there is to send. It also returns what to wait on for more, or nil to end the stream.
type Source func(out []byte) (events []byte, more <-chan struct{})

// Append adds an event whose data is one line. Without data it only moves the client's Last-Event-ID.
func Append(out []byte, id uint64, data []byte) []byte {
	if data == nil {
		return fmt.Appendf(out, "id: %d\n\n", id)
	}
	return fmt.Appendf(out, "id: %d\ndata: %s\n\n", id, data)
}

// Serve answers with events for as long as the client stays and keeps up.
func Serve(w http.ResponseWriter, r *http.Request, next Source) {
	w.Header().Set("Content-Type", ContentType)
	w.Header().Set("X-Accel-Buffering", "no") // for nginx
	if r.Method != http.MethodHead {
		send(r.Context(), w, next)
	}
}

func send(ctx context.Context, w http.ResponseWriter, next Source) {
	conn, quiet := http.NewResponseController(w), time.NewTimer(keepAlive)
	defer quiet.Stop()
	_ = conn.SetReadDeadline(time.Time{}) // not every writer has deadlines
	for out := []byte("retry: 3000\n\n"); ; {
		var more <-chan struct{}
		if out, more = next(out); len(out) > 0 {
			_ = conn.SetWriteDeadline(time.Now().Add(sendPatience))
			if _, err := w.Write(out); err != nil || conn.Flush() != nil {
				return
			}
			out = nil
			quiet.Reset(keepAlive)
		}
		if more == nil {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-more:
		case <-quiet.C:
			out = []byte(":\n\n")
		}
	}
}
