package wire

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"runtime"
	"testing"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store/streamurl"
)

func allow(t *testing.T, text string) AllowList {
	t.Helper()
	list, err := ParseAllowList(text)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func get(t *testing.T, c *Client, url string) (*Response, error) {
	t.Helper()
	u, err := streamurl.Parse(url)
	if err != nil {
		t.Fatal(err)
	}
	var got *Response
	req := Request{URL: u, Addr: netip.MustParseAddr(u.Host), Ready: func() error { return nil }}
	_, err = c.Do(t.Context(), req, func(resp *Response) error { got = resp; return nil })
	return got, err
}

func TestTheDefaultListPermitsOnlyPublicAddresses(t *testing.T) {
	for text, want := range map[string]bool{
		"44.0.0.1": true, "2a00::1": true, "::ffff:44.0.0.1": true,
		"127.0.0.1": false, "::1": false, "::ffff:127.0.0.1": false, "0.0.0.0": false, "10.1.2.3": false, "192.168.0.1": false,
		"169.254.1.1": false, "100.64.0.1": false, "fe80::1": false, "fd00::1": false, "224.0.0.1": false, "64:ff9b::7f00:1": false,
	} {
		if got := allow(t, "public").Permits(netip.MustParseAddr(text)); got != want {
			t.Errorf("%s permitted: %v", text, got)
		}
	}
}

func TestLoopbackAloneSendsNoQueryAndDialsNothingElse(t *testing.T) {
	network := radiosim.NewNetwork()
	defer network.Close()
	network.SetHost("radio.example", "127.0.0.1")
	c := NewClient(Config{Allow: allow(t, "127.0.0.0/8"), Dialer: network, Resolver: network})
	_, lookup := c.Resolve(t.Context(), "radio.example")
	_, dial := get(t, c, "http://44.0.0.1/")
	for _, err := range []error{lookup, dial} {
		if _, refused := errors.AsType[*NotAllowedError](err); !refused {
			t.Errorf("got %v", err)
		}
	}
	if len(network.Lookups())+len(network.Dials()) > 0 {
		t.Errorf("the network saw %v and %v", network.Lookups(), network.Dials())
	}
}

func TestRequestsLeaveFromTheSourceAddress(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, _ := net.SplitHostPort(r.RemoteAddr)
		w.Header().Set("Seen", host)
	}))
	defer server.Close()
	source := "127.0.0.77"
	if runtime.GOOS != "linux" {
		source = "127.0.0.1" // the only loopback address that macOS has
	}
	from := func(addr string) *Client {
		return NewClient(Config{Allow: allow(t, "127.0.0.0/8"), SourceIPs: []netip.Addr{netip.MustParseAddr(addr)}})
	}
	if resp, err := get(t, from(source), server.URL); err != nil || resp.Header.Get("Seen") != source {
		t.Errorf("%+v, %v", resp, err)
	}
	if _, err := get(t, from("::1"), server.URL); err == nil {
		t.Error("an IPv4 server was dialled although the only source address is IPv6")
	}
}

func TestASecondReadResumesItsTLSSession(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.TLS.DidResume {
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	defer server.Close()
	c := NewClient(Config{Allow: allow(t, "127.0.0.0/8"), RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs})
	for _, want := range []int{http.StatusOK, http.StatusAccepted} {
		if resp, err := get(t, c, server.URL); err != nil || resp.Status != want {
			t.Errorf("%+v, %v; want %d", resp, err, want)
		}
	}
}
