package wire

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

// AllowList says which addresses may be dialled. The zero value permits none.
type AllowList struct {
	public      bool
	prefixes    []netip.Prefix
	privateOnly bool
	publicOnly  bool
	guard       *ssrf.Guardian
}

// ParseAllowList reads "public" and CIDR ranges, separated by commas.
func ParseAllowList(text string) (AllowList, error) {
	list := AllowList{guard: ssrf.New()}
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if prefix, err := netip.ParsePrefix(item); err == nil {
			list.prefixes = append(list.prefixes, prefix.Masked())
		} else if addr, err := netip.ParseAddr(item); err == nil {
			list.prefixes = append(list.prefixes, netip.PrefixFrom(addr, addr.BitLen()))
		} else if strings.EqualFold(item, "public") {
			list.public = true
		} else {
			return AllowList{}, fmt.Errorf("%q is neither \"public\" nor a range such as 192.168.1.0/24", item)
		}
	}
	return list, nil
}

// Anywhere is the list for a URL that the admin typed.
func Anywhere() AllowList {
	return AllowList{prefixes: []netip.Prefix{netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("::/0")}}
}

// WithoutPublic is the list less every public address, also those inside its ranges.
func (l AllowList) WithoutPublic() AllowList {
	l.public, l.privateOnly = false, true
	return l
}

// OnlyPublic is the list less every address that is not public, also those inside its ranges.
func (l AllowList) OnlyPublic() AllowList {
	l.publicOnly = true
	return l
}

// Public reports whether the whole public internet is permitted.
func (l AllowList) Public() bool { return l.public }

// Permits reports whether addr may be dialled.
func (l AllowList) Permits(addr netip.Addr) bool {
	addr = addr.Unmap()
	listed := slices.ContainsFunc(l.prefixes, func(p netip.Prefix) bool { return p.Contains(addr) })
	if listed && !l.privateOnly && !l.publicOnly {
		return true
	}
	if addr.IsValid() && l.guard != nil && l.guard.SafeAddr(addr) == nil {
		return (l.public || listed) && !l.privateOnly
	}
	return listed && !l.publicOnly
}

// loopbackOnly means that nothing may leave this machine, DNS queries included.
func (l AllowList) loopbackOnly() bool {
	return !l.public && !slices.ContainsFunc(l.prefixes, func(p netip.Prefix) bool {
		return !p.Addr().IsLoopback() || p.Bits() < 8
	})
}
