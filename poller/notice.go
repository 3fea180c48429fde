package poller

import (
	"strings"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
)

// sourceLag is how far one source may trail another.
const sourceLag = 2 * time.Minute

// playing is what a stream has on air, whichever source told it.
type playing struct {
	raw     string // the title last recorded
	method  string // the source that first gave it
	before  string // the title before that
	changed time.Time
	titled  time.Time // when a title other than an advert's last came, or else when this run began
	ad      bool      // the server marked raw as an advert
	current bool      // the last reading had that title, rather than none
}

// notice takes in a title from the stream or its page. An empty one means "unknown", and changes nothing.
func (s *stream) notice(raw string, ad bool, method string) {
	now, switched := time.Now(), method != s.method
	same := s.raw != "" && (title.Same(raw, s.raw) || switched && title.Alike(raw, s.raw))
	if !same && switched && s.before != "" && now.Sub(s.changed) < sourceLag && title.Alike(raw, s.before) {
		s.current = false
		return
	}
	if !same {
		if s.current = title.Repair(raw, title.Station{}) != ""; !s.current {
			return
		}
		// A copy, or it would keep alive the whole page or block that it was cut from.
		s.raw, s.ad, s.before, s.changed, s.method = strings.Clone(raw), ad, s.raw, now, method
	}
	if s.current = true; !ad {
		s.titled, s.Titled, s.NoTitles = now, true, false
	}
}

func parseWithoutHabits(st *store.Station, raw string, ad bool) store.Title {
	return title.Parse(raw, ad, title.Station{Name: st.Name, Country: st.Country, Language: st.Language})
}

// silentFor reports whether the stream has gone without a title for so long that it is not worth reading often.
// One that had titles may only be playing its fallback file, and gets longer.
func (s *stream) silentFor(patience time.Duration) bool {
	if s.Titled {
		return time.Since(s.titled) > policy.StreamCheck
	}
	return time.Since(s.FirstRead) >= patience
}

// record passes the title just noticed to the store, for each of the stream's stations.
func (p *Poller) record(s *stream, method string, interval time.Duration) {
	if !s.current {
		return
	}
	reading := store.Reading{At: time.Now(), Title: store.Title{Raw: s.raw, Marked: s.ad}, Parse: p.parse, Method: method, Interval: interval}
	for _, st := range s.stations {
		reading.Station = st.Num
		p.store.Record(reading)
	}
	p.schedule.pace.readings.Add(int64(len(s.stations)))
}

// lateness is how much longer than planned a crowded address makes an interval.
func lateness(due, sent time.Time) time.Duration {
	return min(max(sent.Sub(due), 0), time.Hour).Truncate(policy.RequestTimeout)
}
