package optout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
)

// Limits of a request, in characters.
const (
	MaxHost    = 2000
	MaxContact = 254
	MaxMessage = 2000
)

// KeepRequests is how long a settled request is kept, and with it its contact and message.
const KeepRequests = 30 * 24 * time.Hour

const (
	// maxUnlisted requests that cover no station may wait. The others need no cap: there is one for each
	// host or stream that we list, at most.
	maxUnlisted = 200
	maxRepeats  = 5
)

// RequestState says what became of a request.
type RequestState string

// The states.
const (
	Pending  RequestState = "pending"
	Accepted RequestState = "accepted"
	Rejected RequestState = "rejected"
)

// Words is what somebody wrote with a request.
type Words struct {
	Contact string `json:"contact,omitempty"`
	Message string `json:"message,omitempty"`
}

// Request is an opt-out asked for on /bot.
type Request struct {
	// Host is the host or address, or the stream where the URL of one that we list was given.
	Host  string       `json:"host"`
	Scope store.Scope  `json:"scope"`
	State RequestState `json:"state"`
	Words
	// Repeats are the words of later requests for the same host.
	Repeats []Words `json:"repeats,omitempty"`
	// Stations is how many it covered when it was made.
	Stations int       `json:"stations"`
	At       time.Time `json:"at"`
	Due      time.Time `json:"due"`
	Settled  time.Time `json:"settled,omitzero"`
}

// Request records an opt-out request and alerts the admin. A repeat keeps the first deadline. The result
// holds nobody's words, so it may be shown to the visitor. Bad input is ErrBadHost, ErrPublicSuffix,
// ErrTooLong or ErrTooMany.
func (l *List) Request(host, contact, message string) (Request, error) {
	words := Words{strings.TrimSpace(contact), strings.TrimSpace(message)}
	if utf8.RuneCountInString(host) > MaxHost || utf8.RuneCountInString(words.Contact) > MaxContact ||
		utf8.RuneCountInString(words.Message) > MaxMessage {
		return Request{}, refusef(ErrTooLong, "the host may have %d characters, the contact %d and the message %d",
			MaxHost, MaxContact, MaxMessage)
	}
	m, err := l.resolve(host)
	if err != nil {
		return Request{}, err
	}
	if m.exclusion.Scope == store.ScopeStation {
		return Request{}, refusef(ErrBadHost, "give the host or the URL of the stream")
	}
	now := time.Now().UTC()
	r := Request{
		Host: m.exclusion.Target, Scope: m.exclusion.Scope, State: Pending, Words: words,
		Stations: len(l.covered(&m.exclusion)), At: now, Due: now.Add(policy.RequestTakesEffect),
	}
	if r, err = l.keep(r); err != nil {
		return Request{}, err
	}
	r.Words, r.Repeats = Words{}, nil
	return r, nil
}

func (l *List) keep(r Request) (Request, error) {
	l.requesting.Lock()
	defer l.requesting.Unlock()
	all, err := l.requests.All()
	if err != nil {
		return r, err
	}
	if first := all[r.Host]; first.State == Pending {
		if r.Words != (Words{}) && r.Words != first.Words && !slices.Contains(first.Repeats, r.Words) && len(first.Repeats) < maxRepeats {
			first.Repeats = append(first.Repeats, r.Words)
			l.requests.Put(first.Host, first)
		}
		return first, l.store.Flush()
	}
	maps.DeleteFunc(all, func(_ string, other Request) bool { return other.State != Pending || other.Stations > 0 })
	if r.Stations == 0 && len(all) >= maxUnlisted {
		return r, refusef(ErrTooMany, "too many requests for hosts that we do not list are waiting; write to the contact address")
	}
	l.requests.Put(r.Host, r)
	select {
	case l.wake <- struct{}{}:
	default:
	}
	// The words stay out of the alert, which is logged and leaves this machine.
	l.alerts.Alert(string(store.CauseRequest), fmt.Sprintf(
		"An opt-out of %s (%s) was requested on /bot. It takes effect at %s unless you reject it; see: tuneping optout requests",
		r.Host, countStations(r.Stations), r.Due.Format("2006-01-02 15:04 MST")))
	return r, l.store.Flush()
}

// Requests lists the requests, oldest first.
func (l *List) Requests() ([]Request, error) {
	all, err := l.requests.All()
	list := slices.AppendSeq([]Request{}, maps.Values(all))
	slices.SortFunc(list, func(a, b Request) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Host, b.Host)) })
	return list, err
}
