// Package visitor tells one client from another, for limits. It keeps no address: keys are hashes under a seed
// that dies with the process.
package visitor

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
)

const forwardedFor = "X-Forwarded-For"

// Proxies are the peers that are believed about whom they forward for.
type Proxies []netip.Prefix

// ParseProxies reads addresses and CIDR ranges.
func ParseProxies(list []string) (p Proxies, err error) {
	for _, text := range list {
		text = strings.TrimSpace(text)
		if addr, err := netip.ParseAddr(text); err == nil {
			text = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()).String()
		}
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf("%q is not an address or a range such as 127.0.0.1 or 10.0.0.0/8", text)
		}
		p = append(p, prefix)
	}
	return p, nil
}

func (p Proxies) trust(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
}

// Resolve gives next the visitor's own address as RemoteAddr: the last that a trusted proxy added.
func (p Proxies) Resolve(next http.Handler, log *slog.Logger) http.Handler {
	warn := sync.OnceFunc(func() {
		log.Warn("requests come through a proxy that --trusted-proxy does not name, so all its visitors share one rate limit")
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if values := r.Header.Values(forwardedFor); values != nil {
			addr := peer(r)
			if !p.trust(addr) && (addr.IsLoopback() || addr.IsPrivate()) {
				warn()
			}
			for _, hop := range slices.Backward(strings.Split(strings.Join(values, ","), ",")) {
				before, ok := parseHop(strings.TrimSpace(hop))
				if !ok || !p.trust(addr) {
					break
				}
				addr = before
			}
			r.RemoteAddr = netip.AddrPortFrom(addr, 0).String()
		}
		next.ServeHTTP(w, r)
	})
}

func parseHop(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap(), true
	}
	addr, err := netip.ParseAddr(text)
	return addr.Unmap(), err == nil
}

func peer(r *http.Request) netip.Addr {
	addr, _ := parseHop(r.RemoteAddr)
	return addr
}

// Network is the visitor's address or, as one household has a whole IPv6 network, that network.
func Network(r *http.Request) netip.Prefix { return networkOf(peer(r)) }

func networkOf(addr netip.Addr) netip.Prefix {
	network, _ := addr.Prefix(min(addr.BitLen(), 64))
	return network
}

// Local reports whether the request comes straight from this machine. A change that another site's page has a
// browser here ask for does not.
func Local(r *http.Request) bool {
	addr := peer(r)
	return (addr.IsLoopback() || !addr.IsValid()) && new(http.CrossOriginProtection).Check(r) == nil &&
		len(r.Header[forwardedFor])+len(r.Header["Forwarded"])+len(r.Header["X-Real-Ip"]) == 0
}
