package doctor

import (
	"context"
	"errors"
	"net"
	"net/mail"
	"net/netip"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// bare drops a "mailto:" or a name around an address, as serve does.
func bare(address string) string {
	if parsed, err := mail.ParseAddress(strings.TrimPrefix(strings.TrimSpace(address), "mailto:")); err == nil {
		return parsed.Address
	}
	return address
}

func addressSyntax(flag, address string) finding {
	if address == "" {
		return Failed.because("none is set, so no public station is polled; set %s to an address that you read", flag)
	}
	if _, err := mail.ParseAddress(address); err != nil || !strings.Contains(domainOf(address), ".") {
		return Failed.because("%q is not an e-mail address; write %s like radio@example.org", address, flag)
	}
	return OK.because("%s is well formed", address)
}

// domainOf is empty where the domain is no host name.
func domainOf(address string) string {
	domain, _ := streamurl.ParseHost(address[strings.LastIndexByte(address, '@')+1:])
	return domain
}

func (d Doctor) takesMail(ctx context.Context, address string) finding {
	domain := domainOf(address)
	if !d.Allow.Public() {
		return needsDNS(domain)
	}
	records, err := d.Resolver.LookupMX(ctx, domain+".")
	switch {
	case len(records) == 1 && records[0].Host == ".":
		return Failed.because("%s says that it takes no mail; use another address", domain)
	case len(records) > 0:
		return OK.because("%s takes mail at %s", domain, strings.TrimSuffix(records[0].Host, "."))
	case err != nil && !notFound(err):
		return Failed.because("cannot look up the mail servers of %s: %v", domain, err)
	}
	if addrs, _ := d.Resolver.LookupNetIP(ctx, "ip", domain+"."); len(addrs) > 0 {
		return Warning.because("%s has no MX record, so mail goes to %s; send a test message", domain, addrs[0].Unmap())
	}
	return Failed.because("%s has no mail server; correct the address or add an MX record", domain)
}

func notFound(err error) bool {
	dns, ok := errors.AsType[*net.DNSError](err)
	return ok && dns.IsNotFound
}

// reverseDNS does what an operator would: address to name, and that name back to the address.
func (d Doctor) reverseDNS(ctx context.Context, ip, want string) finding {
	addr, err := netip.ParseAddr(strings.TrimSpace(ip))
	if err != nil {
		return Failed.because("--source-ip %q is not an address", ip)
	}
	if want != "" {
		if want, err = streamurl.ParseHost(want); err != nil {
			return Failed.because("--rdns-name: %v", err)
		}
	}
	if !d.Allow.Public() {
		return needsDNS(ip)
	}
	names, err := d.Resolver.LookupAddr(ctx, addr.String())
	if len(names) == 0 && err != nil && !notFound(err) {
		return Failed.because("cannot look up the name of %s: %v", addr, err)
	}
	last := Failed.because("%s has no PTR record; set one with your hosting provider", addr)
	matched := false
	for _, name := range names {
		name = strings.ToLower(strings.TrimSuffix(name, "."))
		if want != "" && name != want && !strings.HasSuffix(name, "."+want) {
			if !matched {
				last = Failed.because("%s is named %s, not %s; change its PTR record or --rdns-name", addr, name, want)
			}
			continue
		}
		forward, _ := d.Resolver.LookupNetIP(ctx, "ip", name+".")
		switch matched = true; {
		case !slices.ContainsFunc(forward, func(a netip.Addr) bool { return a.Unmap() == addr.Unmap() }):
			last = Failed.because("%s is named %s, which does not lead back to it; add an A or AAAA record", addr, name)
		case want == "":
			return Warning.because("%s is %s both ways; publish that with --rdns-name", addr, name)
		default:
			return OK.because("%s is %s both ways", addr, name)
		}
	}
	return last
}
