package visitor

import (
	"hash/maphash"
	"net"
	"net/http"
	"net/netip"
	"sync"
)

// Seats bounds how many of something are open at once, in all and for each client that is not local.
// Nil Seats admit all.
type Seats struct {
	all, each int
	seed      maphash.Seed

	mu    sync.Mutex
	open  int
	taken map[uint64]int
}

// NewSeats has all seats, of which one client may take each.
func NewSeats(all, each int) *Seats {
	return &Seats{all: all, each: each, seed: maphash.MakeSeed(), taken: map[uint64]int{}}
}

// Take returns nil when there is no seat.
func (s *Seats) Take(r *http.Request) (leave func()) { return s.take(Network(r), Local(r)) }

func (s *Seats) take(client netip.Prefix, anyNumber bool) (leave func()) {
	if s == nil {
		return func() {}
	}
	key := maphash.Comparable(s.seed, client)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open >= s.all || s.taken[key] >= s.each && !anyNumber {
		return nil
	}
	s.open++
	s.taken[key]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.open--
		if s.taken[key]--; s.taken[key] == 0 {
			delete(s.taken, key)
		}
	}
}

// ConnState is for an http.Server, and closes each new connection that finds no seat. A proxy may take any number.
func (s *Seats) ConnState(proxies Proxies) func(net.Conn, http.ConnState) {
	var mu sync.Mutex
	seated := map[net.Conn]func(){}
	return func(conn net.Conn, state http.ConnState) {
		mu.Lock()
		defer mu.Unlock()
		switch state {
		case http.StateNew:
			addr, _ := parseHop(conn.RemoteAddr().String())
			if leave := s.take(networkOf(addr), addr.IsLoopback() || proxies.trust(addr)); leave != nil {
				seated[conn] = leave
			} else {
				_ = conn.Close()
			}
		case http.StateClosed, http.StateHijacked:
			if leave := seated[conn]; leave != nil {
				delete(seated, conn)
				leave()
			}
		}
	}
}
