package httpapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tuneping/tuneping/httpapi/sse"
	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/store"
)

const (
	eventsAtOnce = 1000
	// maxResumed plays are a minute of the whole directory, and hours of a small instance.
	maxResumed = 16_384
	// sampleEvery is a little under the time between two commits, so that each can give one.
	sampleEvery = 900 * time.Millisecond

	maxWhole, maxWholeEach = 8, 2 // without a filter
)

type eventsInput struct {
	Station     []string `query:"station" maxItems:"50" doc:"Ids of stations, comma-separated."`
	Q           string   `query:"q" maxLength:"120" doc:"As in search, but without typos."`
	Country     string   `query:"country" pattern:"^[A-Za-z]{2}$" patternDescription:"a country code such as DE"`
	Sample      bool     `query:"sample" doc:"Songs only, and one a second at most."`
	After       string   `query:"last_event_id" maxLength:"20" doc:"For clients that cannot set the header."`
	LastEventID string   `header:"Last-Event-ID" maxLength:"20" doc:"Go on after this event."`
}

// event is a play with all that streams need of it, made once however many are open.
type event struct {
	store.Play
	subject func() *search.Subject
	text    func() []byte
}

// eventCache holds the plays last read from the store. Streams that keep up all ask for the same.
type eventCache struct {
	mu          sync.Mutex
	after, upTo uint64
	events      []*event
}

func (c *eventCache) read(s *store.Store, after uint64) ([]*event, uint64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if after >= c.after && after < c.upTo {
		i, _ := slices.BinarySearchFunc(c.events, after+1, func(e *event, seq uint64) int { return cmp.Compare(e.Seq, seq) })
		return c.events[i:], c.upTo, nil
	}
	plays, upTo, err := s.PlaysAfter(after, eventsAtOnce)
	events := mapped(plays, newEvent)
	if err == nil && upTo > c.upTo {
		c.after, c.upTo, c.events = after, upTo, events
	}
	return events, upTo, err
}

func newEvent(p store.Play) *event {
	e := &event{Play: p}
	e.subject = sync.OnceValue(func() *search.Subject { return search.NewSubject(&e.Play) })
	e.text = sync.OnceValue(func() []byte { return sse.Append(nil, e.Seq, RowJSON(&e.Play)) })
	return e
}

// subscription is one stream's choice of plays, and its place among them.
type subscription struct {
	*server
	stations []store.StationNum
	filter   *search.Filter
	country  string
	sample   bool
	sampled  time.Time
	seq      uint64
}

func (s *server) streamEvents(in *eventsInput) (*huma.StreamResponse, error) {
	sub := &subscription{server: s, country: strings.ToUpper(in.Country), sample: in.Sample, seq: s.Store.Seq()}
	for _, id := range in.Station {
		st, err := s.station(id)
		if err != nil {
			return nil, err
		}
		sub.stations = append(sub.stations, st.Num)
	}
	if strings.TrimSpace(in.Q) != "" {
		sub.filter = search.NewFilter(in.Q)
	}
	if id := cmp.Or(in.LastEventID, in.After); id != "" {
		seq, err := strconv.ParseUint(id, 10, 64)
		if err != nil {
			return nil, badParameter("Last-Event-ID", "expected the id of an earlier event")
		}
		sub.seq = min(sub.seq, max(seq, sub.seq-min(sub.seq, maxResumed)))
	}
	if sub.stations == nil && sub.filter == nil && sub.country == "" && !sub.sample {
		return stream(sub.next, s.Limits.Streams, s.wholeSeats), nil
	}
	return stream(sub.next, s.Limits.Streams), nil
}

func stream(next sse.Source, seats ...*visitor.Seats) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		Stream(w, r, next, seats...)
	}}
}

// Stream sends events if there is a seat of each kind.
func Stream(w http.ResponseWriter, r *http.Request, next sse.Source, kinds ...*visitor.Seats) {
	for _, seats := range kinds {
		leave := seated(w, r, seats, "Too many event streams of this kind are open.")
		if leave == nil {
			return
		}
		defer leave()
	}
	sse.Serve(w, r, next)
}

func (sub *subscription) next(out []byte) ([]byte, <-chan struct{}) {
	more := sub.Store.MorePlays()
	events, upTo, err := sub.events.read(sub.Store, sub.seq)
	if err != nil || sub.stations != nil && !slices.ContainsFunc(sub.stations, sub.Store.Shown) {
		return out, nil
	}
	if sub.seq = upTo; upTo < sub.Store.Seq() {
		now := make(chan struct{})
		close(now)
		more = now
	}
	for _, e := range events {
		if sub.wants(e) && sub.Store.Shown(e.Station.Num) {
			if out = append(out, e.text()...); sub.sample {
				sub.sampled = time.Now()
				break
			}
		}
	}
	return out, more
}

func (sub *subscription) wants(e *event) bool {
	switch {
	case sub.stations != nil && !slices.Contains(sub.stations, e.Station.Num), !sub.inCountry(e.Station),
		sub.stations == nil && sub.Store.DuplicateAmong(&e.Play, sub.inCountry),
		sub.sample && (e.Track == nil || time.Since(sub.sampled) < sampleEvery):
		return false
	}
	return sub.filter == nil || sub.filter.Match(e.subject())
}

func (sub *subscription) inCountry(st *store.Station) bool {
	return sub.country == "" || st.Country == sub.country
}
