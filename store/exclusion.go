package store

import (
	"net/netip"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Scope is how much an exclusion covers.
type Scope string

// The scopes, and the form of Exclusion.Target for each.
const (
	ScopeDomain  Scope = "domain"  // a host name with its subdomains
	ScopeHost    Scope = "host"    // one host name, or an address used as one, on every port
	ScopeAddress Scope = "address" // an IP address, under whatever name
	ScopeStream  Scope = "stream"  // streamurl.URL.Stream
	ScopeStation Scope = "station" // a station's id, in lower case
)

// Cause is why an exclusion was made.
type Cause string

// The causes.
const (
	CauseAdmin     Cause = "admin"
	CauseRequest   Cause = "request" // left on /bot
	CauseRobots    Cause = "robots.txt"
	CauseNoIndex   Cause = "x-robots-tag"
	CauseRefusal   Cause = "refusal" // 401 or 403
	CauseChallenge Cause = "challenge"
)

// Exclusion is one opt-out.
type Exclusion struct {
	Scope  Scope  `json:"scope"`
	Target string `json:"target"`
	// Streams are covered as well, so that a new id for an excluded station's URL changes nothing.
	Streams []string `json:"streams,omitempty"`
	// Listed are stream URLs that led to Target. They are covered exactly as written, because the
	// redirector behind one may serve other stations too.
	Listed   []streamurl.URL `json:"listed,omitempty"`
	Cause    Cause           `json:"cause"`
	At       time.Time       `json:"at"`
	Evidence string          `json:"evidence,omitempty"`
	Note     string          `json:"note,omitempty"`
	// Purged says that the history of what it covers was to be deleted, so that a restore deletes it again.
	Purged bool `json:"purged,omitempty"`
}

// Key identifies an exclusion.
func (e *Exclusion) Key() string { return string(e.Scope) + ":" + e.Target }

// Hop is a URL that was asked for, or was about to be, and the address behind it where that is known.
type Hop struct {
	URL  streamurl.URL
	Addr netip.Addr
}

// place is what is kept of a hop: no tokens.
type place struct {
	host, stream string
	addr         netip.Addr
}

// exclusionIndex answers whether something is excluded. It runs before every request.
type exclusionIndex struct {
	all                      map[string]*Exclusion
	domains, hosts, stations map[string]*Exclusion
	streams                  map[string]*Exclusion
	streamHosts              map[string]bool // spares most URLs the cost of Stream
	listed                   map[streamurl.URL]*Exclusion
	addresses                map[netip.Addr]*Exclusion
}

func newExclusionIndex(list ...*Exclusion) exclusionIndex {
	x := exclusionIndex{
		all: map[string]*Exclusion{}, domains: map[string]*Exclusion{}, hosts: map[string]*Exclusion{},
		stations: map[string]*Exclusion{}, streams: map[string]*Exclusion{}, streamHosts: map[string]bool{},
		listed: map[streamurl.URL]*Exclusion{}, addresses: map[netip.Addr]*Exclusion{},
	}
	for _, e := range list {
		x.add(e)
	}
	return x
}

func (x *exclusionIndex) add(e *Exclusion) {
	x.all[e.Key()] = e
	switch e.Scope {
	case ScopeDomain:
		x.domains[e.Target] = e
	case ScopeHost:
		x.hosts[e.Target] = e
	case ScopeStation:
		x.stations[e.Target] = e
	case ScopeStream:
		x.addStream(e.Target, e)
	case ScopeAddress:
		if addr, err := netip.ParseAddr(e.Target); err == nil {
			x.addresses[addr], x.hosts[e.Target] = e, e
		}
	}
	for _, stream := range e.Streams {
		x.addStream(stream, e)
	}
	for _, u := range e.Listed {
		x.listed[u] = e
	}
}

func (x *exclusionIndex) addStream(stream string, e *Exclusion) {
	x.streams[stream] = e
	if u, err := streamurl.Parse("http://" + stream); err == nil {
		x.streamHosts[u.Host] = true
	}
}

func (x *exclusionIndex) coveringHost(host string, addr netip.Addr) *Exclusion {
	if e := x.addresses[addr]; e != nil {
		return e
	}
	if e := x.hosts[host]; e != nil {
		return e
	}
	for more := len(x.domains) > 0; more; _, host, more = strings.Cut(host, ".") {
		if e := x.domains[host]; e != nil {
			return e
		}
	}
	return nil
}

func (x *exclusionIndex) coveringHop(hop Hop) *Exclusion {
	if hop.URL.IsZero() {
		return nil
	}
	if e := x.coveringHost(hop.URL.Host, hop.Addr); e != nil {
		return e
	}
	if e := x.listed[hop.URL]; e != nil || !x.streamHosts[hop.URL.Host] {
		return e
	}
	return x.streams[hop.URL.Stream()]
}

func (x *exclusionIndex) coveringDetails(d *Details) *Exclusion {
	if len(x.stations) > 0 {
		if e := x.stations[strings.ToLower(d.ID)]; e != nil {
			return e
		}
	}
	for _, u := range [...]*streamurl.URL{&d.URL, &d.ResolvedURL, &d.StatusURL} {
		if e := x.coveringHop(Hop{URL: *u}); e != nil {
			return e
		}
	}
	return nil
}

func (x *exclusionIndex) coveringSlot(sl *slot) *Exclusion {
	if len(x.all) == 0 {
		return nil
	}
	if e := x.coveringDetails(&sl.station.Details); e != nil {
		return e
	}
	for _, p := range sl.route {
		if e := x.coveringHost(p.host, p.addr); e != nil {
			return e
		}
		if e := x.streams[p.stream]; e != nil {
			return e
		}
	}
	return nil
}
