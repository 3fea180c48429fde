package app

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"syscall"

	"golang.org/x/sync/semaphore"
)

const maxVisitors, maxDeliveries = 8192, 1024

// fileLimit is how many files and connections this process may have open. The poller takes up to half.
// Visitors get a quarter and their alerts a sixteenth, which leaves the rest to the store.
func fileLimit() int {
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) != nil {
		return 1024
	}
	return int(min(files.Cur, 1<<20))
}

func visitorConnections() int  { return min(fileLimit()/4, maxVisitors) }
func deliveryConnections() int { return min(fileLimit()/16, maxDeliveries) }

// fewAtOnce makes a dial wait while the transport has that many connections open.
func fewAtOnce(way *http.Transport, connections int) *http.Transport {
	room, dial := semaphore.NewWeighted(int64(connections)), way.DialContext
	way.MaxIdleConns = max(min(way.MaxIdleConns, connections/2), 1)
	way.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		waiting, stop := context.WithTimeout(ctx, idleTimeout) // the dial outlasts its request
		defer stop()
		if room.Acquire(waiting, 1) != nil {
			return nil, errors.New("too many alerts are being sent at once")
		}
		leave := sync.OnceFunc(func() { room.Release(1) })
		conn, err := dial(ctx, network, address)
		if err != nil {
			leave()
			return nil, err
		}
		return &countedConn{conn, leave}, nil
	}
	return way
}

type countedConn struct {
	net.Conn
	leave func()
}

func (c *countedConn) Close() error {
	defer c.leave()
	return c.Conn.Close()
}
