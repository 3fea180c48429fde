package wishlist

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// ConfirmWithin is how long a visitor has to enter the code that was sent to a destination.
const ConfirmWithin = 24 * time.Hour

type destination struct {
	ID string `json:"id"`
	notify.Target
	// Trusted is set where the admin typed the URL, which may then be at any address.
	Trusted bool      `json:"trusted,omitempty"`
	Added   time.Time `json:"added"`
	// CodeHash is set until the destination is confirmed.
	CodeHash string `json:"code_hash,omitempty"`
	health
	sending bool
}

type health struct {
	Off          string    `json:"off,omitempty"` // why
	LastError    string    `json:"last_error,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Lost         int       `json:"lost,omitempty"` // alerts in a row
	NotBefore    time.Time `json:"not_before,omitzero"`
}

func (d *destination) on() bool { return d.CodeHash == "" && d.Off == "" }

// Destination is a place that a list's alerts are sent to.
type Destination struct {
	ID     string      `json:"id"`
	Kind   notify.Kind `json:"kind" enum:"webhook,ntfy,push"`
	URL    string      `json:"url"`
	Secret string      `json:"webhook_secret,omitempty" doc:"For a Standard Webhooks library."`
	State  string      `json:"state" enum:"unconfirmed,on,failing,off"`
	Reason string      `json:"reason,omitempty" doc:"Why it is failing or off."`
}

func (d *destination) shown() Destination {
	v := Destination{ID: d.ID, Kind: d.Kind, URL: d.URL, Secret: d.Secret, State: "on", Reason: cmp.Or(d.Off, d.LastError)}
	switch {
	case d.CodeHash != "":
		v.State = "unconfirmed"
	case d.Off != "":
		v.State = "off"
	case d.LastError != "":
		v.State = "failing"
	}
	return v
}

// NewDestination asks for a destination.
type NewDestination struct {
	Kind   notify.Kind `json:"kind" enum:"webhook,ntfy,push"`
	URL    string      `json:"url" doc:"A webhook, an ntfy topic, or the endpoint of a push subscription."`
	P256dh string      `json:"p256dh,omitempty" doc:"For push."`
	Auth   string      `json:"auth,omitempty" doc:"For push."`
}

// Check reports what is wrong with the request, without sending anything.
func (n NewDestination) Check() (notify.Target, error) {
	t, err := notify.Target{Kind: n.Kind, URL: n.URL, P256dh: n.P256dh, Auth: n.Auth}.Checked()
	if err != nil {
		return t, BadInput(err.Error())
	}
	return t, nil
}

// AddDestination adds one, or renews the one with that URL. A visitor's is sent a code, and gets no alert
// until Confirm is given it. Where the code cannot be sent, nothing is added.
func (o Owner) AddDestination(ctx context.Context, n NewDestination) (Destination, error) {
	target, err := n.Check()
	if err != nil {
		return Destination{}, err
	}
	d, code := &destination{ID: newID(8), Target: target, Trusted: o.admin, Added: time.Now().UTC()}, ""
	if !o.admin {
		code = rand.Text()[:8]
		d.CodeHash = hash("code", code)
	}
	// It is on the list before the code is sent, since a browser answers at once.
	var replaced *destination
	err = o.change(func(l *list) error {
		i := slices.IndexFunc(l.Destinations, func(old *destination) bool { return old.Kind == d.Kind && old.URL == d.URL })
		switch {
		case i < 0 && len(l.Destinations) >= MaxDestinations:
			return badInput("a list has at most %d destinations", MaxDestinations)
		case !o.admin && !o.s.messages.allow(l.ID, d.URL):
			return ErrTooOften
		case i < 0:
			l.Destinations = append(l.Destinations, d)
		default:
			replaced = l.Destinations[i]
			d.ID, d.Secret, l.Destinations[i] = replaced.ID, replaced.Secret, d
			l.forget(d.ID)
		}
		return nil
	})
	if err == nil && code != "" {
		if err = o.s.deliver(ctx, d, confirmation(code)); err != nil {
			return Destination{}, errors.Join(badInput("the code could not be sent there: %v", err), o.putBack(d, replaced))
		}
	}
	var v Destination
	if err == nil {
		err = o.read(func(*list) { v = d.shown() })
	}
	return v, err
}

func (o Owner) putBack(d, replaced *destination) error {
	return o.change(func(l *list) error {
		if i := slices.Index(l.Destinations, d); i >= 0 && replaced != nil {
			l.Destinations[i] = replaced
		} else if i >= 0 {
			l.Destinations = slices.Delete(l.Destinations, i, i+1)
		}
		return nil
	})
}

// confirmation holds nothing that the visitor wrote, so that it is of no use for bothering somebody else.
func confirmation(code string) notify.Message {
	m := notify.Message{
		ID: "confirm_" + newID(20), Title: "Confirm your Tuneping alerts", Code: code,
		Text: "Enter the code " + code + " on your wishlist. If you did not ask for this, do nothing.",
	}
	m.Body = webhookBody("destination.confirm", time.Now(), map[string]string{"code": code, "text": m.Text})
	return m
}

// Confirm switches on the destination that was sent the code.
func (o Owner) Confirm(code string) (v Destination, err error) {
	hashed := hash("code", strings.ToUpper(strings.Join(strings.Fields(code), "")))
	err = o.change(func(l *list) error {
		i := slices.IndexFunc(l.Destinations, func(d *destination) bool { return d.CodeHash == hashed && time.Since(d.Added) < ConfirmWithin })
		if i < 0 {
			return badInput("that is not the code that was sent, or it is over a day old")
		}
		l.Destinations[i].CodeHash = ""
		v = l.Destinations[i].shown()
		return nil
	})
	return v, err
}

// Test sends a message to a confirmed destination. If it arrives, one that was off is on again.
func (o Owner) Test(ctx context.Context, id string) (v Destination, err error) {
	var d *destination
	err = o.with(func(l *list) error {
		switch d = l.destination(id); {
		case d == nil:
			return ErrNotFound
		case d.CodeHash != "":
			return badInput("confirm it first, with the code that was sent there")
		case !o.admin && !o.s.messages.allow(l.ID, d.URL):
			return ErrTooOften
		}
		return nil
	})
	if err != nil {
		return v, err
	}
	m := notify.Message{ID: "test_" + newID(20), Title: "Tuneping alerts work", Text: "This is how you will hear of your songs."}
	m.Body = webhookBody("destination.test", time.Now(), map[string]string{"text": m.Text})
	if err := o.s.deliver(ctx, d, m); err != nil {
		return v, badInput("the test could not be sent: %v", err)
	}
	err = o.change(func(*list) error {
		d.health = health{}
		v = d.shown()
		return nil
	})
	return v, err
}

// RemoveDestination also stops what was still to be sent there.
func (o Owner) RemoveDestination(id string) error {
	return o.change(func(l *list) error {
		d := l.destination(id)
		if d == nil {
			return ErrNotFound
		}
		l.Destinations = slices.DeleteFunc(l.Destinations, func(other *destination) bool { return other == d })
		l.forget(id)
		return nil
	})
}

// forget drops the deliveries to a destination.
func (l *list) forget(id string) {
	for _, a := range l.alerts {
		a.Unsent = slices.DeleteFunc(slices.Clone(a.Unsent), func(v *delivery) bool { return v.Destination == id })
	}
}

func (l *list) destination(id string) *destination {
	if i := slices.IndexFunc(l.Destinations, func(d *destination) bool { return d.ID == id }); i >= 0 {
		return l.Destinations[i]
	}
	return nil
}

// deliver reads only what never changes of d.
func (s *Service) deliver(ctx context.Context, d *destination, m notify.Message) error {
	sender := notify.Sender{Transport: s.Anywhere, UserAgent: s.UserAgent, PushKeys: s.pushKeys, Contact: cmp.Or(s.Contact, s.PublicURL)}
	if !d.Trusted {
		// A visitor must not bring us back to an operator who asked us to stay away. The answer does not say so.
		u, _ := streamurl.Parse(d.URL)
		addr, _ := netip.ParseAddr(u.Host)
		if sender.Transport = s.Public; s.Store.Excluded(store.Hop{URL: u, Addr: addr}) != nil {
			return errors.New("this instance does not send to that address")
		}
	}
	return sender.Send(ctx, d.Target, m)
}
