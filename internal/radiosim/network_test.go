package radiosim

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func dnsError(_ []netip.Addr, err error) net.DNSError {
	if e, ok := errors.AsType[*net.DNSError](err); ok {
		return *e
	}
	return net.DNSError{}
}

func TestNames(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, _ *Server) {
		n.SetHost("a.example", testIP, "2001:db8::7")
		equal(t, "all", fmt.Sprint(must(n.LookupNetIP(t.Context(), "ip", "A.Example."))), "[203.0.113.7 2001:db8::7]")
		equal(t, "ip6", fmt.Sprint(must(n.LookupNetIP(t.Context(), "ip6", "a.example"))), "[2001:db8::7]")
		equal(t, "not found", dnsError(n.LookupNetIP(t.Context(), "ip", "b.example")).IsNotFound, true)
		equal(t, "dialled", must(n.DialContext(t.Context(), "tcp", "a.example:18710")).RemoteAddr().String(), testAddress)
		equal(t, "look-ups", len(n.Lookups()), 4)
		equal(t, "third look-up", n.Lookups()[2].Host, "b.example")
	})
}

func TestFailedDialsAreRecorded(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, _ *Server) {
		soon := func() context.Context {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			t.Cleanup(cancel)
			return ctx
		}
		fails := func(address string, want error, outcome Outcome, takes time.Duration) {
			t.Helper()
			start := time.Now()
			_, err := n.DialContext(soon(), "tcp", address)
			op, ok := errors.AsType[*net.OpError](err)
			if !ok || !errors.Is(err, want) || op.Timeout() != (takes > 0) {
				t.Errorf("got %v, want %v", err, want)
			}
			equal(t, "took", time.Since(start), takes)
			last := n.Dials()[len(n.Dials())-1]
			equal(t, "dial", fmt.Sprint(last.Time.Sub(start), last.Address, last.Outcome), fmt.Sprint("0s ", address, " ", outcome))
		}
		n.SetHost("a.example", testIP)
		fails(testIP+":81", syscall.ECONNREFUSED, Refused, 0)
		n.BlackHole(testIP, true)
		fails(testAddress, context.DeadlineExceeded, Unanswered, 5*time.Second)
		n.BlackHole(testIP, false)
		n.SetState(Unreachable)
		fails(testAddress, syscall.ENETUNREACH, NoRoute, 0)
		equal(t, "temporary", dnsError(n.LookupNetIP(soon(), "ip", "a.example")).IsTemporary, true)
		n.SetState(Silent)
		fails(testAddress, context.DeadlineExceeded, Unanswered, 5*time.Second)
		equal(t, "timeout", dnsError(n.LookupNetIP(soon(), "ip", "a.example")).IsTimeout, true)
		equal(t, "peak", n.Peak(testIP), 0)
		n.SetState(Up)
		contains(t, fetch(t, n, "/"), "404")
		n.Stop(testAddress)
		fails(testAddress, syscall.ECONNREFUSED, Refused, 0)
	})
}

func TestPeakCountsUntilTheClientCloses(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		for range 100 {
			fetch(t, n, "/")
		}
		equal(t, "peak one after another", n.Peak(testIP), 1)

		n.Serve(testIP+":80", s)
		first, second := open(t, n, "/"), ask(must(n.DialContext(t.Context(), "tcp", testIP+":80")), "/")
		time.Sleep(time.Hour)
		third := open(t, n, "/")
		equal(t, "open after the server has hung up", n.Open(testIP), 3)
		for _, c := range []client{first, first, second, third} {
			_ = c.Close()
		}
		equal(t, "open", n.Open(testIP), 0)
		equal(t, "peak", n.Peak(testIP), 3)
	})
}

func TestRecords(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		s.SetTitle("/a", "A - B")
		s.Configure(func(c *Config) { c.Latency = 300 * time.Millisecond })
		start, held := time.Now(), open(t, n, "/a")
		held.head()
		page := fetch(t, n, "/status-json.xsl?mount=/a")
		synctest.Wait()
		equal(t, "the open request has ended", !s.Requests()[0].End.IsZero(), false)
		_ = held.Close()
		polite := open(t, n, "/a")
		polite.head()
		polite.leave()
		synctest.Wait()

		got := n.RequestsTo("/status-json.xsl")[0]
		equal(t, "record", got, Request{
			Head: Head{"GET", "/status-json.xsl?mount=/a", "HTTP/1.1", "127.0.0.1:18710", "Probe/1", "close", "1", ""},
			Time: got.Time, End: got.End, Local: netip.MustParseAddrPort(testAddress), Client: netip.MustParseAddrPort("192.0.2.1:32770"),
			Status: 200, Bytes: len(page), BytesRead: len(page), FIN: true,
		})
		equal(t, "start", got.Time.Sub(start), 300*time.Millisecond)
		equal(t, "end", got.End.Sub(start), 600*time.Millisecond)
		streams := s.RequestsTo("/a")
		equal(t, "FIN after a bare Close", streams[0].FIN, false)
		equal(t, "FIN after CloseWrite", streams[1].FIN, true)
		equal(t, "bytes read", streams[1].BytesRead, 4096)
		equal(t, "since", len(s.RequestsSince(got.Time)), 2)
	})
}

func TestCallbackWithoutRetention(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		seen := make(chan Request, 1)
		n.SetRetention(false)
		n.OnRequest(func(r Request) { seen <- r })
		fetch(t, n, "/x")
		equal(t, "status", (<-seen).Status, 404)
		equal(t, "kept", len(n.Requests())+len(n.Dials()), 0)
		equal(t, "counted", n.Count(), 1)
		equal(t, "kept by the server", len(s.Requests()), 1)
	})
}

func TestHTTPSInMemory(t *testing.T) {
	simulate(t, Icecast, func(t *testing.T, n *Network, s *Server) {
		ca := must(NewCA())
		n.ServeTLS(testIP+":443", s, ca)
		s.SetTitle("/a", "A - B")
		for _, name := range []string{"a.example", testIP} {
			conn := must(n.DialContext(t.Context(), "tcp", testIP+":443"))
			c := ask(tls.Client(conn, &tls.Config{RootCAs: ca.Pool(), ServerName: name}), "/status-json.xsl")
			contains(t, string(must(io.ReadAll(c.in))), `"title":"A - B"`)
		}
		equal(t, "TLS", s.Requests()[0].TLS, true)
	})
}

func TestPipeFillsAndUnblocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPipe(netip.MustParseAddrPort("192.0.2.1:1"), netip.MustParseAddrPort(testAddress))
		must(p.client.Write(make([]byte, pipeWindow)))
		_ = p.client.SetWriteDeadline(time.Now().Add(time.Second))
		_, err := p.client.Write([]byte{1})
		equal(t, "a full pipe times out", errors.Is(err, os.ErrDeadlineExceeded), true)

		time.AfterFunc(time.Second, func() { _ = p.client.SetDeadline(time.Now()) })
		_, err = p.client.Read(make([]byte, 1))
		equal(t, "a new deadline ends a read", errors.Is(err, os.ErrDeadlineExceeded), true)

		_ = p.client.SetDeadline(time.Time{})
		time.AfterFunc(time.Second, func() { _ = p.client.Close() })
		_, err = p.client.Read(make([]byte, 1))
		equal(t, "Close ends a read", errors.Is(err, net.ErrClosed), true)
		equal(t, "delivered before the end", len(must(io.ReadAll(&p.server))), pipeWindow)
	})
}

func BenchmarkInStreamRead(b *testing.B) {
	n, s := NewNetwork(), NewServer(Icecast)
	defer n.Close()
	n.Serve(testAddress, s)
	s.SetMount("/a", Mount{MetaInt: 64, Title: "A - B"})
	request, buf := []byte("GET /a HTTP/1.1\r\nIcy-MetaData: 1\r\n\r\n"), make([]byte, 512)
	b.ReportAllocs()
	for b.Loop() {
		conn := must(n.DialContext(b.Context(), "tcp", testAddress))
		must(conn.Write(request))
		must(io.ReadFull(conn, buf))
		_ = conn.Close()
	}
}
