package poller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/trace"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// probeTimeout bounds a probe that must wait out a Crawl-delay or a crowded address.
const probeTimeout = 2 * time.Minute

// Probe reads one stream through the gate of the running poller, as client says.
func (p *Poller) Probe(ctx context.Context, u streamurl.URL, client wire.Config) trace.Report {
	report := probe(ctx, p.gate, u, wire.NewClient(client))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.charge(report.Bytes)
	return report
}

// Probe reads one stream while no poller runs. The gate remembers what servers asked of earlier runs.
func Probe(ctx context.Context, config Config, u streamurl.URL) (trace.Report, error) {
	g, err := config.gate(newChance(config.Seed), func() bool { return false }, func(origin string) (streams []gate.Stream) {
		for _, st := range config.Store.Stations() {
			if st.URL.Origin() == origin {
				streams = append(streams, gate.Stream{URL: st.URL, Stations: []*store.Station{st}})
			}
		}
		return streams
	})
	if err != nil {
		return trace.Report{}, err
	}
	return probe(ctx, g, u, g.Wire), nil
}

type prober struct {
	trace.Report
	gate    *gate.Gate
	visit   gate.Visit
	station *store.Station
}

func probe(ctx context.Context, g *gate.Gate, u streamurl.URL, client *wire.Client) trace.Report {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	r := &prober{gate: g, station: &store.Station{}, Steps: []trace.Step{}, Redirects: []string{}}
	r.visit = gate.Visit{URL: u, Patience: 2 * policy.RequestTimeout, Wire: client, Trace: func(step trace.Step) { r.Steps = append(r.Steps, step) }}
	for _, st := range g.Store.Stations() {
		if st.URL == u {
			r.station, r.visit.Stations = st, append(r.visit.Stations, st)
		}
	}

	heard, out := listen(ctx, g, r.visit, &shortcut{}, 0)
	r.Bytes, r.Server, r.Method = out.Traffic, string(heard.software), heard.Method
	for _, hop := range out.Hops[1:] {
		r.Redirects = append(r.Redirects, hop.URL.String())
	}
	for _, step := range r.Steps {
		r.Robots = cmp.Or(step.Robots, r.Robots)
	}
	switch {
	case out.Err != nil:
		r.Problem = explainProbe(g.Store, &out)
	case heard.Ad:
		r.Problem = "the connection starts with an advert"
	default:
		r.Problem = "the stream's title is empty"
	}
	if answered(&out) {
		if out.Err == nil {
			r.step("title", out.Stream, "in the stream, by %s: %q", heard.Method, heard.Raw)
		}
		r.setTitle(heard.Raw, heard.Ad)
		r.tryPages(ctx, &heard, out.Stream)
	}
	return r.Report
}

func (r *prober) step(kind string, u streamurl.URL, format string, args ...any) {
	r.Steps = append(r.Steps, trace.Step{Kind: kind, URL: u.String(), Text: fmt.Sprintf(format, args...)})
}

func (r *prober) setTitle(raw string, ad bool) {
	t := parseWithoutHabits(r.station, raw, ad)
	if t.Text == "" {
		return
	}
	if r.RawTitle, r.RawTitleBase64 = t.Text, nil; raw != t.Text {
		r.RawTitleBase64 = []byte(raw)
	}
	if r.Artist, r.Title, r.Classification = t.Artist, t.Name, t.Kind.String(); !ad {
		r.Problem = ""
	}
}

// tryPages looks for a status endpoint as the scheduler would, and leaves alone those that it knows to be missing.
func (r *prober) tryPages(ctx context.Context, heard *hearing, stream streamurl.URL) {
	pages := newPageRows(r.gate.Store)
	for _, u := range candidates(r.station.StatusURL, heard) {
		record, _, _ := pages.Get(u.String())
		if time.Now().Before(record.MissingUntil) {
			r.step("verdict", u, "not asked, since it was missing lately")
			continue
		}
		var read pageRead
		visit := pageVisit(u, &read)
		mount, endpoint, preferred := reader.MountAt(u, stream), &read.endpoint, u == r.station.StatusURL
		if endpoint.One != nil && !preferred {
			if one := endpoint.One(u, reader.Mount{Path: mount}); one.Path() == u.Path() {
				visit.URL = one
			}
		}
		visit.Stations, visit.Patience, visit.Wire, visit.Trace = r.visit.Stations, r.visit.Patience, r.visit.Wire, r.visit.Trace
		out := r.gate.Visit(ctx, visit)
		r.Bytes += out.Traffic
		listed := newListing(&read).find(mount, heard.name, func(only *reader.Mount) bool { return renamed(u, r.station.StatusURL, heard, only) })
		switch {
		case out.Err != nil:
			r.step("verdict", u, "of no use: %s", gate.Explain(out.Err))
		case out.NoIndex != "" && endpoint.OwnNoIndex:
			r.step("verdict", u, "of no use: %v", errNoIndex)
		case listed == nil:
			r.step("verdict", u, "it does not list %s", mount)
		case out.NoIndex != "":
			refuseServed(r.gate.OptOuts, u, out.NoIndex, r.visit.Stations)
			r.Report = trace.Report{Steps: r.Steps, Redirects: r.Redirects, Bytes: r.Bytes, Problem: "its status page opts it out with " + out.NoIndex}
			return
		case !preferred && compare(heard, listed, endpoint, mount) != agrees:
			r.step("verdict", u, "it says %q, which the stream does not confirm", listed.Raw)
		default:
			r.step("verdict", u, "it says %q, and would be read in place of the stream", listed.Raw)
			r.Method, r.Source = endpoint.Method, u.String()
			r.setTitle(listed.Raw, false)
			return
		}
	}
}

func explainProbe(s *store.Store, out *gate.Outcome) string {
	if i := slices.IndexFunc(out.Hops, func(hop store.Hop) bool { return s.Excluded(hop) != nil }); i >= 0 {
		e := s.Excluded(out.Hops[i])
		return fmt.Sprintf("the %s %s opted out (%s)", e.Scope, e.Target, strings.TrimSuffix(string(e.Cause)+": "+e.Evidence, ": "))
	}
	if wait, ok := errors.AsType[*gate.WaitError](out.Err); ok {
		return wait.Reason + "; nothing is asked there before " + wait.Until.UTC().Format(time.RFC3339)
	}
	return gate.Explain(out.Err)
}
