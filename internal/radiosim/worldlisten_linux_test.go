package radiosim

import (
	"fmt"
	"net"
	"net/url"
	"sync/atomic"
	"testing"
	"time"
)

func freePort() uint16 {
	l := must(Listen(NewServer(Web)))
	defer l.Close()
	return l.Addr().Port()
}

func TestWorldOnSockets(t *testing.T) {
	plain, secure := freePort(), freePort()
	for secure == plain {
		secure = freePort()
	}
	var records []DirectoryRecord
	for host := 1; host <= 30; host++ {
		records = append(records,
			DirectoryRecord{URL: fmt.Sprintf("http://127.10.0.%d:%d/a", host, plain)},
			DirectoryRecord{URL: fmt.Sprintf("https://127.10.1.%d:%d/a", host, secure)})
	}
	w, v := NewWorld(records, 2), visitor{t, new(net.Dialer).DialContext, must(NewCA())}
	var requests atomic.Int64
	w.OnRequest(func(Request) { requests.Add(1) })
	stop := must(w.Listen(v.ca))
	defer stop()

	plainlyTitled := 0
	for _, s := range w.Stations {
		before := s.TitleAt(time.Now())
		outcome, _, seen := v.visit(s.URL)
		equal(t, s.Kind+" answers", outcome != ExpectUnreachable, s.Expect != ExpectUnreachable)
		if s.Kind == "icecast" && before == s.TitleAt(time.Now()) {
			plainlyTitled++
			equal(t, s.URL, seen, "StreamTitle='"+before+"';")
		}
	}
	equal(t, "enough were compared", plainlyTitled > 10, true)
	outcome, _, _ := v.visit(fmt.Sprintf("http://127.10.9.9:%d/a", plain))
	equal(t, "an address with no server", outcome, ExpectUnreachable)
	equal(t, "thirds, from one visit at a time", w.Thirds.Load(), 0)
	for range 3 {
		for _, s := range w.Stations[:20] {
			if u := must(url.Parse(s.URL)); s.Expect == Titled {
				conn := must(net.Dial("tcp", u.Host))
				t.Cleanup(func() { _ = conn.Close() })
			}
		}
	}
	for start := time.Now(); w.Thirds.Load() == 0 && time.Since(start) < 10*time.Second; {
		time.Sleep(time.Millisecond)
	}
	equal(t, "thirds are seen", w.Thirds.Load() > 0, true)
	_, err := w.Listen(v.ca)
	contains(t, fmt.Sprint(err), "address already in use")

	stop()
	equal(t, "requests were reported", requests.Load() > 100, true)
	must(w.Listen(v.ca))()
}

func TestWorldListensOnLoopbackOnly(t *testing.T) {
	_, err := NewWorld([]DirectoryRecord{{URL: "http://" + testAddress}}, 1).Listen(nil)
	contains(t, fmt.Sprint(err), "needs addresses in 127.0.0.0/8")
}
