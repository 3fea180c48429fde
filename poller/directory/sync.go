package directory

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net"
	"time"
	"uuid"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
)

const (
	syncEvery  = 24 * time.Hour
	maxBackoff = 2 * time.Hour
	// An answer under this share of the last is not believed whole, until it has been so for smallerFor.
	leastPercent = 85
	smallerFor   = 7 * 24 * time.Hour
)

// Syncer keeps the store's stations in step with a directory.
type Syncer struct {
	Store  *store.Store
	Alerts optout.Alerter
	Log    *slog.Logger
	Source Source
	Choice Choice
	Wire   wire.Config
	// SRV defaults to the system's resolver.
	SRV SRVResolver
}

// Run syncs daily until ctx ends. A restart does not sync again, unless the settings changed or the source is a file.
func (s *Syncer) Run(ctx context.Context) error {
	state, err := s.Store.DirectoryState().Get()
	if err != nil || s.Source.Off() {
		return err
	}
	if s.SRV == nil {
		s.SRV = net.DefaultResolver
	}
	settings := fmt.Sprint(s.Source, s.Choice)
	wait := min(time.Until(state.Synced.Add(syncEvery)), syncEvery)
	if state.Settings != settings || s.Source.file != "" {
		wait = 0
	}
	for failures := 0; ; s.Store.DirectoryState().Put(state) {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
		err := s.sync(ctx, &state)
		switch {
		case ctx.Err() != nil:
		case err == nil:
			failures, wait, state.Settings = 0, syncEvery, settings
		default:
			failures++
			wait, state.Problem = min(policy.Backoff(failures), maxBackoff), "it cannot be read: "+err.Error()
			if failures == 1 {
				s.Alerts.Alert("directory", fmt.Sprintf("The station directory cannot be read (%v). The %d stations already here are still polled, and it will be tried again.",
					err, len(s.Store.Stations())))
			}
		}
	}
}

func (s *Syncer) sync(ctx context.Context, state *store.DirectoryState) (err error) {
	var f *File
	if s.Source.file != "" {
		f, err = s.Source.readFile()
	} else {
		f, err = s.download(ctx, state)
	}
	if err != nil {
		return err
	}
	now, records := time.Now(), len(f.Stations)
	// The loss of one station is never sharp, however short the list.
	whole := records > 0 && (records*100 >= state.Records*leastPercent || records == state.Records-1 ||
		!state.SmallerSince.IsZero() && now.Sub(state.SmallerSince) >= smallerFor)
	for i := range f.Stations {
		// An id of its own lets a station keep a corrected URL.
		if d := &f.Stations[i]; d.ID == "" {
			d.ID = idOf(d.URL.String())
		}
	}
	chosen := s.Choice.choose(s.Store, f.Stations, whole)
	done, err := s.Store.Sync(f.Stations, func(i int) bool { return chosen[i] }, whole)
	if err != nil {
		return err
	}
	s.Log.Info("synced the station directory", "records", records, "unusable", len(f.Skipped), "added", done.Added, "updated", done.Updated, "unlisted", done.Unlisted)
	if state.Synced, state.Problem = now, ""; whole {
		state.Records, state.SmallerSince = records, time.Time{}
		return nil
	}
	state.Problem = fmt.Sprintf("it lists only %d stations where it had %d, so none is dropped unless that lasts %d days", records, state.Records, smallerFor/syncEvery)
	if state.SmallerSince.IsZero() {
		state.SmallerSince = now
		s.Alerts.Alert("directory", "The station directory shrank: "+state.Problem+".")
	}
	return nil
}

// idOf is a UUID of version 8, made from the URL.
func idOf(url string) string {
	sum := sha256.Sum256([]byte(url))
	sum[6], sum[8] = sum[6]&0x0f|0x80, sum[8]&0x3f|0x80
	return uuid.UUID(sum[:]).String()
}
