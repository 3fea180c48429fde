package store

import (
	"errors"
	"fmt"
	"time"

	bolt "go.etcd.io/bbolt"
)

// ErrBadCursor means that Window.Cursor did not come from a page.
var ErrBadCursor = errors.New("the cursor is not valid")

// maxKnownGap is the longest pause between two readings that still says when a title began.
const maxKnownGap = 15 * time.Minute

// Play is one change of title on one station.
type Play struct {
	Station   *Station
	Raw       string // the bytes as published
	Text      string // Raw repaired; the one to show
	Marked    bool   // the server called it an advert
	Kind      Kind
	Confident bool
	Track     *Track // nil when it is no song
	// First and Last are when the title was first and last seen.
	First, Last time.Time
	// Gap is the time from the last sighting of the title before to First, or 0 when there was none.
	Gap time.Duration
	// Method and Interval are set only while this is the station's newest play.
	Method   string
	Interval time.Duration
	// Seq and Duplicate are set only by PlaysAfter. A duplicate's stream is listed by an earlier station too.
	Seq       uint64
	Duplicate bool
}

// Started estimates when the title began, give or take uncertainty.
// Where we were not reading just before, it is only known to be First or earlier.
func (p *Play) Started() (at time.Time, uncertainty time.Duration, known bool) {
	if p.Gap == 0 || p.Gap > maxKnownGap {
		return p.First, 0, false
	}
	return p.First.Add(-(p.Gap / 2).Truncate(time.Second)), (p.Gap + time.Second).Truncate(2*time.Second) / 2, true
}

// Stale reports whether the title can no longer be taken to be on air.
func (p *Play) Stale(now time.Time) bool { return stale(p.Last, p.Interval, now) }

// stale allows for one missed reading.
func stale(last time.Time, interval time.Duration, now time.Time) bool {
	return interval == 0 || time.Duration(now.Unix()-last.Unix())*time.Second > 2*interval+time.Minute
}

// Window selects plays by when they were first seen. Zero times mean no bound.
type Window struct {
	From, To time.Time // both included
	Limit    int
	Cursor   string // from the page before
}

// Page is a part of history, newest first.
type Page struct {
	Plays []Play
	Next  string // the cursor of the next page, or ""
}

func (w Window) bounds() (from, before uint32, after record, err error) {
	clamp := func(t time.Time) uint32 { return uint32(min(max(t.Unix(), 0), endOfTime-1)) }
	from, before, after = clamp(w.From.Add(time.Second-1)), endOfTime, record{first: endOfTime - 1}
	if !w.To.IsZero() {
		before = clamp(w.To) + 1
	}
	if w.Cursor != "" {
		if _, err := fmt.Sscanf(w.Cursor, "%x-%x", &after.first, &after.station); err != nil || after.cursor() != w.Cursor {
			return 0, 0, after, ErrBadCursor
		}
	}
	return from, min(before, after.first+1), after, nil
}

func (r record) cursor() string { return fmt.Sprintf("%x-%x", r.first, uint32(r.station)) }

// StationPlays returns a station's history.
func (s *Store) StationPlays(num StationNum, w Window) (Page, error) {
	from, before, after, err := w.bounds()
	if err != nil || !s.Shown(num) || w.Limit < 1 {
		return Page{}, err
	}
	h := s.openHistory()
	defer h.close()
	var records []record
	for p := range h.ofStation(num, from, min(before, after.first)) {
		if records = append(records, p); len(records) > w.Limit {
			break
		}
	}
	return s.page(h, records, w.Limit, true)
}

// TrackPlays returns where and when a track played, once for stations that list one stream.
func (s *Store) TrackPlays(num TrackNum, w Window) (Page, error) {
	from, before, after, err := w.bounds()
	if err != nil || s.TrackPlayCount(num) == 0 || w.Limit < 1 {
		return Page{}, err
	}
	s.mu.RLock()
	titles := s.dict.titlesOf(num)
	s.mu.RUnlock()

	h := s.openHistory()
	defer h.close()
	records := h.ofTitles(titles, from, before, w.Limit+1, func(p record) bool {
		return newestFirst(after, p) < 0 && s.counted(p.station)
	})
	return s.page(h.narrowed(records), records, w.Limit, false)
}

// PlayRef names a play.
type PlayRef struct {
	StationID string
	First     time.Time
}

// Plays has one entry for each of refs, which is nil where the play is hidden or gone.
func (s *Store) Plays(refs []PlayRef) ([]*Play, error) {
	plays, at := make([]*Play, len(refs)), map[record][]int{}
	var records []record
	past := false
	for i, ref := range refs {
		if st, shown := s.Station(ref.StationID); shown {
			p := record{station: st.Num, first: uint32(ref.First.Unix())}
			sl, _ := s.slotCopy(st.Num)
			records, at[p], past = append(records, p), append(at[p], i), past || p.first != sl.onAir.first
		}
	}
	h := s.openHistory()
	defer h.close()
	if past {
		h = h.narrowed(records)
	}
	page, err := s.page(h, records, len(records), false)
	for i, p := range page.Plays {
		for _, j := range at[record{station: p.Station.Num, first: uint32(p.First.Unix())}] {
			plays[j] = &page.Plays[i]
		}
	}
	return plays, err
}

// page resolves up to limit records. When they are one station's in a row, each tells the end of the next.
func (s *Store) page(h history, records []record, limit int, inARow bool) (page Page, err error) {
	if len(records) > limit {
		records, page.Next = records[:limit], records[limit-1].cursor()
	}
	err = s.db.View(func(tx *bolt.Tx) error {
		for i, p := range records {
			sl, shown := s.slotCopy(p.station)
			switch {
			case !shown:
				continue
			case p.first == sl.onAir.first:
			case inARow && i > 0:
				sl = slot{station: sl.station, onAir: p, lastSeen: lastSeen(p, records[i-1])}
			default:
				whole, last := h.complete(p, sl.onAir)
				sl = slot{station: sl.station, onAir: whole, lastSeen: last}
			}
			if play, ok := s.resolve(tx, &sl); ok {
				page.Plays = append(page.Plays, play)
			}
		}
		return nil
	})
	return page, err
}

func (s *Store) slotCopy(num StationNum) (slot, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if sl := s.shown(num); sl != nil {
		return *sl, true
	}
	return slot{}, false
}

func (s *Store) resolve(tx *bolt.Tx, sl *slot) (Play, bool) {
	title, err := decodeTitle(tx.Bucket([]byte(titlesBucket)).Get(key32(sl.onAir.title)))
	return Play{
		Station: sl.station, Raw: title.raw, Text: title.text, Marked: title.marked, Kind: title.kind, Confident: title.confident,
		Track: s.readTrack(tx, title.track),
		First: unix(sl.onAir.first), Last: unix(sl.lastSeen), Gap: time.Duration(sl.onAir.gap) * time.Second,
		Method: sl.method, Interval: sl.interval,
	}, err == nil
}

func unix(seconds uint32) time.Time { return time.Unix(int64(seconds), 0).UTC() }
