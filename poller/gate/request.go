package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"

	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
	"github.com/tuneping/tuneping/store/streamurl"
)

// locate finds the address for u. An excluded host is not even looked up, and one excluded address
// speaks for all that its name has.
func (t *trip) locate(ctx context.Context, u streamurl.URL) (store.Hop, error) {
	hop := store.Hop{URL: u}
	if t.gate.excluded(hop, t.Stations) {
		return hop, ErrExcluded
	}
	if u.IsDirectory() {
		return hop, &wire.NotAllowedError{Host: u.Host, Why: "is the station directory, which would count a request as a click"}
	}
	addrs, err := t.Wire.Resolve(ctx, u.Host)
	if err != nil {
		if dns := (*net.DNSError)(nil); timedOut(err) || errors.As(err, &dns) && !dns.IsNotFound {
			t.out.Silence = &Silence{Who: u.Host}
		}
		return hop, err
	}
	for _, hop.Addr = range addrs {
		if t.gate.Store.Excluded(hop) != nil {
			return hop, ErrExcluded
		}
	}
	hop.Addr = addrs[0]
	return hop, nil
}

// permit is asked before every wait and again after it, the last time on the open connection.
func (t *trip) permit(o *origin, a *address, hop store.Hop, forRobots bool) error {
	g, now := t.gate, time.Now()
	if g.excluded(hop, t.Stations) {
		return ErrExcluded
	}
	g.mu.Lock()
	record, rules, pausedUntil := o.originRecord, o.rules, a.PausedUntil
	g.mu.Unlock()
	switch {
	case now.Before(record.NotBefore):
		return retryAfter(record.NotBefore)
	case now.Before(pausedUntil):
		return &WaitError{Until: pausedUntil, Reason: "its address stopped answering and is paused", Failing: true}
	case forRobots:
		return nil
	case record.Failures > 0:
		return robotsFailing(record)
	}
	if allowed, _ := rules.Check(hop.URL.Target); !allowed {
		return ErrDisallowed
	}
	return nil
}

func retryAfter(until time.Time) error {
	return &WaitError{Until: until, Reason: "the server asked us to wait, with Retry-After"}
}

// request is the one place where a station is dialled. handle sees no challenge and no Retry-After.
func (t *trip) request(ctx context.Context, o *origin, hop store.Hop, forRobots bool, handle func(*wire.Response, refusal.Answer) error) error {
	t.atRobots = forRobots
	defer func() { t.atRobots = false }()
	g := t.gate
	a := g.address(hop.Addr)
	permit := func() error { return t.permit(o, a, hop, forRobots) }
	if err := permit(); err != nil {
		return err
	}
	paced, err := t.pace(ctx, o, forRobots)
	if err != nil {
		return err
	}
	var ex wire.Exchange
	defer func() { paced(ex.Connected) }()
	if err := t.takeSlot(ctx, a); err != nil {
		return err
	}
	defer func() { a.giveSlotBack(ex.Connected) }()
	ctx, land := g.takeOff(ctx, hop, t.Stations)
	defer land()
	if err := permit(); err != nil {
		return err
	}

	start := time.Now()
	req := wire.Request{URL: hop.URL, Addr: hop.Addr, Stream: !forRobots && (!t.StatusPage || t.MayBeAudio), Expect: t.Expect, Ready: permit}
	endpoint, server := hop.URL.Path(), ""
	if t.segment && !forRobots {
		req.Limit, endpoint = policy.SegmentBytes, t.recorded(hop.URL).Path()
	}
	ex, err = t.Wire.Do(ctx, req, func(resp *wire.Response) error {
		server = resp.Header.Get("Server")
		answer, err := t.screen(o, hop.URL, resp)
		if err != nil {
			return err
		}
		return handle(resp, answer)
	})
	if !ex.Connected && outOfResources(err) {
		// Nothing left this machine. It is as if the address were busy, but for the pause.
		g.starved()
		t.out.Crowded = hop.Addr
		return errors.Join(ErrCrowded, sleepUntil(ctx, time.Now().Add(time.Second)))
	}
	g.Connections.Add(connlog.Entry{
		At: start, Addr: netip.AddrPortFrom(hop.Addr, hop.URL.Port), Host: hop.URL.Host,
		Endpoint: endpoint, Status: ex.Status, Bytes: ex.Bytes,
	})
	t.traceRequest(hop, ex, server, err)
	if t.out.Traffic += ex.Traffic; !forRobots {
		t.out.Sent, t.out.Received = start, ex.Received
		t.out.Bytes += ex.Bytes
	}
	if ctx.Err() != nil && err != nil {
		// We cut it ourselves, which says nothing about the server.
		return errors.Join(permit(), ctx.Err())
	}

	if ex.Connected || errors.Is(err, syscall.ECONNREFUSED) {
		t.out.Alive = true
	} else {
		t.out.Silence = &Silence{Who: hop.Addr.String(), Local: ourFault(err)}
	}
	g.noteAnswer(a, hop.URL.Host, ex.Status != 0, ex.Status == 0 && timedOut(err))
	return err
}

// screen deals with what any answer may say, whatever was asked: a challenge, or a time to stay away.
func (t *trip) screen(o *origin, u streamurl.URL, resp *wire.Response) (refusal.Answer, error) {
	answer := refusal.Answer{Proto: resp.Proto, Status: resp.Status, Reason: resp.Reason, Header: resp.Header}
	wait, mustWait := refusal.RetryAfter(answer, time.Now())
	until := time.Now().Add(wait)
	if mustWait = mustWait && wait > 0; mustWait {
		t.gate.editOrigin(o, func() {
			if until.After(o.NotBefore) {
				o.NotBefore = until
			}
		})
		// It holds in memory either way, and the writer reports a failing disk.
		_ = t.gate.Store.Flush()
	}
	if refusal.WantsBody(resp.Status, resp.Header) {
		// The reset that follows a full server's answer must not hide the answer.
		var err error
		answer.Body, err = io.ReadAll(io.LimitReader(resp.Body, refusal.BodyLimit))
		resp.Body = io.MultiReader(bytes.NewReader(answer.Body), resp.Body)
		if err != nil && resp.Status < http.StatusMultipleChoices {
			return answer, fmt.Errorf("the answer was cut off: %w", err)
		}
	}
	if evidence, challenged := refusal.Challenge(answer); challenged {
		return answer, t.optOut(store.CauseChallenge, evidence, u)
	}
	if mustWait {
		return answer, retryAfter(until)
	}
	return answer, nil
}

func outOfResources(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOBUFS) || errors.Is(err, syscall.ENOMEM)
}

func (g *Gate) starved() {
	g.starving.Do(func() {
		g.Alerts.Alert("overload", "This machine has no file descriptors or memory left for connections, so stations are read less often. "+
			"Raise the limit on open files, or take fewer stations with --max-stations.")
	})
}
