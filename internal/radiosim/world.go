package radiosim

import (
	"cmp"
	"crypto/tls"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"time"
)

// Expectation is what a polite client should end up with at a station.
type Expectation int

// The expectations.
const (
	// Titled allows the bot, and has its title in two ICY blocks, Ogg comments, HLS or a status endpoint.
	Titled Expectation = iota
	// Untitled streams, but has no title within a polite client's reach.
	Untitled
	// Refuses has opted out, or is on an address that has.
	Refuses
	// ExpectUnreachable is dead, off air or full.
	ExpectUnreachable
)

func (e Expectation) String() string {
	return [...]string{"titled", "untitled", "refuses", "unreachable"}[e]
}

// WorldStation is the truth about one record of the directory.
type WorldStation struct {
	ID, URL string
	// Kind names the software and then each oddity, as in "icecast/no-status-page/pls/pre-roll".
	Kind   string
	Expect Expectation
	// TitleAt is the title on air, or "" for an untitled or unreachable station. HLS is 10 to 20 s behind it.
	TitleAt func(time.Time) string
}

// World is a simulated server behind every origin of a directory. Its servers keep no requests.
//
// URLs that differ only in their query are one mount, as are SHOUTcast's several paths to one
// stream. The mounts of one AzuraCast station play the same titles; all others have their own.
// Playlists and redirects stay on their origin.
type World struct {
	// Stations has one entry for each record, in the same order.
	Stations []WorldStation
	// Thirds counts the connections on real sockets that found two others open to their address.
	Thirds atomic.Int64

	origins map[netip.AddrPort]worldOrigin
}

type worldOrigin struct {
	server          *Server // nil if dead
	secure, resumes bool
}

// site is an origin as the directory has it.
type site struct {
	address netip.AddrPort
	scheme  string
	paths   map[string]*listedPath
}

// listedPath is all the records that share an origin and a path.
type listedPath struct {
	path      string
	spellings []string        // the path as each URL escapes it
	record    DirectoryRecord // the first of them
	stations  []int
}

// NewWorld builds the same world whenever the records and the seed are the same. A URL that is not
// http or https on an IP address is unreachable, since the world has no names.
func NewWorld(records []DirectoryRecord, seed uint64) *World { return newWorld(records, seed, false) }

// NewFullSizeWorld is NewWorld at a real one's cost. Titles are as far apart in a stream as each server puts them,
// one small origin in 25 stalls, and half of the origins with TLS resume sessions.
func NewFullSizeWorld(records []DirectoryRecord, seed uint64) *World {
	return newWorld(records, seed, true)
}

func newWorld(records []DirectoryRecord, seed uint64, fullSize bool) *World {
	w := &World{Stations: make([]WorldStation, len(records)), origins: map[netip.AddrPort]worldOrigin{}}
	sites := map[netip.AddrPort]*site{}
	for i, r := range records {
		w.Stations[i] = WorldStation{ID: r.StationUUID, URL: r.URL, Kind: "bad-url", Expect: ExpectUnreachable, TitleAt: noTitle}
		addRecord(sites, r, i)
	}
	hosts := map[netip.Addr][]*site{}
	for _, address := range slices.SortedFunc(maps.Keys(sites), netip.AddrPort.Compare) {
		hosts[address.Addr()] = append(hosts[address.Addr()], sites[address])
	}
	titles := newProgrammes(seed)
	for _, ip := range slices.SortedFunc(maps.Keys(hosts), netip.Addr.Compare) {
		hash := fnv.New64a()
		_, _ = hash.Write(ip.AsSlice())
		o := newOperator(rand.New(rand.NewPCG(seed, hash.Sum64())), titles, hosts[ip])
		o.fullSize = fullSize
		for _, s := range hosts[ip] {
			w.origins[s.address] = worldOrigin{o.build(s, w.Stations), s.scheme == "https", fullSize && o.chance(50)}
		}
	}
	return w
}

func noTitle(time.Time) string { return "" }

func addRecord(sites map[netip.AddrPort]*site, r DirectoryRecord, station int) {
	u, err := url.Parse(r.URL)
	if err != nil {
		return
	}
	usualPort, known := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	address, err := netip.ParseAddrPort(net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usualPort)))
	if !known || err != nil {
		return
	}
	if sites[address] == nil {
		sites[address] = &site{address: address, scheme: u.Scheme, paths: map[string]*listedPath{}}
	}
	s, path := sites[address], cmp.Or(u.Path, "/")
	if s.scheme != u.Scheme {
		return // a port speaks only one of the two
	}
	if s.paths[path] == nil {
		s.paths[path] = &listedPath{path: path, record: r}
	}
	p := s.paths[path]
	p.spellings, p.stations = append(p.spellings, cmp.Or(u.EscapedPath(), "/")), append(p.stations, station)
}

// Serve puts the world on n, where dead origins refuse connections. Only https origins use ca.
func (w *World) Serve(n *Network, ca *CA) {
	for address, p := range w.ports(ca) {
		n.bind(address.String(), p)
	}
}

// OnRequest calls callback as each connection to any of the servers ends.
func (w *World) OnRequest(callback func(Request)) {
	for _, o := range w.origins {
		if o.server != nil {
			o.server.OnRequest(callback)
		}
	}
}

func (w *World) ports(ca *CA) map[netip.AddrPort]port {
	ports, config := make(map[netip.AddrPort]port, len(w.origins)), ca.serverConfig()
	resuming := config.Clone()
	resuming.SessionTicketsDisabled = false
	for address, o := range w.origins {
		p := port{server: o.server}
		if o.secure {
			p.tls = map[bool]*tls.Config{false: config, true: resuming}[o.resumes]
		}
		ports[address] = p
	}
	return ports
}
