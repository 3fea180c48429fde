package gate

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const maxPlaylists = 3

// Visit is one read of a stream or status page, through whatever redirects and playlists lie on the way.
type Visit struct {
	URL streamurl.URL
	// Stations are whom it is for. Nothing is asked once none of them is shown.
	Stations []*store.Station
	// StatusPage makes a refusal rule out the page alone. A challenge still opts out.
	StatusPage bool
	// Since is when the stations came, or came back. An older robots.txt is read again before it opts them out.
	Since time.Time
	// Patience is how long to wait for a connection to a busy address.
	Patience time.Duration
	// Yield is called before a wait that may be long, so that others can go ahead.
	Yield func()
	// Read is given the successful answer. It returns a playlist's entry to go on to, or "".
	Read func(*wire.Response) (next string, err error)
}

// Outcome is how a visit went.
type Outcome struct {
	Err error
	// Hops are the URLs on the way, without robots.txt. The last may not have been asked.
	Hops []store.Hop
	// Sent is when the last of them was dialled, or zero if none was. Bytes is their traffic.
	Sent  time.Time
	Bytes int
	// Crowded is the address that kept the visit waiting longest, for Waited.
	Crowded netip.Addr
	Waited  time.Duration
	// NoIndex is evidence of X-Robots-Tag on a status page. The caller knows whom the page serves.
	NoIndex string
	// Alive means that something out there responded.
	Alive   bool
	Silence *Silence
}

// trip is a visit under way.
type trip struct {
	Visit
	gate   *Gate
	urgent bool // an operator is waiting for robots.txt
	out    Outcome
}

func (t *trip) yield() {
	if t.Yield != nil {
		t.Yield()
	}
}

// Visit carries out v. It records any opt-out that it meets before it returns.
func (g *Gate) Visit(ctx context.Context, v Visit) Outcome {
	t := &trip{Visit: v, gate: g}
	t.out.Err = t.follow(ctx)
	if !v.StatusPage {
		nums := make([]store.StationNum, len(v.Stations))
		for i, st := range v.Stations {
			nums[i] = st.Num
		}
		if err := g.Store.Led(nums, t.out.Hops, t.out.Err == nil); err != nil {
			t.out.Err = errors.Join(t.out.Err, err)
		}
	}
	return t.out
}

func (t *trip) follow(ctx context.Context) error {
	redirects, playlists := 0, 0
	for u := t.URL; ; {
		hop, err := t.locate(ctx, u)
		t.out.Hops = append(t.out.Hops, hop)
		if err != nil {
			return err
		}
		o := t.gate.origin(u.Origin())
		if err := t.obeyRobots(ctx, o, hop); err != nil {
			return err
		}
		var next string
		err = t.request(ctx, o, hop, false, func(resp *wire.Response, answer refusal.Answer) (err error) {
			if err := t.heed(u, answer); err != nil {
				return err
			}
			if next = location(answer); next != "" {
				redirects++
			} else if next, err = t.Read(resp); next != "" {
				playlists++
			}
			return err
		})
		switch {
		case err != nil || next == "":
			return err
		case redirects > policy.MaxRedirects:
			return ErrTooManyRedirects
		case playlists > maxPlaylists:
			return ErrTooManyPlaylists
		}
		if u, err = u.Resolve(next); err != nil {
			return fmt.Errorf("it leads to a URL that cannot be used: %w", err)
		}
	}
}

// heed returns nil for a success or redirect that may be used.
func (t *trip) heed(u streamurl.URL, answer refusal.Answer) error {
	if evidence, refused := refusal.Refused(answer); refused && !t.StatusPage {
		return t.optOut(store.CauseRefusal, evidence, u)
	}
	if answer.Status < http.StatusBadRequest {
		if evidence, found := refusal.NoIndex(answer.Header, policy.RobotsToken, time.Now()); found && !t.StatusPage {
			return t.optOut(store.CauseNoIndex, evidence, u)
		} else if found {
			t.out.NoIndex = evidence
		}
	}
	if answer.Status < http.StatusMultipleChoices || location(answer) != "" {
		return nil
	}
	return statusError(answer)
}

func statusError(answer refusal.Answer) *StatusError {
	busy, _ := refusal.Busy(answer)
	return &StatusError{Status: answer.Status, Busy: busy}
}

func location(answer refusal.Answer) string {
	if answer.Status/100 != 3 {
		return ""
	}
	return answer.Header.Get("Location")
}

func (t *trip) optOut(cause store.Cause, evidence string, u streamurl.URL) error {
	return errors.Join(ErrExcluded, t.gate.OptOuts.Refuse(optout.Refusal{Cause: cause, Evidence: evidence, URL: u, Stations: t.Stations}))
}
