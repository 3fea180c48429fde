package policy

import (
	"math"
	"time"
)

// Costs are in bytes a second, on the wire.
const (
	// InStreamCost is what a stream is taken to cost while nothing has been measured.
	InStreamCost = 20_500.0 / 60
	// LeastGuess keeps a run of dead stations from making all others look free.
	LeastGuess = InStreamCost / 4
	// OriginCost is reading one robots.txt every RobotsRefresh, over TLS.
	OriginCost = 7000.0 / (11 * 60 * 60)
)

const (
	// meterMemory is long enough to even out day and night.
	meterMemory = 3 * 24 * time.Hour
	guessWeight = 2 * time.Minute
	doubtWeight = time.Hour
)

// Meter is a moving average of one stream's cost. The zero value has no cost yet.
type Meter struct {
	Cost float64 `json:"cost"`
	// Weight is how many seconds of measuring stand behind it.
	Weight float64 `json:"weight"`
}

// Guessed is a meter that gives way to the first measurements.
func Guessed(cost float64) Meter { return Meter{cost, guessWeight.Seconds()} }

// Add takes in the bytes of one more span of time.
func (m Meter) Add(bytes int, span time.Duration) Meter {
	weight := m.Weight*math.Exp(-span.Seconds()/meterMemory.Seconds()) + span.Seconds()
	return Meter{(m.Cost*(weight-span.Seconds()) + float64(bytes)) / weight, weight}
}

// Doubted is for a stream that is now read in another way.
func (m Meter) Doubted() Meter { return Meter{m.Cost, min(m.Weight, doubtWeight.Seconds())} }

// Month gives the start and the end of t's calendar month in UTC.
func Month(t time.Time) (start, end time.Time) {
	year, month, _ := t.UTC().Date()
	start = time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
	return start, start.AddDate(0, 1, 0)
}

// Spendable leaves a part of the budget for the reads that are under way when it runs out.
func Spendable(budget int64) int64 { return budget - budget/100 }

// Room decides which streams fit, when asked about each in the order of their claim. A newcomer must fit under a
// lower line than one that is being read, so that noise in the costs makes none come and go.
type Room struct {
	admit, keep float64
	// feared is used with a margin for the streams that have not been measured by both day and night.
	used, feared float64
	closed       bool
}

// NewRoom spreads a month's budget evenly, and tightens it where spent is ahead of that. What was not spent
// is not made up for, or stations would be taken in one month and dropped in the next.
func NewRoom(budget, spent int64, now time.Time, reserved float64) *Room {
	start, end := Month(now)
	month, left := end.Sub(start).Seconds(), end.Sub(now).Seconds()
	rate := min(float64(budget)/month, float64(Spendable(budget)-spent)/left)
	// An excess early in the month may yet even out.
	keep := min(1.15*float64(budget)/month, float64(Spendable(budget)-spent)/left*(1+0.15*left/month))
	return &Room{admit: 0.95 * rate, keep: keep, used: reserved, feared: reserved}
}

// Fits reports whether the next stream is to be read.
func (r *Room) Fits(m Meter, taken bool) bool {
	feared := m.Cost * (1 + 0.3*max(0, 1-m.Weight/(24*time.Hour).Seconds()))
	fits := taken && r.used+m.Cost <= r.keep || !r.closed && r.feared+feared <= r.admit
	// One dear stream must not shut out all that come after it.
	if r.closed = r.closed || !fits && r.feared > 0.95*r.admit; fits {
		r.used, r.feared = r.used+m.Cost, r.feared+feared
	}
	return fits
}
