// Package notify sends messages out of Tuneping. Admin carries the alerts that the admin must see.
package notify

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tuneping/tuneping/store"
)

const (
	// keptPerKind is for each kind, so that a flood of one cannot push out another.
	keptPerKind = 50
	maxText     = 500 // bytes
)

// Alert is one thing that the admin was told.
type Alert struct {
	Kind string    `json:"kind"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// channel is the state of one kind of alert.
type channel struct {
	Recent []Alert `json:"recent"` // oldest first
	// Unsent counts the newest alerts that no digest has carried, even those no longer in Recent.
	Unsent int       `json:"unsent,omitempty"`
	Due    time.Time `json:"due,omitzero"` // no digest goes out before
	// Failures counts the attempts in a row that failed.
	Failures int `json:"failures,omitempty"`
}

// Admin logs alerts, keeps the recent ones and sends them on as digests. It is safe for concurrent use.
type Admin struct {
	log    *slog.Logger
	url    string
	client *http.Client
	table  store.Table[channel]
	wake   chan struct{}

	mu       sync.Mutex
	channels map[string]channel
}

// NewAdmin sends to url, an ntfy topic or a webhook. With an empty url, alerts are only logged and kept.
func NewAdmin(s *store.Store, log *slog.Logger, url string, client *http.Client) *Admin {
	direct := *cmp.Or(client, &http.Client{})
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	a := &Admin{log: log, url: url, client: &direct, table: store.NewTable[channel](s, "alerts"), wake: make(chan struct{}, 1)}
	var err error
	if a.channels, err = a.table.All(); err != nil {
		log.Error("cannot read all earlier alerts", "error", err)
	}
	return a
}

// Alert tells the admin. It waits for neither the disk nor the network.
func (a *Admin) Alert(kind, text string) {
	alert := Alert{Kind: kind, Text: oneLine(text), At: time.Now().UTC()}
	a.log.Warn("alert", "kind", kind, "text", alert.Text)

	a.mu.Lock()
	defer a.mu.Unlock()
	c := a.channels[kind]
	c.Recent = append(c.Recent[max(0, len(c.Recent)-keptPerKind+1):], alert)
	if a.url != "" {
		if gathered := alert.At.Add(gatherFor); c.Unsent == 0 && c.Due.Before(gathered) {
			c.Due = gathered
		}
		c.Unsent++
	}
	a.save(kind, c)
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *Admin) save(kind string, c channel) {
	a.channels[kind] = c
	a.table.Put(kind, c)
}

// Recent lists the alerts that are kept, newest first.
func (a *Admin) Recent() []Alert {
	a.mu.Lock()
	defer a.mu.Unlock()
	list := []Alert{}
	for _, kind := range slices.Sorted(maps.Keys(a.channels)) {
		list = append(list, a.channels[kind].Recent...)
	}
	slices.Reverse(list)
	slices.SortStableFunc(list, func(x, y Alert) int { return y.At.Compare(x.At) })
	return list
}

// oneLine bounds a text, which may quote a stranger's server. It keeps the end, where the advice is.
func oneLine(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(text) > maxText {
		text = fmt.Sprintf("%s…%s", text[:maxText/2], text[len(text)-maxText/2:])
	}
	return strings.ToValidUTF8(text, "")
}
