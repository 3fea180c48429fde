package radiosim

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
)

// SetHost makes name resolve to ips, in that order. With no ips the name is unknown again.
func (n *Network) SetHost(name string, ips ...string) {
	addrs := make([]netip.Addr, len(ips))
	for i, ip := range ips {
		addrs[i] = netip.MustParseAddr(ip)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.hosts[hostKey(name)] = addrs
}

func hostKey(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

// LookupNetIP works as net.Resolver's does. An IP literal resolves to itself and is not recorded.
func (n *Network) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	n.mu.Lock()
	state, known := n.state, n.hosts[hostKey(host)]
	n.recordLookup(host)
	n.mu.Unlock()

	err := ctx.Err()
	if state == Silent {
		err = n.hang(ctx)
	}
	if err != nil {
		timeout := errors.Is(err, context.DeadlineExceeded)
		return nil, &net.DNSError{UnwrapErr: err, Err: err.Error(), Name: host, IsTimeout: timeout, IsTemporary: timeout}
	}
	if state == Unreachable {
		return nil, &net.DNSError{Err: "network is unreachable", Name: host, IsTemporary: true}
	}
	var addrs []netip.Addr
	for _, ip := range known {
		if network == "ip" || (network == "ip4") == ip.Is4() {
			addrs = append(addrs, ip)
		}
	}
	if len(addrs) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return addrs, nil
}

func (n *Network) resolve(ctx context.Context, address string) (netip.AddrPort, error) {
	if to, err := netip.ParseAddrPort(address); err == nil {
		return unmapped(to), nil
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return netip.AddrPort{}, err
	}
	addrs, err := n.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.AddrPort{}, err
	}
	return netip.ParseAddrPort(net.JoinHostPort(addrs[0].String(), port))
}

func unmapped(a netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}
