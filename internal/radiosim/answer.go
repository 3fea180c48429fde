package radiosim

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// answer is what to do with a connection.
type answer struct {
	status       int
	bytes        []byte
	tail         []byte // follows bytes; shared, so never changed
	stream       player // follows bytes
	stall, reset bool
}

// player sends a head and then a body that has no end.
type player interface {
	play(x *exchange, head []byte)
}

// page is an answer before it is put into bytes.
type page struct {
	proto   string
	status  int
	reason  string
	headers string // whole lines
	body    string
	tail    []byte
	stream  player
	reset   bool
}

// refusal is a reason for not serving a request, which each kind of server words in its own way.
type refusal int

const (
	notFound refusal = iota
	badMethod
	offAir
	mountFull
	serverFull
	needsPassword
)

// dialect is how one kind of server speaks.
type dialect interface {
	refuse(why refusal) page
	streamHead(m *Mount, metaInt int) page
	// frame gives the protocol and the server's own headers for an overridden answer.
	frame() page
	// ownPage answers the paths that the software serves besides its mounts.
	ownPage(s *Server, path string, r Request) (page, bool)
}

func (s *Server) dialect() dialect {
	switch s.kind {
	case Shoutcast1:
		return shoutcast{}
	case Shoutcast2:
		return shoutcast2{old: s.config.Old}
	case Web:
		return web{software: "nginx", chunked: s.chunked()}
	case AzuraCast:
		return azuraCast{web{software: "nginx", chunked: s.chunked()}}
	case RSAS:
		return rsas{web{software: "rocketstreamingserver"}}
	default:
		return icecast{kind: s.kind, chunked: s.chunked()}
	}
}

func (s *Server) chunked() bool {
	return s.config.Chunked && (s.kind == Web || s.kind == IcecastKH || s.kind == AzuraCast)
}

func (s *Server) answer(r Request) answer {
	path := r.Path()
	override, overridden := s.overridden(path, r)

	s.mu.RLock()
	defer s.mu.RUnlock()
	d := s.dialect()
	var p page
	switch {
	case s.config.Stall:
		return answer{stall: true}
	case s.config.Full:
		p = d.refuse(serverFull)
	case override.Stall || override.Drop:
		return answer{stall: override.Stall, reset: override.Reset}
	case override.Raw != "":
		return answer{status: override.Status, bytes: []byte(override.Raw), reset: override.Reset}
	case overridden:
		p = override.page(d.frame())
	default:
		p = s.route(d, path, r)
	}
	text := p.proto + " " + strconv.Itoa(p.status) + " " + cmp.Or(p.reason, http.StatusText(p.status)) + "\r\n" +
		p.headers + headerLines(s.headers[AllPaths]) + headerLines(s.headers[path]) + "\r\n" + p.body
	return answer{status: p.status, bytes: []byte(text), tail: p.tail, stream: p.stream, reset: p.reset}
}

// overridden calls the hooks outside the lock, so that they may change the server.
func (s *Server) overridden(path string, r Request) (Response, bool) {
	s.mu.RLock()
	hooks := [...]func(Request) (Response, bool){s.overrides[path], s.overrides[AllPaths]}
	s.mu.RUnlock()
	for _, hook := range hooks {
		if hook == nil {
			continue
		}
		if response, ok := hook(r); ok {
			return response, true
		}
	}
	return Response{}, false
}

func (s *Server) route(d dialect, path string, r Request) page {
	if r.Method != http.MethodGet {
		return d.refuse(badMethod)
	}
	if s.kind == Shoutcast1 {
		path, _, _ = strings.Cut(path, ";")
	}
	if plain, err := url.PathUnescape(path); err == nil && s.mount(path) == nil {
		path = plain
	}
	m := s.mount(path)
	if m == nil && s.kind == Shoutcast2 {
		m = s.aliasedMount(path)
	}
	if m == nil {
		if p, ok := d.ownPage(s, path, r); ok {
			return p
		}
	}
	m = cmp.Or(m, s.mount(s.config.Fallback))
	if why, refused := m.refusal(); refused {
		return d.refuse(why)
	}
	if m.HLS != NoHLS && s.kind == Web {
		return m.hlsEntry().page(d.frame())
	}
	st := s.newStream(m, r.IcyMetaData == "1")
	p := d.streamHead(&m.Mount, st.metaInt)
	p.stream = st
	return p
}

func (m *mount) refusal() (why refusal, refused bool) {
	switch {
	case m == nil:
		return notFound, true
	case m.OffAir:
		return offAir, true
	case m.Password:
		return needsPassword, true
	}
	return mountFull, m.Full
}

func (r Response) page(p page) page {
	p.status, p.reason, p.body, p.reset = cmp.Or(r.Status, http.StatusOK), r.Reason, r.Body, r.Reset
	p.headers += headerLines(r.Header)
	if r.Header["Date"] == nil {
		p.headers += dateLine()
	}
	if r.Header["Content-Length"] == nil && r.Header["Transfer-Encoding"] == nil {
		p.headers += lengthLine(r.Body)
	}
	return p
}

func headerLines(h http.Header) string {
	if len(h) == 0 {
		return ""
	}
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(h)) {
		for _, value := range h[name] {
			lines.WriteString(name + ": " + value + "\r\n")
		}
	}
	return lines.String()
}

func dateLine() string { return "Date: " + time.Now().UTC().Format(http.TimeFormat) + "\r\n" }

func lengthLine(body string) string { return "Content-Length: " + strconv.Itoa(len(body)) + "\r\n" }

// icyLine is a header as streaming servers write it, or nothing for a value of zero.
func icyLine(name string, value int) string {
	if value == 0 {
		return ""
	}
	return name + ":" + strconv.Itoa(value) + "\r\n"
}
