package gate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/tuneping/tuneping/optout/refusal"
)

// Ways in which a visit ends without a reading.
var (
	// ErrExcluded means that the stations are out, or that a status page is on the exclusion list.
	ErrExcluded = errors.New("opted out")
	// ErrDisallowed means that robots.txt rules out a status page.
	ErrDisallowed = errors.New("robots.txt rules it out")
	// ErrCrowded means that Outcome.Crowded had no connection to spare in time.
	ErrCrowded          = errors.New("its address is busy with other stations")
	ErrTooManyRedirects = errors.New("too many redirects")
	ErrTooManyPlaylists = errors.New("playlists that only lead to playlists")
)

// WaitError means that nothing may be asked there before Until.
type WaitError struct {
	Until  time.Time
	Reason string
	// Failing is set when the cause is the server's fault rather than its wish.
	Failing bool
}

func (e *WaitError) Error() string { return e.Reason }

// StatusError is an answer that is neither a success nor an opt-out.
type StatusError struct {
	Status int
	// Busy names a known answer of a server that is full or off air.
	Busy string
}

func (e *StatusError) Error() string {
	if e.Busy != "" {
		return fmt.Sprintf("the server answered %d (%s)", e.Status, e.Busy)
	}
	return fmt.Sprintf("the server answered %d", e.Status)
}

// Passing reports whether the answer says nothing about whether the URL exists.
func (e *StatusError) Passing() bool {
	return e.Busy != "" && e.Busy != refusal.MissingMount || e.Status == http.StatusTooManyRequests || e.Status >= 500
}

// Silence is a request that got no sign of life.
type Silence struct {
	Who string // the address, or the host whose name could not be looked up
	// Local is set when the system itself said that the fault is ours.
	Local bool
}

func timedOut(err error) bool {
	return errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, syscall.ETIMEDOUT)
}

func ourFault(err error) bool {
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return false
	}
	switch errno {
	case syscall.ENETUNREACH, syscall.ENETDOWN, syscall.EADDRNOTAVAIL, syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS:
		return true
	default:
		return false
	}
}

// Explain words an error for the admin, without the addresses and port numbers that change at every try.
func Explain(err error) string {
	var dns *net.DNSError
	var op *net.OpError
	switch {
	case errors.As(err, &dns) && dns.IsNotFound:
		return "the host name " + dns.Name + " does not exist"
	case errors.As(err, &dns):
		return "the host name " + dns.Name + " could not be looked up"
	case timedOut(err):
		return "the server did not answer in time"
	case errors.As(err, &op) && op.Err != nil:
		if errno, ok := errors.AsType[syscall.Errno](op.Err); ok {
			return errno.Error()
		}
		return op.Err.Error()
	}
	return err.Error()
}
