package optout

import (
	"context"
	"slices"
	"time"

	"github.com/tuneping/tuneping/store"
)

const (
	retryFailed = time.Minute
	// longestWait allows for a machine that was suspended, which stops timers but not deadlines.
	longestWait = time.Hour
)

// Decided is the result of Accept or Reject.
type Decided struct {
	Requests []Request `json:"requests"`
	Removed  int       `json:"stations_removed"`
}

// Accept makes the pending requests for hosts opt-outs now. One bad host changes nothing.
func (l *List) Accept(hosts ...string) (Decided, error) { return l.decideHosts(hosts, Accepted) }

// Reject keeps the pending requests for hosts from taking effect. One bad host changes nothing.
func (l *List) Reject(hosts ...string) (Decided, error) { return l.decideHosts(hosts, Rejected) }

func (l *List) decideHosts(hosts []string, state RequestState) (Decided, error) {
	l.requesting.Lock()
	defer l.requesting.Unlock()
	all, err := l.requests.All()
	if err != nil {
		return Decided{}, err
	}
	var list []Request
	for _, host := range hosts {
		t, err := ParseTarget(host)
		if err != nil {
			return Decided{}, err
		}
		r := all[t.Host]
		if !t.URL.IsZero() && all[t.URL.Stream()].State != "" {
			r = all[t.URL.Stream()]
		}
		switch {
		case r.State == Accepted && state == Rejected:
			return Decided{}, refusef(ErrNoRequest, "the request for %s has taken effect; to lift it: tuneping optout remove %[1]s", r.Host)
		case r.State == "":
			return Decided{}, refusef(ErrNoRequest, "there is no request for %s; `tuneping optout requests` lists them", t)
		case !slices.ContainsFunc(list, func(other Request) bool { return other.Host == r.Host }):
			list = append(list, r)
		}
	}
	return l.decide(list, state)
}

// decide stores the exclusions first, so that a crash leaves a request pending and never one lost.
func (l *List) decide(list []Request, state RequestState) (Decided, error) {
	now, result := time.Now().UTC(), Decided{Requests: list}
	if state == Accepted {
		var exclusions []store.Exclusion
		for _, r := range list {
			exclusions = append(exclusions, store.Exclusion{
				Scope: r.Scope, Target: r.Host, Cause: store.CauseRequest, At: now,
				Evidence: "requested on /bot at " + r.At.Format(time.RFC3339),
			})
		}
		out, err := l.exclude(exclusions...)
		if err != nil {
			return Decided{}, err
		}
		result.Removed = len(out)
	}
	for i := range list {
		list[i].State, list[i].Settled = state, now
		l.requests.Put(list[i].Host, list[i])
	}
	return result, l.store.Flush()
}

// ApplyDue makes opt-outs of the requests that are due and forgets those settled long ago. Run does so too;
// call this before polling starts, so that no request slips out first.
func (l *List) ApplyDue() error {
	_, err := l.applyDue()
	return err
}

// applyDue returns when there is more to do, or the zero time.
func (l *List) applyDue() (next time.Time, err error) {
	l.requesting.Lock()
	defer l.requesting.Unlock()
	all, err := l.Requests()
	if err != nil {
		return next, err
	}
	var due []Request
	now := time.Now()
	for _, r := range all {
		at := r.Due
		if r.State != Pending {
			at = r.Settled.Add(KeepRequests)
		} else if !at.After(now) {
			due, at = append(due, r), now.Add(KeepRequests)
		}
		if !at.After(now) {
			l.requests.Delete(r.Host)
		} else if next.IsZero() || at.Before(next) {
			next = at
		}
	}
	if len(due) == 0 {
		return next, nil
	}
	if _, err := l.decide(due, Accepted); err != nil {
		return next, err
	}
	for _, r := range due {
		l.alerts.Alert(string(store.CauseRequest), "The requested opt-out of "+r.Host+" ("+countStations(r.Stations)+") took effect.")
	}
	return next, nil
}

// Run makes each request an opt-out at its deadline, until ctx ends. A failing store is tried again.
func (l *List) Run(ctx context.Context) error {
	for failing := false; ; {
		var later <-chan time.Time
		next, err := l.applyDue()
		switch {
		case err != nil:
			if !failing {
				l.alerts.Alert(string(store.CauseRequest), "Opt-out requests cannot be settled: "+err.Error())
			}
			later = time.After(retryFailed)
		case !next.IsZero():
			later = time.After(min(time.Until(next), longestWait))
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return nil
		case <-l.wake:
		case <-later:
		}
	}
}
