package radiosim

import (
	"fmt"
	"strconv"
)

// A fleet has at most this many servers of each sort, each on one socket, to stay within low file limits.
const (
	listedServers    = 20
	unlistedServers  = 8
	webServers       = 8
	shoutcastServers = 12
)

// Fleet is a set of invented stations on 127.0.0.1. Its memory does not grow as it runs.
type Fleet struct {
	Stations []Station
	// CA signs the certificates of the https stations.
	CA *CA

	hosts map[hostID]host
}

type hostID struct {
	kind       Kind
	statusPage bool
	number     int
}

type host struct {
	*Server
	listener *Listener
}

// StartFleet starts n stations. One seed always gives the same stations and the same music.
func StartFleet(seed uint64, n int) (*Fleet, error) {
	if n < 1 {
		return nil, fmt.Errorf("a fleet needs at least one station, not %d", n)
	}
	ca, err := NewCA()
	if err != nil {
		return nil, err
	}
	f := &Fleet{CA: ca, hosts: map[hostID]host{}}
	inventor := newInventor(seed)
	for i := range n {
		if err := f.add(i, inventor.station()); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// Close stops every server and waits for its connections to end.
func (f *Fleet) Close() {
	for _, h := range f.hosts {
		h.listener.Close()
	}
}

// placement spreads stations over servers. Of each ten, five have a status page.
func placement(i int) hostID {
	round := i / 10
	switch slot := i % 10; {
	case slot%2 == 0:
		return hostID{Icecast, true, i / 2 % listedServers}
	case slot == 9 && round < shoutcastServers:
		return hostID{Shoutcast1, false, round}
	case slot == 1 || slot == 5:
		return hostID{Icecast, false, (2*round + slot/5) % unlistedServers}
	default:
		return hostID{Web, false, (round + slot) % webServers}
	}
}

// add uses prime strides, so that each oddity falls on all sorts of server. None answers 401 or
// 403: the stations share one host name, so a refusal by one would opt out all.
func (f *Fleet) add(i int, s Station) error {
	id := placement(i)
	h, err := f.host(id)
	if err != nil {
		return err
	}
	if id.kind == Icecast && !id.statusPage && i%7 == 4 {
		s.Codec = []Codec{Vorbis, Opus}[i/10%2]
	}
	s.Kind = id.kind
	s.Dead = i%53 == 23 && id.kind != Shoutcast1
	s.Untitled = i%47 == 31 && !s.Dead
	s.StatusPage = id.statusPage && !s.Dead

	name := "/" + s.Tags[0] + "-" + strconv.Itoa(i+1)
	path := name
	if id.kind == Shoutcast1 {
		path = "/"
	}
	h.SetMount(path, Mount{
		Name: s.Name, Genre: s.Tags[0], Codec: s.Codec, Bitrate: s.Bitrate,
		TitleAt: s.rotation.titleAt, UTF8: i%3 != 0, OffAir: s.Dead, NoMetadata: s.Untitled,
	})
	if s.URL, err = f.publish(i, name, h.listener.URL(path)); err != nil {
		return err
	}
	f.Stations = append(f.Stations, s)
	return nil
}

// publish puts some streams behind a redirect or a playlist on another server.
func (f *Fleet) publish(i int, name, stream string) (string, error) {
	var r Response
	switch i % 23 {
	case 5:
		r = Redirect(stream)
	case 12:
		name, r = name+".m3u", M3U(stream)
	case 19:
		name, r = name+".pls", PLS(stream)
	default:
		return stream, nil
	}
	front, err := f.host(hostID{kind: Web, number: webServers})
	if err != nil {
		return "", err
	}
	front.Override("/listen"+name, r)
	return front.listener.URL("/listen" + name), nil
}

func (f *Fleet) host(id hostID) (host, error) {
	if h, ok := f.hosts[id]; ok {
		return h, nil
	}
	s := NewServer(id.kind)
	s.SetRetention(false)
	s.Configure(func(c *Config) { c.NoStatusPage, c.Chunked = !id.statusPage, id.number%3 == 1 })
	var ca *CA
	if id.kind != Shoutcast1 && id.number%4 == 3 {
		ca = f.CA
	}
	listener, err := ListenOn("127.0.0.1:0", s, ca)
	if err != nil {
		return host{}, err
	}
	f.hosts[id] = host{s, listener}
	return f.hosts[id], nil
}
