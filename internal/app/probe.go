package app

import (
	"cmp"
	"context"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/poller"
	"github.com/tuneping/tuneping/poller/trace"
)

// prober probes as the running server, whose identity always holds, or else as the query says.
func (s *services) prober(server *settings) func(context.Context, admin.ProbeQuery) (trace.Report, error) {
	return func(ctx context.Context, q admin.ProbeQuery) (trace.Report, error) {
		c := Config{Version: q.Version, Contact: q.Contact, PublicURL: q.PublicURL, SourceIPs: q.SourceIPs, AllowNet: "public"}
		if server != nil {
			c = server.Config
		}
		c.AllowNet = cmp.Or(q.AllowNet, c.AllowNet)
		set, err := c.botSettings()
		switch {
		case err != nil:
			return trace.Report{}, err
		case s.polling.wait() == nil:
			return poller.Probe(ctx, s.pollerConfig(set), q.URL)
		}
		set.wire.RootCAs = server.wire.RootCAs
		return s.polling.wait().Probe(ctx, q.URL, set.wire), nil
	}
}

func (s *services) pollerConfig(set settings) poller.Config {
	return poller.Config{Store: s.store, OptOuts: s.optOuts, Alerts: s.alerts, Connections: s.connections, Wire: set.wire, Budget: set.budget, Parse: s.titles.Parse}
}
