package radiosim

import (
	"net"
	"net/netip"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// crowd knows the connections that are open to each address. It asks the kernel, since a busy server learns late
// that a client has left.
type crowd struct {
	mu   sync.Mutex
	open map[netip.Addr][]*net.TCPConn
}

// join returns how many connections to conn's address are open at once, conn included.
func (c *crowd) join(conn *net.TCPConn) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	addr := addrPort(conn.LocalAddr()).Addr()
	c.open[addr] = slices.DeleteFunc(append(c.open[addr], conn), clientLeft)
	return len(c.open[addr])
}

func clientLeft(conn *net.TCPConn) bool {
	left := true
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // it fails once the server has closed
			info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO)
			left = err != nil || !slices.Contains([]uint8{unix.BPF_TCP_ESTABLISHED, unix.BPF_TCP_FIN_WAIT1, unix.BPF_TCP_FIN_WAIT2}, info.State)
		})
	}
	return left
}
