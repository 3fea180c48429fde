package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/httpapi/web"
	"github.com/tuneping/tuneping/poller/directory"
	"github.com/tuneping/tuneping/store"
)

// Serve polls, indexes and serves until ctx ends.
func Serve(ctx context.Context, c Config) (err error) {
	set, err := c.settings()
	if err != nil {
		return err
	}
	if err := checkSourceIPs(set.wire.SourceIPs); err != nil {
		return err
	}
	s, err := openServices(ctx, &set, store.Options{})
	if errors.Is(err, errRunning) {
		return fmt.Errorf("a tuneping server is already running on %s; stop it first, or give this one its own --data", set.DataDir)
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	return s.serve(ctx, set, false, func(url string) {
		if set.Domain != "" {
			url = set.PublicURL + ", listening on " + url
		}
		fmt.Fprintf(set.Out, "Tuneping is at %s\n", url)
		switch {
		case len(s.store.Stations()) > 0:
		case !set.directory.Off():
			fmt.Fprintf(set.Out, "It is fetching stations from %s. `tuneping status` shows how that goes.\n", set.directory)
		default:
			fmt.Fprintln(set.Out, "It has no stations yet. Add some with `tuneping station add URL` or `tuneping station import FILE`.")
		}
		if set.Contact == "" {
			set.Log.Warn("no --contact is set, so stations at public addresses are not read; give the e-mail address that operators can write to")
		}
		if set.PublicURL == "" {
			set.Log.Warn("no --public-url is set, so station operators cannot reach /bot")
		}
	})
}

// serve runs every long-lived part. ready is called once both listeners are up.
func (s *services) serve(ctx context.Context, set settings, demo bool, ready func(url string)) error {
	public, err := listenTCP(set.Listen)
	if err != nil {
		return err
	}
	defer public.Close()
	socket, err := listenSocket(s.store.Dir())
	if err != nil {
		return dataDirError(s.store.Dir(), err)
	}
	defer socket.Close()

	s.polling = &polling{loaded: make(chan struct{})}
	url, started := "http://"+public.Addr().String(), time.Now().UTC()
	if set.Domain != "" {
		public, url = set.secured(public), "https://"+public.Addr().String()
	}
	var requests precedence
	site, err := s.siteServer(set, started, demo, &requests)
	if err != nil {
		return err
	}
	info := &admin.ServerInfo{
		URL: url, Started: started, Version: set.Version, Contact: set.Contact, AbuseContact: set.AbuseContact,
		PublicURL: set.PublicURL, RDNSName: set.RDNSName, SourceIPs: set.wire.SourceIPs, NextSourceIPs: set.nextSourceIPs,
		UserAgent: set.wire.UserAgent, AllowNet: set.AllowNet, Directory: set.directory.String(),
	}
	commands := newHTTPServer(requests.give(s.adminHandler(&set, info)), s.log)
	pollerConfig := s.pollerConfig(set)
	pollerConfig.Busy = requests.busy

	syncer := &directory.Syncer{Store: s.store, Alerts: s.alerts, Log: s.log, Source: set.directory, Choice: set.Choice, Wire: set.wire}
	group, ctx := errgroup.WithContext(ctx)
	if matcher := s.matcher(&set); matcher != nil {
		info.MusicBrainz = matcher.URL
		group.Go(func() error { return matcher.Run(ctx) })
	}
	for _, run := range []func(context.Context) error{
		s.search.Run, s.optOuts.Run, s.alerts.Run, syncer.Run, s.watchDisk, s.titles.Run, s.wishlists.Run,
		func(ctx context.Context) error { return s.polling.run(ctx, pollerConfig) },
		func(ctx context.Context) error { return s.store.Run(ctx, s.log) },
		func(ctx context.Context) error { return s.watchdog.run(ctx, s.polling.pace, s.store.Together) },
		func(ctx context.Context) error { return s.store.KeepHistory(ctx, set.KeepHistory, s.log) },
		func(ctx context.Context) error { return s.connections.Run(ctx, s.log) },
		func(ctx context.Context) error { return serveHTTP(ctx, site, public) },
		func(ctx context.Context) error { return serveHTTP(ctx, commands, socket) },
	} {
		group.Go(func() error { return run(ctx) })
	}
	group.Go(func() error {
		preload(ctx, s.store.MainFile(), filepath.Join(s.store.Dir(), store.IndexDir))
		return nil
	})
	ready(url)
	return group.Wait()
}

// registerPublic adds everything that is served over TCP.
func (s *services) registerPublic(mux httpapi.Mux, set settings, started time.Time, demo bool) error {
	limits := visitor.NewLimits(int(set.RateLimit), visitorConnections())
	if set.Metrics {
		mux.HandleFunc("GET /metrics", s.metricsHandler().ServeHTTP)
	}
	return web.Register(mux, web.Config{
		Store: s.store, Search: s.search, OptOuts: s.optOuts, Robots: s.polling, Log: s.log, Limits: limits,
		Wishlists: s.wishlists, API: s.registerAPI(mux, set.Config, limits),
		Instance: web.Instance{
			Version: set.Version, UserAgent: set.wire.UserAgent, PublicURL: set.PublicURL,
			Contact: set.Contact, AbuseContact: set.AbuseContact, Operator: set.Operator, RDNSName: set.RDNSName,
			SourceIPs: set.wire.SourceIPs, NextSourceIPs: set.nextSourceIPs, Started: started, Demo: demo, Directory: !set.directory.Off(),
		},
	})
}
