package wishlist

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/store"
)

// ShownAlerts of a list are kept for KeepAlerts. The rest go after a day, when no cap needs them.
const (
	ShownAlerts = 50
	KeepAlerts  = 30 * 24 * time.Hour
)

// alertRow is also the outbox: what is still to be delivered is written in one piece with the alert.
type alertRow struct {
	ID      string      `json:"id"`
	Number  uint64      `json:"number"` // rises within a list
	Wish    Wish        `json:"wish"`
	Wishes  []string    `json:"wishes"` // all that the play answered
	Station string      `json:"station"`
	First   time.Time   `json:"first"`
	Made    time.Time   `json:"made"`
	Unsent  []*delivery `json:"unsent,omitempty"`
}

type alert struct {
	alertRow
	committed bool
}

func (s *Service) saveAlert(l *list, a *alert) { s.alertRows.Put(l.ID+"/"+a.ID, a.alertRow) }

func (l *list) remember(a *alert) {
	l.alerts, l.alertIDs[a.ID] = append(l.alerts, a), true
	for _, id := range a.Wishes {
		if w := l.wishes[id]; w != nil {
			w.alerted = a.First
		}
	}
}

func (l *list) lastAlert() uint64 {
	if len(l.alerts) == 0 {
		return 0
	}
	return l.alerts[len(l.alerts)-1].Number
}

func (l *list) announce() {
	if l.news != nil {
		close(l.news)
		l.news = nil
	}
}

// Alert is one play that answered a wish.
type Alert struct {
	ID     string
	Number uint64
	Wish   Wish
	Play   store.Play
	Made   time.Time
}

// Alerts returns the newest alerts after the one with that number, newest first.
func (o Owner) Alerts(after uint64) ([]Alert, error) {
	alerts, _, _, err := o.News(after)
	return alerts, err
}

// News is Alerts with the newest number, and a channel that is closed when there is more or the list has gone.
func (o Owner) News(after uint64) (alerts []Alert, newest uint64, more <-chan struct{}, err error) {
	var rows []alertRow
	err = o.read(func(l *list) {
		for _, a := range l.alerts[max(0, len(l.alerts)-ShownAlerts):] {
			if a.committed {
				if newest = a.Number; a.Number > after {
					rows = append(rows, a.alertRow)
				}
			}
		}
		if l.news == nil {
			l.news = make(chan struct{})
		}
		more = l.news
	})
	if slices.Reverse(rows); err == nil {
		alerts, err = o.s.resolve(rows)
	}
	return alerts, newest, more, err
}

// resolve leaves out the alerts of stations that are hidden.
func (s *Service) resolve(rows []alertRow) (alerts []Alert, err error) {
	refs := make([]store.PlayRef, len(rows))
	for i, a := range rows {
		refs[i] = store.PlayRef{StationID: a.Station, First: a.First}
	}
	plays, err := s.Store.Plays(refs)
	for i, p := range plays {
		if a := &rows[i]; p != nil {
			alerts = append(alerts, Alert{a.ID, a.Number, s.shownWish(a.Wish), *p, a.Made})
		}
	}
	return alerts, err
}

// Song is what played, in one line.
func (a *Alert) Song() string {
	if t := a.Play.Track; t != nil {
		return t.Artist + " - " + t.Name
	}
	return a.Play.Text
}

// Where says on which station the play began, and how long before now.
func (a *Alert) Where(now time.Time) string {
	at, _, known := a.Play.Started()
	verb, since := "First heard", english.Plural(max(int(now.Sub(at).Seconds()), 0), "second", "")
	if known {
		verb = "Started"
	}
	if now.Sub(at) >= 2*time.Minute {
		since = english.Plural(int(now.Sub(at).Minutes()), "minute", "")
	}
	st := a.Play.Station
	return fmt.Sprintf("%s %s ago on %s", verb, since, cmp.Or(st.Name, st.URL.Host))
}

// Path is the station's page.
func (a *Alert) Path() string { return "/stations/" + url.PathEscape(a.Play.Station.ID) }

// Playing is an alert in JSON, for a webhook and the API.
type Playing struct {
	ID        string          `json:"id" doc:"The same wherever and however often the alert is sent."`
	Wish      Wish            `json:"wish"`
	Play      json.RawMessage `json:"play"`
	Text      string          `json:"text" doc:"The song, the station and how long ago it started."`
	ListenURL string          `json:"listen_url"`
}

// Playing shows an alert.
func (s *Service) Playing(a *Alert) Playing {
	return Playing{a.ID, a.Wish, s.Row(&a.Play), a.Song() + ". " + a.Where(time.Now()) + ".", a.Play.Station.URL.String()}
}

func webhookBody[T any](kind string, at time.Time, data T) []byte {
	body, _ := json.Marshal(struct { // nothing in it can fail to encode
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      T         `json:"data"`
	}{kind, at.UTC().Truncate(time.Second), data})
	return body
}

func (s *Service) message(a *Alert, to notify.Kind) notify.Message {
	m := notify.Message{ID: a.ID, Title: a.Song(), Text: a.Where(time.Now()), Listen: a.Play.Station.URL.String()}
	switch {
	case to == notify.Webhook:
		m.Body = webhookBody("wish.playing", a.Made, s.Playing(a))
	case to == notify.Push || s.PublicURL != "": // a browser knows where it subscribed
		m.Page = s.PublicURL + a.Path()
	}
	return m
}
