package wire

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// leastWindow is the receive buffer of a stream read once it has what it came for. With the default, Icecast's
	// whole 64 KB burst is on the wire before we can hang up.
	leastWindow = 2048
)

// windowFor is the receive buffer that lets about so many bytes come. Linux doubles it, and counts its own overhead.
func windowFor(bytes int) int { return max(leastWindow, bytes*58/100) }

func setWindow(fd uintptr, size int) error {
	return unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVBUF, size)
}

// openWindow must run before the connect, which announces the window.
func openWindow(expected int) func(_, _ string, raw syscall.RawConn) error {
	return func(_, _ string, raw syscall.RawConn) error {
		var setErr error
		err := raw.Control(func(fd uintptr) { setErr = setWindow(fd, windowFor(expected)) })
		return errors.Join(err, setErr)
	}
}

// closingWindow lets the bytes that a read is expected to take come at once, in place of a dozen round trips through
// the least window. It takes from the window whatever it reads, so that reading invites no more.
type closingWindow struct {
	*net.TCPConn
	raw  syscall.RawConn
	left int
	// flowing is set once the answer is known to be a stream, whose bytes will all come.
	flowing, gathering bool
}

func withClosingWindow(conn net.Conn, expected int) net.Conn {
	if tcp, ok := conn.(*net.TCPConn); ok && windowFor(expected) > leastWindow {
		if raw, err := tcp.SyscallConn(); err == nil {
			return &closingWindow{TCPConn: tcp, raw: raw, left: expected}
		}
	}
	return conn
}

// gather has the kernel wake us when most of what is left has come, and not at every packet.
func (c *closingWindow) gather(fd uintptr) {
	const slack = 1500 // a title may be that much shorter than the last
	if c.gathering || c.left > slack {
		c.gathering = c.left > slack
		_ = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVLOWAT, max(c.left-slack, 1)) // it is only a saving
	}
}

func (c *closingWindow) Read(p []byte) (n int, err error) {
	if c.left <= 0 && !c.gathering || len(p) == 0 {
		return c.TCPConn.Read(p)
	}
	waitErr := c.raw.Read(func(fd uintptr) bool {
		// With nothing waiting, one byte is asked for, to tell the end of the stream from a pause.
		waiting, _ := unix.IoctlGetInt(int(fd), bytesWaiting)
		if waiting == 0 && c.flowing {
			c.gather(fd)
		}
		part := p[:min(len(p), max(waiting, 1))]
		if waiting > 0 {
			if err = setWindow(fd, windowFor(c.left-len(part))); err != nil {
				return true
			}
		}
		n, err = unix.Read(int(fd), part)
		return !errors.Is(err, unix.EAGAIN)
	})
	switch {
	case waitErr != nil:
		return 0, waitErr
	case err != nil:
		return 0, os.NewSyscallError("read", err)
	case n == 0:
		return 0, io.EOF
	}
	c.left -= n
	return n, nil
}
