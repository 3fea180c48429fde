package doctor_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tuneping/tuneping/internal/cli/doctor"
	"github.com/tuneping/tuneping/poller/wire"
)

// zone answers from records such as "MX example.org.", and counts the queries.
type zone struct {
	records map[string]string
	queries int
}

func (z *zone) find(key string) ([]string, error) {
	z.queries++
	if z.records[key] == "" {
		return nil, &net.DNSError{Err: "no such host", IsNotFound: true}
	}
	return strings.Fields(z.records[key]), nil
}

func (z *zone) LookupAddr(_ context.Context, addr string) ([]string, error) {
	return z.find("PTR " + addr)
}

func (z *zone) LookupMX(_ context.Context, name string) (list []*net.MX, err error) {
	hosts, err := z.find("MX " + name)
	for _, host := range hosts {
		list = append(list, &net.MX{Host: host})
	}
	return list, err
}

func (z *zone) LookupNetIP(_ context.Context, _, host string) (list []netip.Addr, err error) {
	addrs, err := z.find("A " + host)
	for _, addr := range addrs {
		list = append(list, netip.MustParseAddr(addr))
	}
	return list, err
}

type page string

func (p page) RoundTrip(*http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if p == "" {
		w.WriteHeader(http.StatusBadGateway)
	}
	fmt.Fprint(w, p)
	return w.Result(), nil
}

func examine(t *testing.T, d doctor.Doctor, allow string, s doctor.Settings) string {
	t.Helper()
	var err error
	if d.Allow, err = wire.ParseAllowList(allow); err != nil {
		t.Fatal(err)
	}
	var results []string
	for _, c := range d.Examine(t.Context(), s) {
		t.Log(c)
		results = append(results, string(c.Result))
	}
	return strings.Join(results, " ")
}

func sound() doctor.Settings {
	return doctor.Settings{
		Contact: "bot@example.org", PublicURL: "https://index.example/", RDNSName: "Bot.example.org", SourceIPs: []string{"192.0.2.1"},
	}
}

func TestEachFaultFailsItsOwnCheck(t *testing.T) {
	const own = "TunepingBot/1.0 (&#43;https://index.example/bot) bot@example.org"
	for name, c := range map[string]struct {
		contact, record, value string
		page                   page
		want                   string // contact, its mail, public URL, reverse DNS
	}{
		"sound":            {page: own, want: "ok ok ok ok"},
		"bad contact":      {contact: "example.org", page: own, want: "failed ok ok"},
		"no mail server":   {record: "MX example.org.", page: own, want: "ok failed ok ok"},
		"null MX":          {record: "MX example.org.", value: ".", page: own, want: "ok failed ok ok"},
		"page down":        {want: "ok ok failed ok"},
		"another site":     {page: "Welcome", want: "ok ok failed ok"},
		"another instance": {page: "TunepingBot/1.0 (+https://index.example/bot) other@example.org", want: "ok ok failed ok"},
		"no PTR":           {record: "PTR 192.0.2.1", page: own, want: "ok ok ok failed"},
		"another name":     {record: "PTR 192.0.2.1", value: "robot.example.org.", page: own, want: "ok ok ok failed"},
		"not confirmed":    {record: "A bot.example.org.", value: "192.0.2.2", page: own, want: "ok ok ok failed"},
	} {
		t.Run(name, func(t *testing.T) {
			z := &zone{records: map[string]string{
				"MX example.org.": "mx.example.org.", "PTR 192.0.2.1": "vps.example. bot.example.org.",
				"A bot.example.org.": "::ffff:192.0.2.1", "A robot.example.org.": "192.0.2.1",
			}}
			z.records[c.record] = c.value
			s := sound()
			if c.contact != "" {
				s.Contact = c.contact
			}
			if got := examine(t, doctor.Doctor{Resolver: z, Client: &http.Client{Transport: c.page}}, "public", s); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestWithoutPublicNothingIsLookedUpOrDialledOutsideTheList(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprintf(w, "TunepingBot/1 (+http://%s/bot) bot@example.org", r.Host)
	}))
	defer server.Close()
	z := &zone{}
	for _, c := range []struct{ allow, url, want string }{
		{"127.0.0.0/8", "https://index.example", "ok skipped skipped skipped"},
		{"127.0.0.2/32", server.URL, "ok skipped skipped skipped"},
		{"127.0.0.0/8", server.URL, "ok skipped ok skipped"},
	} {
		s := sound()
		s.PublicURL = c.url
		if got := examine(t, doctor.Doctor{Resolver: z}, c.allow, s); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if z.queries != 0 || requests.Load() != 1 {
		t.Errorf("%d DNS queries and %d requests, want 0 and 1", z.queries, requests.Load())
	}
}
