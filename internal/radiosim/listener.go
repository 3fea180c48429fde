package radiosim

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"
)

// Listener is a Server on a real loopback socket.
type Listener struct {
	socket    *net.TCPListener
	port      port
	group     *group
	accepting chan struct{}
}

// Listen serves s over http on a free port of 127.0.0.1.
func Listen(s *Server) (*Listener, error) { return ListenOn("127.0.0.1:0", s, nil) }

// ListenTLS serves s over https on a free port of 127.0.0.1.
func ListenTLS(s *Server, ca *CA) (*Listener, error) { return ListenOn("127.0.0.1:0", s, ca) }

// ListenOn serves s on a loopback "ip:port", over https if ca is not nil.
func ListenOn(address string, s *Server, ca *CA) (*Listener, error) {
	at, err := netip.ParseAddrPort(address)
	if err != nil || !at.Addr().IsLoopback() {
		return nil, fmt.Errorf("a simulated server needs a loopback address and a port, not %q", address)
	}
	socket, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(at))
	if err != nil {
		return nil, fmt.Errorf("start a simulated server: %w", err)
	}
	l := &Listener{socket: socket, port: port{server: s}, group: newGroup(), accepting: make(chan struct{})}
	if ca != nil {
		l.port.tls = ca.serverConfig()
	}
	go func() {
		defer close(l.accepting)
		accept(socket, l.group, func(*net.TCPConn) port { return l.port })
	}()
	return l, nil
}

// Addr is where the server listens.
func (l *Listener) Addr() netip.AddrPort { return addrPort(l.socket.Addr()) }

// URL is the URL of a path on the server.
func (l *Listener) URL(path string) string {
	if l.port.tls != nil {
		return "https://" + l.Addr().String() + path
	}
	return "http://" + l.Addr().String() + path
}

// Close stops listening, ends every connection and waits until all are recorded.
func (l *Listener) Close() {
	_ = l.socket.Close()
	<-l.accepting
	l.group.stop()
}

// accept hands each connection to the port for the address that was dialled, and resets it if there is none.
func accept(socket *net.TCPListener, g *group, find func(*net.TCPConn) port) {
	for {
		conn, err := socket.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(50 * time.Millisecond) // out of files, which passes as connections end
			continue
		}
		to := addrPort(conn.LocalAddr())
		if p := find(conn); p.server != nil {
			g.run(newExchange(p, &socketLink{TCPConn: conn}, addrPort(conn.RemoteAddr()), to, p.server.Log))
		} else {
			_ = conn.SetLinger(0)
			_ = conn.Close()
		}
	}
}

func addrPort(a net.Addr) netip.AddrPort {
	tcp, _ := a.(*net.TCPAddr)
	return unmapped(tcp.AddrPort())
}
