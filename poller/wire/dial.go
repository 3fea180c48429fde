package wire

import (
	"context"
	"net"
	"net/netip"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store/streamurl"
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
			system.Control = openWindow(expecting(req))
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
