package web

import (
	"cmp"
	"net/http"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/store"
)

const playsPerPage = 50

// history is one page of plays, newest first, by the visitor's days.
type history struct {
	Days  []day
	Pager pager
}

type day struct {
	Label string
	Plays []timedPlay
}

type timedPlay struct {
	store.Play
	Local time.Time // when it was first seen, by the visitor's clock
	Asked bool      // it is the one that the visitor asked about
}

// zoneOf is the time zone in a shared link, or else the one that site.js sends, or else UTC.
func zoneOf(r *http.Request) *time.Location {
	if zone, found := httpapi.Zone(cmp.Or(r.URL.Query().Get("tz"), r.Header.Get("Time-Zone"))); found {
		return zone
	}
	return time.UTC
}

func window(r *http.Request) store.Window {
	return store.Window{Limit: playsPerPage, Cursor: r.URL.Query().Get("cursor")}
}

func newHistory(r *http.Request, page store.Page, zone *time.Location, asked *store.Play) history {
	h := history{Pager: newPager(r.URL, page.Next)}
	for _, p := range page.Plays {
		local := p.First.In(zone)
		if label := dayLabel(local); len(h.Days) == 0 || h.Days[len(h.Days)-1].Label != label {
			h.Days = append(h.Days, day{Label: label})
		}
		last := &h.Days[len(h.Days)-1]
		last.Plays = append(last.Plays, timedPlay{p, local, asked != nil && asked.First.Equal(p.First)})
	}
	return h
}

func dayLabel(t time.Time) string { return t.Format("Monday, 2 January 2006") }
