package radiosim

import (
	"crypto/tls"
	"net"
	"net/netip"
	"sync"
	"time"
)

// maxConnectionTime bounds every connection, so that a client that never leaves holds nothing for ever.
const maxConnectionTime = 2 * time.Minute

// exchange is one connection on the server's side.
type exchange struct {
	server *Server
	link   link
	conn   net.Conn // link, or TLS over it
	logs   []*Log

	stopped, done, gone <-chan struct{}
	deadline            time.Time
	drip                time.Duration
	reset               bool
	written             int
	writeErr            error

	mu      sync.Mutex
	request Request
}

func newExchange(p port, l link, from, to netip.AddrPort, logs ...*Log) *exchange {
	now := time.Now()
	x := &exchange{server: p.server, link: l, conn: l, logs: logs, deadline: now.Add(maxConnectionTime)}
	x.request = Request{Time: now, Local: to, Client: from, TLS: p.tls != nil}
	if p.tls != nil {
		x.conn = tls.Server(l, p.tls)
	}
	for _, log := range logs {
		log.begin(x)
	}
	return x
}

func (x *exchange) seen() Request {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.request
}

func (x *exchange) note(change func(*Request)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(&x.request)
}

func (x *exchange) serve() {
	defer x.finish()
	_ = x.link.SetDeadline(x.deadline)
	head, ok := readHead(x.conn)
	if !ok {
		return
	}
	x.note(func(r *Request) { r.Head = head })
	x.done, x.gone = x.link.watch()

	config := x.server.Config()
	x.drip = config.Drip
	if config.Latency > 0 && !x.pause(config.Latency, x.gone) {
		return
	}
	a := x.server.answer(x.seen())
	x.note(func(r *Request) { r.Status = a.status })
	x.reset = a.reset
	switch {
	case a.stall:
		x.pause(maxConnectionTime, x.done)
	case a.stream != nil:
		a.stream.play(x, a.bytes)
	case x.send(a.bytes) && (len(a.tail) == 0 || x.send(a.tail)) && !a.reset:
		if secure, ok := x.conn.(*tls.Conn); ok {
			_ = secure.CloseWrite()
		}
		_ = x.link.CloseWrite()
		x.pause(maxConnectionTime, x.done)
	}
}

func (x *exchange) finish() {
	fin, read := x.link.hangUp(x.reset, x.writeErr)
	x.note(func(r *Request) { r.End, r.Bytes, r.BytesRead, r.FIN = time.Now(), x.written, read, fin })
	for _, log := range x.logs {
		log.end(x)
	}
}

// pause reports whether all of d passed with the connection still wanted.
func (x *exchange) pause(d time.Duration, interrupt <-chan struct{}) bool {
	timer := time.NewTimer(min(d, time.Until(x.deadline)))
	defer timer.Stop()
	select {
	case <-timer.C:
		return !passed(x.deadline)
	case <-interrupt:
	case <-x.stopped:
	}
	return false
}

// send writes parts, which must never change afterwards, and reports whether all were taken.
func (x *exchange) send(parts ...[]byte) bool {
	if x.drip == 0 {
		return x.write(parts...)
	}
	for _, part := range parts {
		for i := range part {
			if !x.write(part[i:i+1]) || !x.pause(x.drip, x.gone) {
				return false
			}
		}
	}
	return true
}

func (x *exchange) write(parts ...[]byte) bool {
	if memory, ok := x.conn.(memoryLink); ok {
		n, err := memory.lend(parts...)
		x.written, x.writeErr = x.written+n, err
	} else {
		buffers := net.Buffers(parts)
		n, err := buffers.WriteTo(x.conn)
		x.written, x.writeErr = x.written+int(n), err
	}
	return x.writeErr == nil
}
