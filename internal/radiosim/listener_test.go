package radiosim

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"testing"
)

func TestLoopbackRecordsHowTheClientLeft(t *testing.T) {
	s, seen := NewServer(Icecast), make(chan Request, 1)
	s.SetTitle("/a", "A - B")
	s.OnRequest(func(r Request) { seen <- r })
	l := must(Listen(s))
	defer l.Close()
	for _, polite := range []bool{true, false, true, false} {
		c := ask(must(net.Dial("tcp", l.Addr().String())), "/a")
		c.head()
		equal(t, "block", c.text(16000), "StreamTitle='A - B';")
		if polite {
			c.leave()
		} else {
			_ = c.Close()
		}
		r := <-seen
		equal(t, "FIN", r.FIN, polite)
		equal(t, "client", r.Client.String(), c.LocalAddr().String())
		equal(t, "status", r.Status, 200)
	}
}

func TestLoopbackTLSStreamsPastTheBurstUntilClosed(t *testing.T) {
	s, ca, roots := NewServer(Icecast), must(NewCA()), x509.NewCertPool()
	roots.AppendCertsFromPEM(ca.PEM())
	s.SetMount("/a", Mount{MetaInt: 100, Title: "Old"})
	l := must(ListenTLS(s, ca))
	c := ask(must(tls.Dial("tcp", l.Addr().String(), &tls.Config{RootCAs: roots})), "/a")
	defer c.Close()
	c.head()
	equal(t, "first block", c.text(100), "StreamTitle='Old';")
	s.SetTitle("/a", "New")
	text := ""
	for text == "" {
		text = c.text(100)
	}
	equal(t, "later block", text, "StreamTitle='New';")

	l.Close()
	equal(t, "still open", s.Requests()[0].End.IsZero(), false)
	_, _ = io.Copy(io.Discard, c.in)
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	if _, err := ListenOn(testAddress, NewServer(Web), nil); err != nil {
		contains(t, err.Error(), "needs a loopback address")
	} else {
		t.Error("listened on a public address")
	}
}
