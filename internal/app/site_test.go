package app

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

// memorySite is the visitors' server on pipes, which buffer nothing, and under a clock that costs no time.
type memorySite struct {
	*testing.T
	*services
	pipes *pipeListener
}

func onMemorySite(t *testing.T, test func(memorySite)) {
	c := testConfig(t)
	c.TrustedProxies, c.RateLimit = []string{"10.0.0.1"}, DefaultRateLimit
	synctest.Test(t, func(t *testing.T) {
		set, err := c.settings()
		must(t, err)
		s, err := openServices(t.Context(), &set, store.Options{Throwaway: true})
		must(t, err)
		server, err := s.siteServer(set, time.Now(), false, new(precedence))
		must(t, err)
		server.Protocols = new(http.Protocols)
		server.Protocols.SetHTTP1(true)
		server.Protocols.SetUnencryptedHTTP2(true) // as under --domain, less the certificate
		pipes := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
		ctx, stop := context.WithCancel(t.Context())
		stopped := make(chan error)
		go func() { stopped <- serveHTTP(ctx, server, pipes) }()
		defer func() {
			stop()
			must(t, <-stopped)
			time.Sleep(time.Hour) // for the handlers and clients to end
			must(t, s.close())
		}()
		test(memorySite{t, s, pipes})
	})
}

// serverEnd tells when the server lets go of it, which a client that does not read could not see.
type serverEnd struct {
	net.Conn
	from net.Addr
	drop func()
}

func (e *serverEnd) RemoteAddr() net.Addr { return e.from }

func (e *serverEnd) Close() error {
	e.drop()
	return e.Conn.Close()
}

// send connects, sends the text and reads nothing.
func (m memorySite) send(from, text string) (conn net.Conn, open func() bool) {
	ours, theirs := net.Pipe()
	held, drop := context.WithCancel(context.Background())
	m.pipes.conns <- &serverEnd{theirs, net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(from), 50000)), drop}
	go func() { _, _ = io.WriteString(ours, text) }() // it fails where the server refuses
	synctest.Wait()
	return ours, func() bool { synctest.Wait(); return held.Err() == nil }
}

// status is that of the answer, or 0 where there is none. The connection stays open.
func (m memorySite) status(from, request string) int {
	conn, _ := m.send(from, request)
	answer, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // a stream has no end
	if err != nil {
		return 0
	}
	go func() { _, _ = io.Copy(io.Discard, conn) }()
	return answer.StatusCode
}

func (m memorySite) newList() (path, credentials string) {
	list, token, err := m.wishlists.Create(wishlist.Change{})
	must(m.T, err)
	return "/v1/wishlists/" + list.ID, "Authorization: Bearer " + token + "\r\nCookie: wishlist=" + token
}

func request(line string, headers ...string) string {
	return strings.Join(append([]string{line + " HTTP/1.1", "Host: tunes.example"}, headers...), "\r\n") + "\r\n\r\n"
}

func posting(path string, length int, headers ...string) string {
	return request("POST "+path, append(headers, "Content-Type: application/x-www-form-urlencoded", fmt.Sprint("Content-Length: ", length))...)
}

func TestASlowClientIsDroppedAtItsLimit(t *testing.T) {
	onMemorySite(t, func(m memorySite) {
		list, credentials := m.newList()
		for name, slow := range map[string]struct {
			sends string
			reads bool
			limit time.Duration
		}{
			"silent":               {"", true, 10 * time.Second},
			"half of its headers":  {"GET / HTTP/1.1\r\nHost: tun", true, 10 * time.Second},
			"idle after an answer": {request("GET /healthz"), true, time.Minute},
			"half of a form":       {posting("/bot/opt-out", 99) + "host=", true, time.Minute},
			"half of a file":       {posting("/wishlist/import", 99) + "lines=", true, time.Minute},
			"half of its JSON":     {posting(list+"/wishes", 99, credentials) + "{", true, time.Minute},
			"a body nobody wants":  {posting("/nowhere", 99), true, time.Minute},
			"deaf to a page":       {request("GET /bot"), false, 5 * time.Minute},
			"deaf to the API":      {request("GET /openapi.json", "Accept-Encoding: gzip"), false, 5 * time.Minute},
			"deaf to events":       {request("GET /v1/events", "Accept-Encoding: gzip"), false, 30 * time.Second},
			"deaf to alerts":       {request("GET /wishlist/events", credentials), false, 30 * time.Second},
		} {
			conn, open := m.send("192.0.2.1", slow.sends)
			if slow.reads {
				go func() { _, _ = io.Copy(io.Discard, conn) }()
			}
			time.Sleep(slow.limit - time.Second)
			before := open()
			if time.Sleep(2 * time.Second); !before || open() {
				t.Errorf("%s: open just before %v is %v, and just after %v", name, slow.limit, before, open())
			}
		}

		conn, open := m.send("192.0.2.1", request("GET /v1/events"))
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		if time.Sleep(time.Hour); !open() {
			t.Error("a stream that is read was closed")
		}
	})
}

func TestOverHTTP2AStreamLastsAndADeafClientIsDropped(t *testing.T) {
	onMemorySite(t, func(m memorySite) {
		conn, open := m.send("192.0.2.1", "")
		var deaf atomic.Bool
		way := &http.Transport{Protocols: new(http.Protocols), DialContext: func(context.Context, string, string) (net.Conn, error) {
			return hardOfHearing{conn, &deaf}, nil
		}}
		way.Protocols.SetUnencryptedHTTP2(true)
		answer, err := (&http.Client{Transport: way}).Get("http://tunes.example/v1/events")
		must(t, err)
		defer answer.Body.Close()
		for began := time.Now(); time.Since(began) < time.Hour; {
			_, err := answer.Body.Read(make([]byte, 99))
			must(t, err)
		}
		deaf.Store(true)
		if time.Sleep(2 * time.Minute); open() || answer.ProtoMajor != 2 {
			t.Errorf("a deaf client of %s is still connected", answer.Proto)
		}
	})
}

// hardOfHearing stops reading for an hour once deaf is set.
type hardOfHearing struct {
	net.Conn
	deaf *atomic.Bool
}

func (c hardOfHearing) Read(p []byte) (int, error) {
	if c.deaf.Load() {
		time.Sleep(time.Hour)
	}
	return c.Conn.Read(p)
}

func TestAnOversizedRequestIsRefusedBeforeItsEnd(t *testing.T) {
	onMemorySite(t, func(m memorySite) {
		list, credentials := m.newList()
		over := func(path string, limit int) string {
			return posting(path, 1<<30, credentials) + strings.Repeat("x", limit+1)
		}
		for name, big := range map[string]struct {
			sends string
			want  int
		}{
			"headers that fit": {request("GET /healthz", "X-Long: "+strings.Repeat("x", 63<<10)), 200},
			"headers":          {request("GET /healthz", "X-Long: "+strings.Repeat("x", 70<<10)), 431},
			"an address":       {request("GET /?q=" + strings.Repeat("x", 70<<10)), 431},
			"JSON":             {over(list+"/wishes", 64<<10), 413},
			"a file":           {over(list+"/import", 4<<20), 413},
			"a file in a form": {over("/wishlist/import", 4<<20+64<<10), 400},
			"a wish in a form": {over("/wishlist/add", 64<<10), 400},
			"an opt-out":       {over("/bot/opt-out", 64<<10), 413},
		} {
			began := time.Now()
			if got := m.status("192.0.2.1", big.sends); got != big.want || time.Since(began) > 0 {
				t.Errorf("%s: got %d after %v, want %d at once", name, got, time.Since(began), big.want)
			}
		}
	})
}

func TestOneClientCannotTakeEverySeat(t *testing.T) {
	onMemorySite(t, func(m memorySite) {
		list, credentials := m.newList()
		served := func(tries int, from string, requests ...string) (n int) {
			for i := range tries {
				if m.status(strings.ReplaceAll(from, "*", fmt.Sprint(i)), requests[i%len(requests)]) == http.StatusOK {
					n++
				}
			}
			return n
		}
		expect := func(what string, got, want int) {
			t.Helper()
			if got != want {
				t.Errorf("%s: got %d, want %d", what, got, want)
			}
			time.Sleep(2 * time.Minute) // idle connections go
		}
		page := request("GET /robots.txt")
		expect("connections", served(70, "192.0.2.1", page), 64)
		expect("connections again", served(70, "192.0.2.1", page), 64)
		expect("connections of one IPv6 network", served(70, "2001:db8::*", page), 64)
		expect("connections of many clients", served(70, "192.0.2.*", page), 70)
		expect("connections of a proxy", served(70, "10.0.0.1", page), 70)
		expect("a flood", served(64, "192.0.2.2", request("GET /v1/stations"), request("GET /stations")), 60)
		expect("streams of every kind", served(24, "192.0.2.3",
			request("GET /v1/events"), request("GET /v1/events?q=love"), request("GET /wishlist/events", credentials), request("GET "+list+"/events", credentials),
		), 16)

		m.send("192.0.2.4", posting("/wishlist/import", 99))
		m.send("192.0.2.4", posting(list+"/import", 99, credentials))
		form, file := posting("/wishlist/import", 9, credentials)+"lines=Kiln", posting(list+"/import", 4, credentials)+"Kiln"
		expect("a third and a fourth file", m.status("192.0.2.4", form)+m.status("192.0.2.4", file), 2*http.StatusTooManyRequests)
		expect("a file after them", m.status("192.0.2.4", file), http.StatusOK)

		foreign := request("POST /v1/wishlists", "Origin: https://other.example", "Sec-Fetch-Site: cross-site")
		for range 5 {
			m.status("127.0.0.1", foreign)
		}
		expect("a sixth list by another site's page on this machine", m.status("127.0.0.1", foreign), http.StatusTooManyRequests)
		expect("one by a script here", m.status("127.0.0.1", request("POST /v1/wishlists")), http.StatusCreated)
	})
}
