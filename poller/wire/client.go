// Package wire makes one request on one connection: a guarded dial, one HTTP/1.1 or ICY exchange, and a
// count of the bytes. Only the gate calls it for stations.
package wire

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store/streamurl"
)

// Dialer is the part of net.Dialer that tests replace.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Resolver is the part of net.Resolver that tests replace.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Config says who we are and where we may go.
type Config struct {
	UserAgent string
	Allow     AllowList
	SourceIPs []netip.Addr
	// Dialer, Resolver and RootCAs default to the system's.
	Dialer   Dialer
	Resolver Resolver
	RootCAs  *x509.CertPool
}

// Client is safe for concurrent use.
type Client struct {
	config Config
	names  *lru.Cache[string, resolved]
	tls    tlsMemory
}

// NewClient makes a client.
func NewClient(config Config) *Client {
	if config.Resolver == nil {
		config.Resolver = net.DefaultResolver
	}
	names, _ := lru.New[string, resolved](dnsCacheSize) // fails only for a size below 1
	return &Client{config: config, names: names, tls: newTLSMemory(config.RootCAs)}
}

// Request is one GET.
type Request struct {
	URL  streamurl.URL
	Addr netip.Addr // the address to dial, from Resolve
	// Stream asks for in-stream metadata, and keeps the server from sending much more than is read.
	Stream bool
	// Expect is how many bytes the last read of this stream took, or 0. So many may come at once.
	Expect int
	// Limit, if set, asks for no more than so many bytes.
	Limit int
	// Ready has the last word, once the connection stands and before the request is written.
	Ready func() error
}

// Exchange is what happened on the connection, whether or not it went well.
type Exchange struct {
	Connected bool
	Status    int // 0 when no answer came
	Bytes     int // read and written, TLS included
	Received  int // of those, read
	Traffic   int // an estimate of what that put on the wire
}

// Do makes the request and gives the answer to read. The connection is closed when Do returns.
func (c *Client) Do(ctx context.Context, req Request, read func(*Response) error) (ex Exchange, err error) {
	deadline := time.Now().Add(policy.RequestTimeout)
	raw, err := c.dial(ctx, req)
	if err != nil {
		return Exchange{Traffic: FailedDialBytes}, err
	}
	counted := &countingConn{Conn: raw}
	if req.Stream {
		counted.Conn = withClosingWindow(raw, expecting(req))
	}
	var conn net.Conn = counted
	defer func() {
		hangUp(conn, raw)
		ex.Connected, ex.Bytes, ex.Received = true, counted.read+counted.written, counted.read
		ex.Traffic += Traffic(ex.Bytes)
	}()
	if err := raw.SetDeadline(deadline); err != nil {
		return ex, err
	}
	defer context.AfterFunc(ctx, func() { _ = raw.SetDeadline(time.Unix(1, 0)) })()

	if req.URL.Scheme == "https" {
		secure := tls.Client(counted, c.tls.config(req.URL))
		if err := secure.Handshake(); err != nil {
			return ex, err
		}
		conn = secure
	}
	if err := req.Ready(); err != nil {
		return ex, err
	}
	// A full Icecast answers and resets without reading, so a failed write may still have an answer behind it.
	_, writeErr := conn.Write(c.requestBytes(req))
	resp, err := ReadResponse(conn)
	if err != nil {
		if writeErr != nil {
			err = writeErr
		}
		return ex, err
	}
	if ex.Status = resp.Status; resp.IsAudio() && resp.Header.Get("Content-Length") == "" {
		ex.Traffic = unreadBytes
		if window, ok := counted.Conn.(*closingWindow); ok {
			window.flowing = resp.Header.Get("Icy-Metaint") != ""
		}
	}
	if err = read(resp); err == nil && !req.Stream && !resp.IsAudio() {
		conn = raw // the server is hanging up too, and would not read TLS's own goodbye
	}
	return ex, err
}

func (c *Client) requestBytes(req Request) []byte {
	metadata := ""
	if req.Stream {
		metadata = "Icy-MetaData: 1\r\n"
	}
	if req.Limit > 0 {
		metadata = "Range: bytes=0-" + strconv.Itoa(req.Limit-1) + "\r\n"
	}
	return []byte("GET " + req.URL.Target + " HTTP/1.1\r\nHost: " + req.URL.Authority() +
		"\r\nUser-Agent: " + c.config.UserAgent + "\r\nAccept: */*\r\n" + metadata + "Connection: close\r\n\r\n")
}

// hangUp sends FIN and leaves. Draining would only fetch more audio: Icecast never closes a stream itself.
func hangUp(conn, raw net.Conn) {
	type halfCloser interface{ CloseWrite() error }
	if secure, ok := conn.(*tls.Conn); ok {
		_ = secure.CloseWrite()
	}
	if half, ok := raw.(halfCloser); ok {
		_ = half.CloseWrite()
	}
	_ = raw.Close()
}

type countingConn struct {
	net.Conn
	read, written int
}

func (c *countingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.read += n
	return n, err
}

func (c *countingConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	c.written += n
	return n, err
}
