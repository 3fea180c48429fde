package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/pprof"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/directory"
	"github.com/tuneping/tuneping/poller/learn"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
)

const (
	// lockPatience is how long to wait for a command that has the data directory to itself.
	lockPatience = 30 * time.Second
	alertTimeout = 20 * time.Second
)

// errRunning means that a server has the data directory.
var errRunning = errors.New("a server is running")

// services are the parts that both a server and a lone command need.
type services struct {
	log         *slog.Logger
	store       *store.Store
	connections *connlog.Log
	alerts      *notify.Admin
	optOuts     *optout.List
	search      *search.Index
	titles      *learn.Reader
	wishlists   *wishlist.Service
	polling     *polling
	watchdog    watchdog
}

// openServices takes from a lone command only DataDir and Log.
func openServices(ctx context.Context, set *settings, options store.Options) (*services, error) {
	dir, log := set.DataDir, set.Log
	st, err := openStore(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	s := &services{log: log, store: st}
	if s.titles, err = learn.Open(st, log); err != nil {
		return nil, errors.Join(err, st.Close())
	}
	if s.connections, err = connlog.Open(filepath.Join(dir, store.ConnectionsDir)); err != nil {
		return nil, errors.Join(dataDirError(dir, err), st.Close())
	}
	// The admin typed this URL, so --allow-net does not apply to it.
	s.alerts = notify.NewAdmin(st, log, set.Alert, &http.Client{Timeout: alertTimeout})
	s.optOuts = optout.New(st, s.alerts, func() { s.polling.settle() })
	s.search = search.Open(st, log)
	s.wishlists = s.openWishlists(set)
	if err := s.optOuts.ApplyDue(); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *services) close() error {
	return errors.Join(s.search.Close(), s.connections.Close(), s.store.Close())
}

// openStore waits while another command has the lock, and gives errRunning when a server has it.
func openStore(ctx context.Context, dir string, options store.Options) (*store.Store, error) {
	makePrivateIfEmpty(dir)
	for giveUp := time.Now().Add(lockPatience); ; {
		if serverAnswers(ctx, dir) {
			return nil, errRunning
		}
		st, err := store.Open(dir, options)
		switch {
		case err == nil:
			return st, nil
		case !errors.Is(err, store.ErrLocked):
			return nil, dataDirError(dir, err)
		case time.Now().After(giveUp):
			return nil, fmt.Errorf("another tuneping command is using %s; wait for it to end and try again", dir)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// makePrivateIfEmpty leaves alone a directory that may hold somebody else's files. Ours are private in any case.
func makePrivateIfEmpty(dir string) {
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
		if info, err := os.Stat(dir); err == nil {
			_ = os.Chmod(dir, info.Mode().Perm()&^0o077)
		}
	}
}

func dataDirError(dir string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		advice := "fix its owner or permissions, or choose another with --data"
		if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
			advice = "choose a writable directory with --data"
		}
		return fmt.Errorf("cannot write to the data directory %s (%w); %s", dir, cause.Err, advice)
	}
	return fmt.Errorf("cannot open the data directory %s: %w", dir, err)
}

func (s *services) registerAPI(mux httpapi.Mux, c Config, limits visitor.Limits) *huma.OpenAPI {
	return httpapi.Register(mux, httpapi.Config{Store: s.store, Search: s.search, Wishlists: s.wishlists, Version: c.Version, PublicURL: c.PublicURL, Log: s.log, Limits: limits, Stalled: s.watchdog.stalled})
}

// adminHandler is served on the Unix socket or in-process, never over TCP.
// Both arguments are nil in a lone command.
func (s *services) adminHandler(set *settings, server *admin.ServerInfo) http.Handler {
	mux, c := http.NewServeMux(), Config{}
	if set != nil {
		c = set.Config
	}
	s.registerAPI(mux, c, visitor.Limits{})
	admin.Register(mux, admin.Config{
		Store: s.store, Search: s.search, OptOuts: s.optOuts, Alerts: s.alerts, Connections: s.connections,
		Titles: s.titles, Wishlists: s.wishlists, Clean: directory.Clean, Probe: s.prober(set), Traffic: s.traffic, Server: server, Pace: s.polling.pace,
	})
	mux.Handle("GET /metrics", s.metricsHandler())
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	return mux
}
