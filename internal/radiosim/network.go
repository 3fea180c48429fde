package radiosim

import (
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
)

// State says whether a whole Network works.
type State int

// The states of a Network. Connections that are already open carry on in all of them.
const (
	Up          State = iota
	Unreachable       // dials fail at once with ENETUNREACH, look-ups with a temporary error
	Silent            // dials and look-ups block until their context ends
)

// Network is an internet in memory. Nothing real is ever dialled, so any address will do.
// Under synctest, create it inside the bubble and Close it before the bubble ends.
//
// Its set-up methods take addresses as literals and panic on a malformed one.
type Network struct {
	// Log holds the requests to all servers on the network.
	*Log
	group *group

	mu         sync.Mutex
	state      State
	hosts      map[string][]netip.Addr
	ports      map[netip.AddrPort]port
	blackHoles map[netip.Addr]bool
	open, peak map[netip.Addr]int
	dialled    int
	dials      []dialRecord
	lookups    []lookupRecord
}

type port struct {
	server *Server
	tls    *tls.Config
}

// NewNetwork returns an empty network that is up.
func NewNetwork() *Network {
	return &Network{
		Log:        newLog(),
		group:      newGroup(),
		hosts:      map[string][]netip.Addr{},
		ports:      map[netip.AddrPort]port{},
		blackHoles: map[netip.Addr]bool{},
		open:       map[netip.Addr]int{},
		peak:       map[netip.Addr]int{},
	}
}

// Serve puts s on an "ip:port". One server may be on several.
func (n *Network) Serve(address string, s *Server) { n.bind(address, port{server: s}) }

// ServeTLS is Serve for https, with a certificate from ca for whichever name the client asks for.
func (n *Network) ServeTLS(address string, s *Server, ca *CA) {
	n.bind(address, port{server: s, tls: ca.serverConfig()})
}

// Stop takes the server off an "ip:port", which then refuses connections.
func (n *Network) Stop(address string) { n.bind(address, port{}) }

func (n *Network) bind(address string, p port) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.ports[netip.MustParseAddrPort(address)] = p
}

// BlackHole makes dials to any port of ip block until their context ends, or undoes that.
func (n *Network) BlackHole(ip string, on bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.blackHoles[netip.MustParseAddr(ip)] = on
}

// SetState takes the whole network down or brings it back.
func (n *Network) SetState(s State) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.state = s
}

// Close ends the servers' side of every connection and waits until all are recorded.
func (n *Network) Close() { n.group.stop() }

// DialContext works as net.Dialer's does, except that it tries only a name's first address.
// The connection has a CloseWrite method.
func (n *Network) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	to, err := n.resolve(ctx, address)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: network, Err: err}
	}
	outcome, p, from := n.route(to)
	switch outcome {
	case Connected:
		return n.connect(from, to, p), nil
	case Refused:
		err = os.NewSyscallError("connect", syscall.ECONNREFUSED)
	case NoRoute:
		err = os.NewSyscallError("connect", syscall.ENETUNREACH)
	case Unanswered:
		err = n.hang(ctx)
	}
	return nil, &net.OpError{Op: "dial", Net: network, Addr: net.TCPAddrFromAddrPort(to), Err: err}
}

// route decides and records what becomes of a dial.
func (n *Network) route(to netip.AddrPort) (outcome Outcome, p port, from netip.AddrPort) {
	n.mu.Lock()
	defer n.mu.Unlock()
	ip := to.Addr()
	p = n.ports[to]
	switch {
	case n.state == Unreachable:
		outcome = NoRoute
	case n.state == Silent || n.blackHoles[ip]:
		outcome = Unanswered
	case p.server == nil:
		outcome = Refused
	default:
		n.open[ip]++
		n.peak[ip] = max(n.peak[ip], n.open[ip])
	}
	n.recordDial(to, outcome)
	n.dialled++
	return outcome, p, netip.AddrPortFrom(netip.AddrFrom4([4]byte{192, 0, 2, 1}), uint16(32768+n.dialled%28000))
}

func (n *Network) connect(from, to netip.AddrPort, p port) net.Conn {
	pipe := newPipe(from, to)
	l := memoryLink{pipeEnd: &pipe.server, clientClosed: make(chan struct{})}
	pipe.client.onClose = func() {
		n.mu.Lock()
		n.open[to.Addr()]--
		n.mu.Unlock()
		close(l.clientClosed)
	}
	n.group.run(newExchange(p, l, from, to, p.server.Log, n.Log))
	return &pipe.client
}

func (n *Network) hang(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-n.group.stopped:
		return net.ErrClosed
	}
}
