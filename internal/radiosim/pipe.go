package radiosim

import (
	"bytes"
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"time"
)

// pipeWindow is how many unread bytes make a writer wait.
const pipeWindow = 128 << 10

// pipe is a TCP connection in memory. It blocks only on a sync.Cond, which synctest understands.
type pipe struct {
	mu             sync.Mutex
	changed        sync.Cond
	client, server pipeEnd
}

type pipeEnd struct {
	pipe    *pipe
	peer    *pipeEnd
	addr    netip.AddrPort
	onClose func()

	inbox    [][]byte
	unread   int
	consumed int

	gotFIN, gotReset, closed    bool
	readDeadline, writeDeadline time.Time
}

func newPipe(client, server netip.AddrPort) *pipe {
	p := &pipe{}
	p.changed.L = &p.mu
	p.client = pipeEnd{pipe: p, peer: &p.server, addr: client}
	p.server = pipeEnd{pipe: p, peer: &p.client, addr: server}
	return p
}

// wait sleeps, with mu held, until something changes or the deadline comes.
func (p *pipe) wait(deadline time.Time) {
	if !deadline.IsZero() {
		timer := time.AfterFunc(time.Until(deadline), func() { p.update(func() {}) })
		defer timer.Stop()
	}
	p.changed.Wait()
}

func (p *pipe) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.changed.Broadcast()
}

func passed(deadline time.Time) bool {
	return !deadline.IsZero() && !time.Now().Before(deadline)
}

func (e *pipeEnd) Read(b []byte) (int, error) {
	e.pipe.mu.Lock()
	defer e.pipe.mu.Unlock()
	for {
		switch {
		case e.closed:
			return 0, e.fail("read", net.ErrClosed)
		case passed(e.readDeadline):
			return 0, e.fail("read", os.ErrDeadlineExceeded)
		case e.unread > 0 || len(b) == 0:
			return e.take(b), nil
		case e.gotFIN:
			return 0, io.EOF
		case e.gotReset:
			return 0, e.fail("read", os.NewSyscallError("read", syscall.ECONNRESET))
		}
		e.pipe.wait(e.readDeadline)
	}
}

func (e *pipeEnd) take(b []byte) int {
	n := 0
	for n < len(b) && len(e.inbox) > 0 {
		copied := copy(b[n:], e.inbox[0])
		n += copied
		if e.inbox[0] = e.inbox[0][copied:]; len(e.inbox[0]) == 0 {
			e.inbox = e.inbox[1:]
		}
	}
	e.unread -= n
	e.consumed += n
	e.pipe.changed.Broadcast()
	return n
}

func (e *pipeEnd) Write(b []byte) (int, error) {
	return e.lend(bytes.Clone(b))
}

// lend sends parts without copying them, so the caller must never change them.
func (e *pipeEnd) lend(parts ...[]byte) (int, error) {
	e.pipe.mu.Lock()
	defer e.pipe.mu.Unlock()
	for {
		switch {
		case e.closed:
			return 0, e.fail("write", net.ErrClosed)
		case passed(e.writeDeadline):
			return 0, e.fail("write", os.ErrDeadlineExceeded)
		case e.peer.closed || e.peer.gotFIN:
			return 0, e.fail("write", os.NewSyscallError("write", syscall.EPIPE))
		case e.peer.unread < pipeWindow:
			n := 0
			for _, part := range parts {
				n += len(part)
			}
			e.peer.inbox = append(e.peer.inbox, parts...)
			e.peer.unread += n
			e.pipe.changed.Broadcast()
			return n, nil
		}
		e.pipe.wait(e.writeDeadline)
	}
}

// CloseWrite sends FIN.
func (e *pipeEnd) CloseWrite() error {
	var err error
	e.pipe.update(func() {
		if e.closed {
			err = e.fail("close", net.ErrClosed)
			return
		}
		e.peer.gotFIN = true
	})
	return err
}

// Close sends FIN or, as a kernel does when bytes are left unread, a reset.
func (e *pipeEnd) Close() error { return e.shut(false) }

func (e *pipeEnd) shut(reset bool) error {
	var already bool
	e.pipe.update(func() {
		if already = e.closed; already {
			return
		}
		e.closed, e.inbox = true, nil
		if reset || e.unread > 0 {
			e.peer.gotReset = true
		} else {
			e.peer.gotFIN = true
		}
	})
	if already {
		return e.fail("close", net.ErrClosed)
	}
	if e.onClose != nil {
		e.onClose()
	}
	return nil
}

func (e *pipeEnd) LocalAddr() net.Addr  { return net.TCPAddrFromAddrPort(e.addr) }
func (e *pipeEnd) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(e.peer.addr) }

func (e *pipeEnd) SetDeadline(t time.Time) error {
	e.pipe.update(func() { e.readDeadline, e.writeDeadline = t, t })
	return nil
}

func (e *pipeEnd) SetReadDeadline(t time.Time) error {
	e.pipe.update(func() { e.readDeadline = t })
	return nil
}

func (e *pipeEnd) SetWriteDeadline(t time.Time) error {
	e.pipe.update(func() { e.writeDeadline = t })
	return nil
}

func (e *pipeEnd) fail(op string, err error) error {
	return &net.OpError{Op: op, Net: "tcp", Source: e.LocalAddr(), Addr: e.RemoteAddr(), Err: err}
}
