package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"syscall"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	// streamBuffer is the receive buffer of a stream read. With the default, Icecast's whole 64 KB burst
	// is on the wire before we can hang up.
	streamBuffer     = 2048
	sessionCacheSize = 1 << 14
)

// DialContext is the guarded dial for net/http, which tries each address of the name.
func (c *Client) DialContext(ctx context.Context, _, address string) (conn net.Conn, err error) {
	u, err := streamurl.Parse("http://" + address)
	if err != nil {
		return nil, err
	}
	addrs, err := c.Resolve(ctx, u.Host)
	for _, addr := range addrs {
		if conn, err = c.dial(ctx, Request{URL: u, Addr: addr}); err == nil {
			break
		}
	}
	return conn, err
}

// dial checks the very address that it dials, so that no name can lead past the allow list.
func (c *Client) dial(ctx context.Context, req Request) (net.Conn, error) {
	from, ok := c.source(req.Addr)
	if !ok || !c.config.Allow.Permits(req.Addr) {
		return nil, c.notAllowed(req.URL.Host)
	}
	dialer := c.config.Dialer
	if dialer == nil {
		system := &net.Dialer{KeepAlive: -1}
		if from.IsValid() {
			system.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(from, 0))
		}
		if req.Stream {
			system.Control = shrinkReceiveBuffer
		}
		dialer = system
	}
	dialCtx, cancel := context.WithTimeout(ctx, policy.ConnectTimeout)
	defer cancel()
	conn, err := dialer.DialContext(dialCtx, "tcp", netip.AddrPortFrom(req.Addr, req.URL.Port).String())
	if err != nil && ctx.Err() == nil {
		c.passOver(req.URL.Host, req.Addr)
	}
	return conn, err
}

// shrinkReceiveBuffer must run before the connect, which announces the window.
func shrinkReceiveBuffer(_, _ string, raw syscall.RawConn) error {
	var setErr error
	err := raw.Control(func(fd uintptr) {
		setErr = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, streamBuffer)
	})
	return errors.Join(err, setErr)
}

func (c *Client) tlsConfig(u streamurl.URL) *tls.Config {
	return &tls.Config{
		ServerName: u.Host,
		RootCAs:    c.config.RootCAs,
		// Titles are public, and a post-quantum key share would add 2 KB to every read.
		CurvePreferences:   []tls.CurveID{tls.X25519, tls.CurveP256, tls.CurveP384},
		ClientSessionCache: originSessions{c.sessions, u.Authority()},
	}
}

// originSessions keys TLS sessions by host and port. Go goes by host alone, and one host's ports are often
// separate servers.
type originSessions struct {
	shared tls.ClientSessionCache
	key    string
}

func (s originSessions) Get(string) (*tls.ClientSessionState, bool)  { return s.shared.Get(s.key) }
func (s originSessions) Put(_ string, state *tls.ClientSessionState) { s.shared.Put(s.key, state) }
