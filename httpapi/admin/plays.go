package admin

import (
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/store"
)

// Query is a search from the terminal.
type Query struct {
	Text    string `json:"q"`
	Country string `json:"country,omitempty"`
	Limit   int    `json:"limit"`
}

// Found is what a search found, best first.
type Found struct {
	OnAir []httpapi.Row `json:"on_air"`
	// Truncated is set when more stations are playing it.
	Truncated bool             `json:"truncated"`
	Tracks    []*httpapi.Track `json:"tracks"`
}

// HistoryQuery selects a station's plays. A limit of 0 selects all.
type HistoryQuery struct {
	StationRef
	From  time.Time `json:"from,omitzero"`
	To    time.Time `json:"to,omitzero"`
	Limit int       `json:"limit"`
}

const historyPage = 1000

func (c Config) search(q Query) (Found, error) {
	plays, truncated, err := c.Search.OnAir(search.OnAirQuery{Text: q.Text, Country: q.Country, Limit: q.Limit})
	if err != nil {
		return Found{}, err
	}
	found := Found{OnAir: appendRows([]httpapi.Row{}, plays), Truncated: truncated, Tracks: []*httpapi.Track{}}
	tracks, err := c.Search.Tracks(q.Text, q.Limit)
	for _, t := range tracks {
		found.Tracks = append(found.Tracks, httpapi.NewTrack(t))
	}
	return found, err
}

func (c Config) history(q HistoryQuery) ([]httpapi.Row, error) {
	st, err := c.find(q.StationRef)
	if err != nil {
		return nil, err
	}
	rows := []httpapi.Row{}
	for w := (store.Window{From: q.From, To: q.To, Limit: historyPage}); ; {
		if q.Limit > 0 {
			w.Limit = min(historyPage, q.Limit-len(rows))
		}
		page, err := c.Store.StationPlays(st.Num, w)
		rows, w.Cursor = appendRows(rows, page.Plays), page.Next
		if err != nil || page.Next == "" || len(rows) == q.Limit {
			return rows, err
		}
	}
}

func appendRows(rows []httpapi.Row, plays []store.Play) []httpapi.Row {
	for i := range plays {
		rows = append(rows, httpapi.NewRow(&plays[i]))
	}
	return rows
}
