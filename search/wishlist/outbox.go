package wishlist

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tuneping/tuneping/search/notify"
)

const (
	firstRetry, lastRetry = 2 * time.Second, time.Minute
	// A destination is taken to be gone when this many alerts in a row, over this long, could not be delivered.
	goneAfterAlerts, goneAfter = 5, 24 * time.Hour
	// idleLook is how soon a sender that waits for a retry notices a new alert.
	idleLook = 250 * time.Millisecond
)

// delivery is an alert on its way to one destination.
type delivery struct {
	Destination string    `json:"to"`
	Attempts    int       `json:"attempts,omitempty"`
	Due         time.Time `json:"due,omitzero"`
}

// startSenders gives each destination with something to send a goroutine of its own, so that none waits for another.
func (s *Service) startSenders(l *list) {
	ctx := s.running
	if ctx == nil || !s.active(l) {
		return
	}
	for _, d := range l.Destinations {
		if a, _ := l.nextFor(d); a != nil && !d.sending {
			d.sending = true
			s.senders.Go(func() { s.send(ctx, l, d) })
		}
	}
}

// nextFor is the delivery that is due first.
func (l *list) nextFor(d *destination) (next *alert, first *delivery) {
	for _, a := range l.alerts {
		for _, v := range a.Unsent {
			if v.Destination == d.ID && a.committed && (first == nil || v.Due.Before(first.Due)) {
				next, first = a, v
			}
		}
	}
	return next, first
}

func (s *Service) send(ctx context.Context, l *list, d *destination) {
	for {
		s.mu.Lock()
		a, v := l.nextFor(d)
		// A renewed destination has the same id, and a sender of its own.
		if d.sending = a != nil && ctx.Err() == nil && slices.Contains(l.Destinations, d); !d.sending {
			s.mu.Unlock()
			return
		}
		row, retry, wait := a.alertRow, v.Attempts > 0 || v.Due.Before(d.NotBefore), max(time.Until(v.Due), time.Until(d.NotBefore))
		wanted := d.on() && time.Since(a.First) <= tooLate
		s.mu.Unlock()
		if wanted && wait > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(min(wait, idleLook)):
			}
			continue
		}
		err := errOver
		if wanted {
			err = s.attempt(ctx, row, d, retry)
		}
		if err == nil || ctx.Err() == nil {
			s.mu.Lock()
			s.settle(l, d, a, v, err)
			s.mu.Unlock()
		}
	}
}

var errOver = errors.New("the song is over")

// attempt always makes the first try, so that a restart between the match and the delivery loses no alert.
func (s *Service) attempt(ctx context.Context, row alertRow, d *destination, retry bool) error {
	alerts, err := s.resolve([]alertRow{row})
	if err != nil {
		return err
	}
	if len(alerts) == 0 || retry && alerts[0].Play.Stale(time.Now()) {
		return errOver
	}
	return s.deliver(ctx, d, s.message(&alerts[0], d.Kind))
}

func (s *Service) settle(l *list, d *destination, a *alert, v *delivery, err error) {
	if s.lists[l.ID] != l {
		return
	}
	now := time.Now().UTC()
	refusal, _ := errors.AsType[notify.Refusal](err)
	before, done := d.health, true
	switch {
	case err == nil:
		if d.health = (health{}); now.Sub(l.Delivered) > 24*time.Hour {
			l.Delivered = now
			s.save(l)
		}
	case errors.Is(err, errOver):
		if v.Attempts > 0 && !d.FailingSince.IsZero() {
			d.Lost++
		}
		if d.Lost >= goneAfterAlerts && now.Sub(d.FailingSince) >= goneAfter && d.Off == "" {
			d.Off = fmt.Sprintf("no alert has reached it since %s: %s", d.FailingSince.Format(time.DateOnly), d.LastError)
		}
	case refusal.Gone:
		d.Off, d.LastError = "it says that it is gone: "+err.Error(), err.Error()
	default:
		v.Due, done = now.Add(min(firstRetry<<min(v.Attempts, 10), lastRetry)), false
		v.Attempts++
		if d.LastError = err.Error(); refusal.Wait > 0 {
			d.NotBefore = now.Add(refusal.Wait)
		}
		// One that asks us to slow down is still there.
		if d.FailingSince.IsZero() && refusal.Status != http.StatusTooManyRequests {
			d.FailingSince = now
		}
	}
	if done {
		a.Unsent = slices.DeleteFunc(slices.Clone(a.Unsent), func(other *delivery) bool { return other == v })
	}
	if s.saveAlert(l, a); d.health != before {
		s.save(l)
	}
}
