package store

import (
	"sync"
	"time"
)

// catchUp is how many times faster than real time SureNow follows a clock that has leapt ahead.
const catchUp = 10

// clock guards against a system clock that is set, rightly or wrongly, while we run or between two runs.
type clock struct {
	// opened was read from the system. steady is that moment on the line of Timed records, which only runs forward.
	opened, steady time.Time

	mu      sync.Mutex
	sure    time.Time
	checked time.Time // when sure was last moved
}

type clockRecord struct {
	Wall   time.Time `json:"wall"`
	Steady time.Time `json:"steady"`
	Sure   time.Time `json:"sure"`
}

func (s *Store) clockRow() Single[clockRecord] {
	return Single[clockRecord]{NewTable[clockRecord](s, "clock")}
}

func (s *Store) loadClock() error {
	last, err := s.clockRow().Get()
	c, now := &s.clock, time.Now()
	if c.opened, c.checked, c.steady, c.sure = now, now, now.Round(0), last.Sure; !last.Wall.IsZero() {
		c.steady = last.Steady.Add(max(now.Sub(last.Wall), 0))
	}
	return err
}

func (s *Store) saveClock() {
	c, now := &s.clock, time.Now()
	s.SureNow()
	c.mu.Lock()
	defer c.mu.Unlock()
	s.clockRow().Put(clockRecord{Wall: now, Steady: c.stored(now), Sure: c.sure})
}

func (c *clock) stored(t time.Time) time.Time { return c.steady.Add(t.Sub(c.opened)) }
func (c *clock) loaded(t time.Time) time.Time { return c.opened.Add(t.Sub(c.steady)) }

// SureNow is the time by which things may be deleted. It is the clock's, but follows a leap ahead or a long stop
// only slowly, so that a wrong date cannot empty the store.
func (s *Store) SureNow() time.Time {
	sure, _ := s.clock.check()
	return sure
}

// check also reports whether the clock is before a time that we were sure of.
func (c *clock) check() (sure time.Time, behind bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	wall, most := now.Round(0), c.sure.Add(catchUp*now.Sub(c.checked))
	switch c.checked = now; {
	case wall.Before(c.sure):
		return wall, true
	case c.sure.IsZero() || wall.Before(most):
		c.sure = wall
	default:
		c.sure = most
	}
	return c.sure, false
}

// Timed is a table's record whose times are waits and ages. They keep their distance from now when the clock is set.
type Timed interface{ Times() []*time.Time }

func moveTimes[T any](record *T, move func(time.Time) time.Time) {
	if timed, ok := any(record).(Timed); ok {
		for _, t := range timed.Times() {
			if !t.IsZero() {
				*t = move(*t)
			}
		}
	}
}
