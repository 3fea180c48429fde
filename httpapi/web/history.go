package web

import (
	"net/http"

	"github.com/tuneping/tuneping/store"
)

const playsPerPage = 50

// history is one page of plays, newest first.
type history struct {
	Days  []day
	Pager pager
}

// day is a day in UTC. site.js groups the plays again by the visitor's days.
type day struct {
	Label string
	Plays []store.Play
}

func window(r *http.Request) store.Window {
	return store.Window{Limit: playsPerPage, Cursor: r.URL.Query().Get("cursor")}
}

func newHistory(r *http.Request, page store.Page) history {
	h := history{Pager: newPager(r.URL, page.Next)}
	for _, p := range page.Plays {
		if label := p.First.UTC().Format("Monday, 2 January 2006"); len(h.Days) == 0 || h.Days[len(h.Days)-1].Label != label {
			h.Days = append(h.Days, day{Label: label})
		}
		last := &h.Days[len(h.Days)-1]
		last.Plays = append(last.Plays, p)
	}
	return h
}
