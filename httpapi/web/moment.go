package web

import (
	"cmp"
	"net/url"
	"time"

	"github.com/tuneping/tuneping/store"
)

const (
	// playsAfterMoment is how much of what followed is listed, since people misremember the time.
	playsAfterMoment = 20 * time.Minute
	// unreadSlack is how long after its last sighting a title is still the likeliest answer.
	unreadSlack = 6 * time.Minute
)

// moment is a visitor's "what was on at 14:20 yesterday?", or a day without a time.
type moment struct {
	Date, Time, Today string
	Label             string
	Before, After     string // the days around, or ""
	Hint              string
	Play              *store.Play
	at                time.Time
}

func readMoment(query url.Values, zone *time.Location) (m moment) {
	now := time.Now().In(zone)
	m = moment{Date: typed(query.Get("date")), Time: typed(query.Get("time")), Today: now.Format(time.DateOnly)}
	if m.Date+m.Time == "" {
		return m
	}
	at, err := time.ParseInLocation(time.DateOnly+"15:04", cmp.Or(m.Date, m.Today)+cmp.Or(m.Time, "00:00"), zone)
	if err != nil {
		return moment{Today: m.Today, Hint: "Give the day like 2027-01-31, and the time like 14:20."}
	}
	if m.Date == "" && at.After(now) {
		at = at.AddDate(0, 0, -1)
	}
	m.at, m.Date, m.Label, m.Before = at, at.Format(time.DateOnly), dayLabel(at), at.AddDate(0, 0, -1).Format(time.DateOnly)
	if m.Date < m.Today {
		m.After = at.AddDate(0, 0, 1).Format(time.DateOnly)
	}
	return m
}

func (m *moment) narrow(w store.Window) store.Window {
	switch {
	case m.Time != "":
		w.To = m.at.Add(playsAfterMoment)
	case m.Date != "":
		w.From, w.To = m.at, m.at.AddDate(0, 0, 1).Add(-time.Second)
	}
	return w
}

// find picks the play that was on air in the middle of that minute, unless nothing was read near it.
func (m *moment) find(s *store.Store, st *store.Station) error {
	if m.Time == "" {
		return nil
	}
	at := m.at.Add(30 * time.Second)
	page, err := s.StationPlays(st.Num, store.Window{To: at.Add(unreadSlack), Limit: playsPerPage})
	for i, p := range page.Plays {
		if !started(p).After(at) {
			if at.Sub(p.Last) < unreadSlack {
				m.Play = &page.Plays[i]
			}
			break
		}
	}
	return err
}
