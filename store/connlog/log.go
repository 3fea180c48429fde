// Package connlog records every connection that the bot makes, so that an operator can be told exactly what was asked
// of their server.
//
// New entries go to a journal of their hour. Once the hour is over, its journal is packed into two files of that UTC
// day, one of entries and one of hourly totals, as compressed blocks in address order. Nothing refers to anything
// outside its own file, so expiry is the deletion of files.
package connlog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	flushEvery = 10 * time.Second
	retryEvery = time.Minute
	// MaxPending is how many entries may wait for the disk: over two minutes at full load.
	MaxPending = 200_000
	// MaxText is the longest host or endpoint that is kept whole, in bytes. A longer one is cut and ends in "…".
	MaxText = 1024
)

// ErrDamaged marks the error for a torn or damaged file. What could still be read has been served.
var ErrDamaged = errors.New("damaged, and partly skipped")

// Entry is one connection.
type Entry struct {
	At       time.Time // kept to the second
	Addr     netip.AddrPort
	Host     string
	Endpoint string // the path; a query is never kept
	Status   int    // 0 when there was no answer
	Bytes    int
}

// Log is the connection log. It is safe for concurrent use.
type Log struct {
	dir string

	mu      sync.Mutex
	pending []Entry
	dropped int

	disk     sync.Mutex // guards the files and the fields below; taken before mu
	journals []*journal // those still being written
	unpacked bool       // a journal was closed since the last packing
}

// Open opens the log in dir, creating it if need be, and deletes what has expired.
// The caller makes sure that no other process has it open.
func Open(dir string) (*Log, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("connection log: %w", err)
	}
	if _, err := listFiles(dir); err != nil {
		return nil, fmt.Errorf("connection log: %w", err)
	}
	l := &Log{dir: dir}
	// A full disk must not stop every command. Run tries again and reports it.
	_ = l.tidy(time.Now(), func(f file, now time.Time) bool { return f.expired(now) })
	return l, nil
}

// Add records a connection and never waits for the disk. While MaxPending entries are waiting, new ones are dropped
// and counted, and Run or Close reports how many.
func (l *Log) Add(e Entry) {
	if year := e.At.UTC().Year(); year < 1970 || year > 9999 {
		e.At = time.Now()
	}
	if i := strings.IndexAny(e.Endpoint, "?#"); i >= 0 {
		e.Endpoint = e.Endpoint[:i]
	}
	e.Host, e.Endpoint = clip(e.Host), clip(e.Endpoint)
	e.Addr = netip.AddrPortFrom(e.Addr.Addr().Unmap().WithZone(""), e.Addr.Port())

	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pending) >= MaxPending {
		l.dropped++
		return
	}
	l.pending = append(l.pending, e)
}

func clip(s string) string {
	if len(s) <= MaxText {
		return s
	}
	return strings.ToValidUTF8(s[:MaxText], "") + "…"
}

// Run flushes, packs and expires until ctx ends. It logs what fails and tries again.
func (l *Log) Run(ctx context.Context, logger *slog.Logger) error {
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	var tidied, failed time.Time
	for now := time.Now(); ; now = time.Now() {
		unpacked, err := l.flush()
		// Packing waits a little past the hour for connections that were still open; expiry does not.
		turned := hourOf(now) != hourOf(tidied) || hourOf(now.Add(-packAfter)) != hourOf(tidied.Add(-packAfter))
		// A failing disk is reported and tidied less often than it is written to.
		if now.Sub(failed).Abs() >= retryEvery {
			if unpacked || turned || !failed.IsZero() {
				err, tidied = errors.Join(err, l.tidy(now, l.finished)), now
			}
			failed = time.Time{}
			if err = errors.Join(err, l.takeDropped()); err != nil {
				failed = now
				logger.Error("connection log", "error", err)
			}
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			if _, err := l.flush(); err != nil {
				logger.Error("connection log", "error", err)
			}
			return nil
		}
	}
}

// Close writes what is waiting. The next Run packs it.
func (l *Log) Close() error {
	_, err := l.flush()
	l.disk.Lock()
	defer l.disk.Unlock()
	if err = errors.Join(err, l.closeJournals(func(*journal) bool { return true }), l.takeDropped()); err != nil {
		return fmt.Errorf("connection log: %w", err)
	}
	return nil
}

func (l *Log) takeDropped() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := l.dropped
	if l.dropped = 0; n > 0 {
		return fmt.Errorf("%d connections were not recorded, because %d were waiting for the disk", n, MaxPending)
	}
	return nil
}
