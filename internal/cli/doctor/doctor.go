// Package doctor checks that station operators can reach and verify an instance.
package doctor

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/tuneping/tuneping/poller/wire"
)

const checkTimeout = 10 * time.Second

// Result is how one check came out.
type Result string

// The results. Only Failed makes a set-up unsound.
const (
	OK      Result = "ok"
	Warning Result = "warning"
	Failed  Result = "failed"
	Skipped Result = "skipped"
)

// Check is one finding.
type Check struct {
	Name   string `json:"check"`
	Result Result `json:"result"`
	Detail string `json:"detail"`
}

// Settings is how an instance presents itself.
type Settings struct {
	Contact, AbuseContact, PublicURL, RDNSName string
	SourceIPs                                  []string
}

// Resolver is the part of net.Resolver that the checks use.
type Resolver interface {
	LookupMX(ctx context.Context, name string) ([]*net.MX, error)
	LookupAddr(ctx context.Context, addr string) ([]string, error)
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Doctor runs the checks. Unless Allow has "public", it sends no DNS query.
type Doctor struct {
	Allow    wire.AllowList
	Resolver Resolver
	// Client fetches the public URL. Where it is nil, one is made that dials only what Allow permits.
	Client *http.Client
}

// Examine runs every check.
func (d Doctor) Examine(ctx context.Context, s Settings) (checks []Check) {
	run := func(name string, check func(context.Context) finding) {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		f := check(ctx)
		checks = append(checks, Check{name, f.result, f.detail})
	}
	mailbox := func(name, flag, address string) {
		run(name, func(context.Context) finding { return addressSyntax(flag, address) })
		if checks[len(checks)-1].Result == OK {
			run(name+" mail", func(ctx context.Context) finding { return d.takesMail(ctx, address) })
		}
	}
	s.Contact, s.AbuseContact = bare(s.Contact), bare(s.AbuseContact)
	mailbox("contact", "--contact", s.Contact)
	if s.AbuseContact != "" && s.AbuseContact != s.Contact {
		mailbox("abuse contact", "--abuse-contact", s.AbuseContact)
	}
	run("public URL", func(ctx context.Context) finding { return d.botPage(ctx, s) })
	for _, ip := range s.SourceIPs {
		run("reverse DNS", func(ctx context.Context) finding { return d.reverseDNS(ctx, ip, s.RDNSName) })
	}
	if len(s.SourceIPs) == 0 {
		run("reverse DNS", func(context.Context) finding {
			return Warning.because("no --source-ip is set, so operators cannot verify the bot by its address")
		})
	}
	return checks
}

type finding struct {
	result Result
	detail string
}

func (r Result) because(format string, args ...any) finding {
	return finding{r, fmt.Sprintf(format, args...)}
}

func needsDNS(name string) finding {
	return Skipped.because("looking up %s needs DNS, and --allow-net does not have \"public\"", name)
}
