package radiosim

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
)

const (
	testIP      = "203.0.113.7"
	testAddress = testIP + ":18710"
)

// simulate runs a test in a bubble, with one server at testAddress.
func simulate(t *testing.T, kind Kind, test func(*testing.T, *Network, *Server)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		n, s := NewNetwork(), NewServer(kind)
		defer n.Close()
		n.Serve(testAddress, s)
		test(t, n, s)
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is missing from %.600q", want, text)
	}
}

type client struct {
	net.Conn
	in *bufio.Reader
}

func ask(conn net.Conn, target string) client {
	must(fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: 127.0.0.1:18710\r\nuser-agent: Probe/1\r\nIcy-MetaData: 1\r\nConnection: close\r\n\r\n", target))
	return client{conn, bufio.NewReader(conn)}
}

func open(t *testing.T, n *Network, target string) client {
	return ask(must(n.DialContext(t.Context(), "tcp", testAddress)), target)
}

// fetch returns a whole answer, however the server ends it.
func fetch(t *testing.T, n *Network, target string) string {
	c := open(t, n, target)
	defer c.Close()
	all, _ := io.ReadAll(c.in)
	return string(all)
}

func (c client) head() string {
	var head strings.Builder
	for !strings.HasSuffix(head.String(), "\r\n\r\n") {
		head.WriteString(must(c.in.ReadString('\n')))
	}
	return head.String()
}

func (c client) take(n int) string {
	b := make([]byte, n)
	must(io.ReadFull(c.in, b))
	return string(b)
}

// block returns the next ICY block with its length byte.
func (c client) block(metaInt int) string {
	must(c.in.Discard(metaInt))
	size := c.take(1)
	return size + c.take(16*int(size[0]))
}

func (c client) text(metaInt int) string { return strings.TrimRight(c.block(metaInt)[1:], "\x00") }

func (c client) leave() {
	_ = c.Conn.(interface{ CloseWrite() error }).CloseWrite()
	_ = c.Close()
}
