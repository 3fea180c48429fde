package radiosim

import (
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unique"
)

// Head is the request line and the headers that matter. It is empty if the client sent none.
type Head struct {
	Method, Target, Proto                    string
	Host, UserAgent, Connection, IcyMetaData string
	Range                                    string
}

// Path is the target without its query, still escaped.
func (h Head) Path() string {
	path, _, _ := strings.Cut(h.Target, "?")
	return path
}

// param is a value from the query. A malformed one counts as absent.
func (h Head) param(name string) string {
	_, query, _ := strings.Cut(h.Target, "?")
	values, _ := url.ParseQuery(query)
	return values.Get(name)
}

// Request is one connection as the server saw it.
type Request struct {
	Head
	Time   time.Time // when the client connected
	End    time.Time // zero while the connection is open; the fields after Status wait for it
	Local  netip.AddrPort
	Client netip.AddrPort
	TLS    bool

	Status    int  // 0 if nothing was answered
	Bytes     int  // written by the server, headers included, before TLS
	BytesRead int  // taken by the client, TLS included; known on a Network only
	FIN       bool // the client sent FIN, and did so before any reset
}

// record is a Request in 48 bytes, since a simulation keeps a million of them.
type record struct {
	start, end    int64
	shared        unique.Handle[sharedFields]
	order         uint32
	written, read uint32
	clientPort    uint16
	status        uint16
	fin           bool
}

// sharedFields repeat from one poll of a station to the next.
type sharedFields struct {
	head   Head
	local  netip.AddrPort
	client netip.Addr
	tls    bool
}

func pack(r Request, order uint32) record {
	rec := record{
		start:      r.Time.UnixNano(),
		shared:     unique.Make(sharedFields{r.Head, r.Local, r.Client.Addr(), r.TLS}),
		order:      order,
		written:    uint32(r.Bytes),
		read:       uint32(r.BytesRead),
		clientPort: r.Client.Port(),
		status:     uint16(r.Status),
		fin:        r.FIN,
	}
	if !r.End.IsZero() {
		rec.end = r.End.UnixNano()
	}
	return rec
}

func (rec record) unpack() Request {
	shared := rec.shared.Value()
	r := Request{
		Head:      shared.head,
		Time:      time.Unix(0, rec.start),
		Local:     shared.local,
		Client:    netip.AddrPortFrom(shared.client, rec.clientPort),
		TLS:       shared.tls,
		Status:    int(rec.status),
		Bytes:     int(rec.written),
		BytesRead: int(rec.read),
		FIN:       rec.fin,
	}
	if rec.end != 0 {
		r.End = time.Unix(0, rec.end)
	}
	return r
}
