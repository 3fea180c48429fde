package web

import (
	"hash/maphash"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/tuneping/tuneping/httpapi/visitor"
)

// A client gets a fifth of what all get, and is let in again within seconds: where a proxy makes all visitors
// look like one, a flood keeps others out only while it lasts.
const (
	clientEvery, clientBurst   = 5 * time.Second, 5
	overallEvery, overallBurst = time.Second, 30
	// remembered is more than the overall pace admits in an hour, so no bucket is dropped before it is full again.
	remembered = 4096
)

// pace allows burst at once, and then one at each interval.
type pace struct {
	every time.Duration
	burst int
}

// hostPaces keep strangers from using the bot against a station: once a minute, and at most ten in any hour.
func hostPaces() []pace { return []pace{{time.Minute, 1}, {12 * time.Minute, 5}} }

// formLimit admits a form by client, by host and overall.
type formLimit struct {
	mu      sync.Mutex
	seed    maphash.Seed
	perHost []pace
	overall *rate.Limiter
	// Keys are hashes under a seed that dies with the process, so no visitor's address is held.
	clients, hosts *simplelru.LRU[uint64, []*rate.Limiter]
}

func newFormLimit(perHost ...pace) *formLimit {
	l := &formLimit{seed: maphash.MakeSeed(), perHost: perHost, overall: rate.NewLimiter(rate.Every(overallEvery), overallBurst)}
	// NewLRU fails only for a size below one.
	l.clients, _ = simplelru.NewLRU[uint64, []*rate.Limiter](remembered, nil)
	l.hosts, _ = simplelru.NewLRU[uint64, []*rate.Limiter](remembered, nil)
	return l
}

// take returns 0 and counts the request, or says how long to wait and counts nothing.
func (l *formLimit) take(r *http.Request, host string) (wait time.Duration) {
	clientKey, hostKey := maphash.Comparable(l.seed, visitor.Network(r)), maphash.String(l.seed, host)
	l.mu.Lock()
	defer l.mu.Unlock()
	ofClient, ofHost := buckets(l.clients, clientKey, pace{clientEvery, clientBurst}), buckets(l.hosts, hostKey, l.perHost...)
	all := append(append([]*rate.Limiter{l.overall}, ofClient...), ofHost...)
	now := time.Now()
	for _, bucket := range all {
		wait = max(wait, time.Duration((1-bucket.TokensAt(now))/float64(bucket.Limit())*float64(time.Second)))
	}
	if wait > 0 {
		return wait
	}
	for _, bucket := range all {
		bucket.ReserveN(now, 1)
	}
	l.clients.Add(clientKey, ofClient)
	l.hosts.Add(hostKey, ofHost)
	return 0
}

func buckets(known *simplelru.LRU[uint64, []*rate.Limiter], key uint64, paces ...pace) []*rate.Limiter {
	list, ok := known.Peek(key)
	if !ok {
		for _, p := range paces {
			list = append(list, rate.NewLimiter(rate.Every(p.every), p.burst))
		}
	}
	return list
}

// limitBody must be undone before the answer. The server then sees how much is left, and does not wait for it.
func limitBody(w http.ResponseWriter, r *http.Request, most int64) (undo func()) {
	whole := r.Body
	r.Body = http.MaxBytesReader(w, whole, most)
	return func() { r.Body = whole }
}
