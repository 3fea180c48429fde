package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"
)

const (
	headerTimeout  = 10 * time.Second
	visitorTimeout = 5 * time.Minute // for a whole request, a long CSV export included
	idleTimeout    = time.Minute
	stopPatience   = 3 * time.Second
	maxHeaderBytes = 64 << 10
)

func listenTCP(address string) (net.Listener, error) {
	l, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return l, nil
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s is already in use; stop the program that has it, or choose another port with --listen", address)
	case errors.Is(err, syscall.EACCES):
		return nil, fmt.Errorf("%s needs more rights than this user has; choose a port above 1023 with --listen", address)
	}
	return nil, fmt.Errorf("cannot listen on %s (%w); give --listen an address of this machine", address, errors.Unwrap(err))
}

// checkSourceIPs catches at the start what would otherwise look like every station failing.
func checkSourceIPs(addrs []netip.Addr) error {
	for _, addr := range addrs {
		conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(addr, 0)))
		if err != nil {
			return fmt.Errorf("--source-ip %s is not an address of this machine; correct it or leave it out", addr)
		}
		_ = conn.Close()
	}
	return nil
}

func newHTTPServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(withoutHandshakes{log.Handler()}, slog.LevelWarn),
	}
}

func serveHTTP(ctx context.Context, server *http.Server, l net.Listener) error {
	server.BaseContext = func(net.Listener) context.Context { return ctx } // ends event streams and long jobs
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return stopHTTP(server)
	}
}

func stopHTTP(server *http.Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}
