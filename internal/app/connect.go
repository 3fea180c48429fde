package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"github.com/tuneping/tuneping/store"
)

// Connect returns a client for the admin routes and /v1 of a data directory: through the running server's
// socket, or else to the same handler in this process. The host in its URLs is ignored.
func Connect(ctx context.Context, dataDir string, log *slog.Logger) (client *http.Client, release func() error, err error) {
	s, err := openServices(ctx, &settings{DataDir: dataDir, Log: log}, store.Options{})
	if errors.Is(err, errRunning) {
		client = clientOver(func(ctx context.Context) (net.Conn, error) { return dialSocket(ctx, dataDir) })
		return client, func() error { client.CloseIdleConnections(); return nil }, nil
	} else if err != nil {
		return nil, nil, err
	}

	pipes := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	server := newHTTPServer(s.adminHandler(nil, nil), log)
	go func() { _ = server.Serve(pipes) }() // it ends with Shutdown
	client = clientOver(pipes.dial)
	return client, func() error {
		client.CloseIdleConnections()
		return errors.Join(stopHTTP(server), s.close())
	}, nil
}

func clientOver(dial func(context.Context) (net.Conn, error)) *http.Client {
	return &http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
	}}
}

// pipeListener accepts connections made in memory.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial(ctx context.Context) (net.Conn, error) {
	ours, theirs := net.Pipe()
	select {
	case l.conns <- theirs:
		return ours, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return &net.UnixAddr{Net: "pipe"} }
