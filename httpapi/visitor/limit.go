package visitor

import (
	"hash/maphash"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// remembered clients have a bucket each. The one that was quiet for longest makes room.
const remembered = 1 << 14

// Limit paces each client that is not local. A nil Limit admits all.
type Limit struct {
	every time.Duration
	burst int
	seed  maphash.Seed

	mu      sync.Mutex
	buckets *simplelru.LRU[uint64, *rate.Limiter]
}

// NewLimit admits burst requests at once, and then one at each interval.
func NewLimit(every time.Duration, burst int) *Limit {
	buckets, _ := simplelru.NewLRU[uint64, *rate.Limiter](remembered, nil) // it fails only for a size below one
	return &Limit{every: every, burst: burst, seed: maphash.MakeSeed(), buckets: buckets}
}

// Limits are shared by the API and the pages. The zero value admits all.
type Limits struct {
	Requests *Limit
	// Lists paces the making of wishlists, and Codes the confirmations and tests that are sent for them.
	Lists, Codes *Limit
	// Streams are event streams, and Uploads the files of wishes, which are held in memory while they arrive.
	Streams, Uploads *Seats
}

// NewLimits takes the requests a minute, or 0 for any number. Event streams may have half of the connections.
func NewLimits(perMinute, connections int) Limits {
	return Limits{
		Requests: paced(perMinute), Lists: NewLimit(time.Hour, 5), Codes: NewLimit(30*time.Minute, 6),
		Streams: NewSeats(connections/2, 16), Uploads: NewSeats(16, 2),
	}
}

// paced admits a tenth of a minute's requests at once. It is nil for 0.
func paced(requests int) *Limit {
	if requests <= 0 {
		return nil
	}
	return NewLimit(time.Minute/time.Duration(requests), max(requests/10, 1))
}

// Take returns 0 and counts the request as cost requests, or says how long to wait and counts nothing.
func (l *Limit) Take(r *http.Request, cost int) (wait time.Duration) {
	if l == nil || Local(r) {
		return 0
	}
	key, now := maphash.Comparable(l.seed, Network(r)), time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket, known := l.buckets.Get(key)
	if !known {
		bucket = rate.NewLimiter(rate.Every(l.every), l.burst)
		l.buckets.Add(key, bucket)
	}
	turn := bucket.ReserveN(now, min(cost, l.burst))
	if wait = turn.DelayFrom(now); wait > 0 {
		turn.CancelAt(now)
	}
	return wait
}

// SetRetryAfter rounds up, so that a client that obeys is admitted.
func SetRetryAfter(h http.Header, wait time.Duration) {
	h.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
}
