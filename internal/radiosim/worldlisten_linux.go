package radiosim

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"syscall"
)

// Listen puts the world on real sockets, one for each port, which only the loopback device can
// reach. A dead origin resets each connection, since it shares its socket with live ones.
// Calling stop ends every connection and waits for them.
func (w *World) Listen(ca *CA) (stop func(), err error) {
	ports := w.ports(ca)
	for address := range ports {
		if !address.Addr().IsLoopback() || !address.Addr().Is4() {
			return nil, fmt.Errorf("a world on real sockets needs addresses in 127.0.0.0/8, not %s", address.Addr())
		}
	}
	sockets, connections := map[uint16]*net.TCPListener{}, newGroup()
	open := crowd{open: map[netip.Addr][]*net.TCPConn{}}
	find := func(conn *net.TCPConn) port {
		if open.join(conn) > 2 {
			w.Thirds.Add(1)
		}
		return ports[addrPort(conn.LocalAddr())]
	}
	var accepting sync.WaitGroup
	stop = func() {
		for _, socket := range sockets {
			_ = socket.Close()
		}
		accepting.Wait()
		connections.stop()
	}
	for address := range ports {
		if sockets[address.Port()] != nil {
			continue
		}
		socket, err := listenOnLoopbackDevice(address.Port())
		if err != nil {
			stop()
			return nil, err
		}
		sockets[address.Port()] = socket
		accepting.Go(func() { accept(socket, connections, find) })
	}
	return stop, nil
}

// listenOnLoopbackDevice ties the socket to the device before it binds, so it is never open to others.
func listenOnLoopbackDevice(port uint16) (*net.TCPListener, error) {
	config := net.ListenConfig{KeepAlive: -1, Control: func(_, _ string, raw syscall.RawConn) error {
		var bindErr error
		err := raw.Control(func(fd uintptr) { bindErr = syscall.BindToDevice(int(fd), "lo") })
		return errors.Join(err, bindErr)
	}}
	config.SetMultipathTCP(false) // older kernels cannot tie such a socket to a device
	socket, err := config.Listen(context.Background(), "tcp4", fmt.Sprintf(":%d", port))
	if err != nil {
		return nil, fmt.Errorf("listen on port %d of the loopback device: %w", port, err)
	}
	return socket.(*net.TCPListener), nil
}
