package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/trace"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// maxPlaylists allows for a playlist of playlists, and then HLS with its master and variant.
const maxPlaylists = 4

// Visit is one read of a stream or status page, through whatever redirects and playlists lie on the way.
type Visit struct {
	URL streamurl.URL
	// Stations are whom it is for. Nothing is asked once none of them is shown. A probe of a URL that we
	// do not list has none. It stops at a refusal but records no opt-out, since the URL may be no stream at all.
	Stations []*store.Station
	// StatusPage makes a refusal rule out the page alone. A challenge still opts out.
	StatusPage bool
	// Direct takes a redirect for a missing page. MayBeAudio reads a status page as sparingly as a stream.
	Direct, MayBeAudio bool
	// Lead is set where URL is a playlist's entry from an earlier visit: it is the way there. Such a URL may
	// have expired, so its 401 or 403 is no refusal.
	Lead []store.Hop
	// Since is when the stations came, or came back. An older robots.txt is read again before it opts them out.
	Since time.Time
	// Expect is Outcome.Received of the last visit to this stream, or 0.
	Expect int
	// Patience is how long to wait for a connection to a busy address.
	Patience time.Duration
	// Yield is called before a wait that may be long, so that others can go ahead.
	Yield func()
	// Read is given the successful answer.
	Read func(*wire.Response) (Next, error)
	// Wire, if set, replaces the gate's. Trace, if set, is told each step.
	Wire  *wire.Client
	Trace func(trace.Step)
}

// Next is a playlist's entry to go on to. The zero value ends the visit.
type Next struct {
	URL string
	// Segment has only the start of an HLS segment asked for, and keeps its name out of every record.
	Segment bool
}

// Outcome is how a visit went.
type Outcome struct {
	Err error
	// Hops are the URLs on the way, without robots.txt. The last may not have been asked.
	Hops []store.Hop
	// Stream is the last of them that is no segment. Entry is the last that a playlist named.
	Stream, Entry streamurl.URL
	// Lead is the hops before Entry.
	Lead []store.Hop
	// Sent is when the last of them was dialled, or zero if none was. Bytes is their traffic.
	Sent  time.Time
	Bytes int
	// Received is what was read of the last answer.
	Received int
	// Traffic is an estimate of all that went over the wire, robots.txt included.
	Traffic int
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
	gate    *Gate
	urgent  bool // an operator is waiting for robots.txt
	segment bool // the way has reached an HLS segment
	// atRobots is set during a request for robots.txt.
	atRobots bool
	// handed is when we were given the present URL, if it may hold a token.
	handed time.Time
	// laterNoIndex came after a status page's redirect, which may have led to any page. It counts if that is a status page.
	laterNoIndex string
	turn         *origin // whose turn under a Crawl-delay it holds
	out          Outcome
}

// tokenLife is the least that a token in a URL is taken to last.
const tokenLife = 25 * time.Second

// mayHaveExpired reports whether a 401 or 403 could be our own doing, by asking late.
func (t *trip) mayHaveExpired() bool {
	return t.Lead != nil || !t.handed.IsZero() && time.Since(t.handed) > tokenLife
}

func (g *Gate) newTrip(v Visit) *trip {
	v.Wire = cmp.Or(v.Wire, g.Wire)
	return &trip{Visit: v, gate: g}
}

// recorded is a URL as it may be kept.
func (t *trip) recorded(u streamurl.URL) streamurl.URL {
	if t.segment {
		return u.At(u.Path()[:strings.LastIndexByte(u.Path(), '/')+1])
	}
	return u
}

func (t *trip) yield() {
	if t.Yield != nil {
		t.Yield()
	}
}

// Visit carries out v. It records any opt-out that it meets before it returns.
func (g *Gate) Visit(ctx context.Context, v Visit) Outcome {
	t := g.newTrip(v)
	t.out.Err = t.follow(ctx)
	if t.endTurn(); t.out.Err == nil {
		t.out.NoIndex = cmp.Or(t.out.NoIndex, t.laterNoIndex)
	}
	if !v.StatusPage {
		nums := make([]store.StationNum, len(v.Stations))
		for i, st := range v.Stations {
			nums[i] = st.Num
		}
		if err := g.Store.Led(nums, slices.Concat(v.Lead, t.out.Hops), t.out.Err == nil); err != nil {
			t.out.Err = errors.Join(t.out.Err, err)
		}
	}
	return t.out
}

func (t *trip) follow(ctx context.Context) error {
	redirects, playlists := 0, 0
	for u := t.URL; ; {
		hop, err := t.locate(ctx, u)
		if t.out.Hops = append(t.out.Hops, store.Hop{URL: t.recorded(u), Addr: hop.Addr}); !t.segment {
			t.out.Stream = u
		}
		if err != nil {
			return err
		}
		o := t.gate.origin(u.Origin())
		if t.turn != o {
			t.endTurn()
		}
		if err := t.obeyRobots(ctx, o, hop); err != nil {
			return err
		}
		var next Next
		before := playlists
		err = t.request(ctx, o, hop, false, func(resp *wire.Response, answer refusal.Answer) (err error) {
			if err := t.heed(u, answer); err != nil {
				return err
			}
			if next.URL = location(answer); next.URL != "" {
				redirects++
			} else if next, err = t.Read(resp); next.URL != "" {
				playlists++
			}
			return err
		})
		switch {
		case err != nil || next.URL == "":
			return err
		case redirects > policy.MaxRedirects:
			return ErrTooManyRedirects
		case playlists > maxPlaylists:
			return ErrTooManyPlaylists
		}
		if u, err = u.Resolve(next.URL); err != nil {
			return fmt.Errorf("it leads to a URL that cannot be used: %w", err)
		}
		if t.segment = t.segment || next.Segment; playlists > before && !t.segment {
			t.out.Entry, t.out.Lead = u, t.out.Hops
		}
		if t.handed = (time.Time{}); playlists > before || u.Target != u.Path() {
			t.handed = time.Now()
		}
	}
}

// heed returns nil for a success or redirect that may be used.
func (t *trip) heed(u streamurl.URL, answer refusal.Answer) error {
	if evidence, refused := refusal.Refused(answer); refused && !t.StatusPage && !t.mayHaveExpired() {
		return t.optOut(store.CauseRefusal, evidence, u)
	}
	if answer.Status < http.StatusBadRequest {
		if evidence, found := refusal.NoIndex(answer.Header, policy.RobotsToken, time.Now()); found && !t.StatusPage {
			return t.optOut(store.CauseNoIndex, evidence, u)
		} else if found && u == t.URL {
			t.out.NoIndex = evidence
		} else if found {
			t.laterNoIndex = evidence
		}
	}
	if answer.Status < http.StatusMultipleChoices || location(answer) != "" && !t.Direct {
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
	refused := fmt.Errorf("%w (%s: %s)", ErrExcluded, cause, evidence)
	if t.Stations == nil {
		return refused
	}
	return errors.Join(refused, t.gate.OptOuts.Refuse(optout.Refusal{Cause: cause, Evidence: evidence, URL: u, AboutServer: t.StatusPage || t.atRobots, Stations: t.Stations}))
}
