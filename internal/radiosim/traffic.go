package radiosim

import (
	"maps"
	"net/netip"
	"time"
	"unique"
)

// Outcome is what became of a dial.
type Outcome uint8

// The outcomes of a dial.
const (
	Connected  Outcome = iota
	Refused            // no server on that port
	NoRoute            // the network was Unreachable
	Unanswered         // a black hole, or the network was Silent
)

// Dial is one attempt to connect.
type Dial struct {
	Time    time.Time
	Address netip.AddrPort
	Outcome Outcome
}

// Lookup is one attempt to resolve a host name.
type Lookup struct {
	Time time.Time
	Host string
}

type dialRecord struct {
	at      int64
	to      unique.Handle[netip.AddrPort]
	outcome Outcome
}

type lookupRecord struct {
	at   int64
	host unique.Handle[string]
}

func (n *Network) recordDial(to netip.AddrPort, outcome Outcome) {
	if n.retains() {
		n.dials = append(n.dials, dialRecord{time.Now().UnixNano(), unique.Make(to), outcome})
	}
}

func (n *Network) recordLookup(host string) {
	if n.retains() {
		n.lookups = append(n.lookups, lookupRecord{time.Now().UnixNano(), unique.Make(host)})
	}
}

// Dials lists every attempt to connect, oldest first.
func (n *Network) Dials() []Dial {
	n.mu.Lock()
	defer n.mu.Unlock()
	dials := make([]Dial, len(n.dials))
	for i, d := range n.dials {
		dials[i] = Dial{time.Unix(0, d.at), d.to.Value(), d.outcome}
	}
	return dials
}

// Lookups lists every attempt to resolve a name, oldest first.
func (n *Network) Lookups() []Lookup {
	n.mu.Lock()
	defer n.mu.Unlock()
	lookups := make([]Lookup, len(n.lookups))
	for i, l := range n.lookups {
		lookups[i] = Lookup{time.Unix(0, l.at), l.host.Value()}
	}
	return lookups
}

// Open counts the connections to ip that the client has not closed yet.
func (n *Network) Open(ip string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.open[netip.MustParseAddr(ip)]
}

// Peak is the highest that Open has been for ip.
func (n *Network) Peak(ip string) int { return n.Peaks()[netip.MustParseAddr(ip)] }

// Peaks gives Peak for every address that was connected to.
func (n *Network) Peaks() map[netip.Addr]int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return maps.Clone(n.peak)
}
