package wire

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
)

const (
	// Go's resolver does not tell the record's own lifetime.
	dnsLifetime  = 5 * time.Minute
	dnsCacheSize = 1 << 15
)

// NotAllowedError means that our own settings, not the station, keep us from a host.
type NotAllowedError struct{ Host, Why string }

func (e *NotAllowedError) Error() string { return e.Host + " " + e.Why }

type resolved struct {
	addrs   []netip.Addr
	expires time.Time
}

// Resolve returns the addresses of host that may be dialled, the one to use first.
// The slice is shared and must not be changed.
func (c *Client) Resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return c.usable(host, []netip.Addr{addr})
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return c.usable(host, []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})})
	}
	if c.config.Allow.loopbackOnly() {
		return nil, c.notAllowed(host)
	}
	old, _ := c.names.Get(host)
	if time.Now().Before(old.expires) {
		return old.addrs, nil
	}

	ctx, cancel := context.WithTimeout(ctx, policy.ConnectTimeout)
	defer cancel()
	addrs, err := c.config.Resolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if addrs, err = c.usable(host, addrs); err != nil {
		return nil, err
	}
	// Stay with the address that has been working.
	if len(old.addrs) > 0 {
		addrs = rotated(addrs, max(0, slices.Index(addrs, old.addrs[0])))
	}
	c.names.Add(host, resolved{addrs, time.Now().Add(dnsLifetime)})
	return addrs, nil
}

// usable keeps what may be dialled, IPv4 first, since many small servers have no IPv6 route.
func (c *Client) usable(host string, addrs []netip.Addr) ([]netip.Addr, error) {
	var kept []netip.Addr
	err := c.notAllowed(host)
	for _, addr := range addrs {
		if addr = addr.Unmap(); !c.config.Allow.Permits(addr) {
			continue
		}
		if _, ok := c.source(addr); ok {
			kept = append(kept, addr)
		} else {
			err = &NotAllowedError{host, fmt.Sprintf("is at %s, and no --source-ip is of that kind", addr)}
		}
	}
	if kept == nil {
		return nil, err
	}
	slices.SortFunc(kept, netip.Addr.Compare)
	return kept, nil
}

func (c *Client) notAllowed(host string) error {
	if c.config.Allow.privateOnly {
		return &NotAllowedError{host, "is not read: it is outside --allow-net, or it is public and no --contact is set"}
	}
	return &NotAllowedError{host, "is outside --allow-net"}
}

// passOver makes the next request to host try another of its addresses.
func (c *Client) passOver(host string, addr netip.Addr) {
	if r, ok := c.names.Peek(host); ok && r.addrs[0] == addr {
		c.names.Add(host, resolved{rotated(r.addrs, 1), r.expires})
	}
}

func rotated(addrs []netip.Addr, by int) []netip.Addr { return slices.Concat(addrs[by:], addrs[:by]) }

// source picks the address to dial from: always the same one for one server. It is invalid when any will do.
func (c *Client) source(to netip.Addr) (netip.Addr, bool) {
	if len(c.config.SourceIPs) == 0 {
		return netip.Addr{}, true
	}
	fitting := slices.DeleteFunc(slices.Clone(c.config.SourceIPs), func(from netip.Addr) bool { return from.Is4() != to.Is4() })
	if len(fitting) == 0 {
		return netip.Addr{}, false
	}
	return fitting[int(to.As16()[15])%len(fitting)], true
}
