package radiosim

import (
	"errors"
	"io"
	"net"
	"syscall"
)

// link is the server's end of a connection, with what net.Conn does not tell: how the client left.
type link interface {
	net.Conn
	CloseWrite() error
	// watch takes over reading. It closes done when the client will say nothing more, and
	// gone when it will take nothing more.
	watch() (done, gone <-chan struct{})
	// hangUp closes the link, and reports whether the client sent FIN and how many bytes it read.
	hangUp(reset bool, writeErr error) (fin bool, read int)
}

type memoryLink struct {
	*pipeEnd
	clientClosed chan struct{}
}

func (l memoryLink) watch() (done, gone <-chan struct{}) { return l.clientClosed, l.clientClosed }

func (l memoryLink) hangUp(reset bool, _ error) (fin bool, read int) {
	_ = l.shut(reset)
	l.pipe.mu.Lock()
	defer l.pipe.mu.Unlock()
	return l.gotFIN, l.peer.consumed
}

type socketLink struct {
	*net.TCPConn
	done chan struct{}
	fin  bool
}

func (l *socketLink) watch() (done, gone <-chan struct{}) {
	l.done = make(chan struct{})
	broken := make(chan struct{})
	go func() {
		defer close(l.done)
		_, err := io.Copy(io.Discard, l.TCPConn)
		if l.fin = err == nil; !l.fin {
			close(broken)
		}
	}()
	return l.done, broken
}

func (l *socketLink) hangUp(reset bool, writeErr error) (fin bool, read int) {
	// A failed write means that the watcher is about to learn why; closing now would hide a FIN.
	if l.done != nil && writeErr != nil {
		<-l.done
	}
	if reset {
		_ = l.SetLinger(0)
	}
	_ = l.Close()
	if l.done != nil {
		<-l.done
	}
	// The kernel reports a bare reset once. If the write got it, the watcher saw a false end of file.
	return l.fin && !errors.Is(writeErr, syscall.ECONNRESET), 0
}
