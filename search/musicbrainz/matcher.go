package musicbrainz

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/tuneping/tuneping/store"
)

const (
	// gap runs from an answer to the next request, so that no delay on the way brings two closer at the server.
	gap                   = 1100 * time.Millisecond
	firstWait, longerWait = 5 * time.Second, time.Hour
	idleWait              = time.Minute
	missDays              = 90
	// batchSize tracks share one pass over all tracks and one commit.
	batchSize = 30
	// loudAfter failures in a row are worth a line in the log. A good client gets a 503 now and then.
	loudAfter = 5
)

// Matcher looks tracks up, the most played first, one at a time.
type Matcher struct {
	Store  *store.Store
	Client *http.Client
	// URL comes from ParseSource. UserAgent must say how to reach the operator.
	URL, UserAgent string
	Log            *slog.Logger
}

// run is the state of one Run.
type run struct {
	*Matcher
	status Status
	sound  bool // the last request was answered
}

// Run works until ctx ends, and always returns nil: a failure is waited out, and State tells of it.
func (m *Matcher) Run(ctx context.Context) error {
	if m.URL == "" {
		return nil
	}
	r := run{Matcher: m}
	if r.status, _ = State(m.Store); r.status.Source != m.URL {
		r.setStatus(Status{})
	}
	for logged := false; ctx.Err() == nil; {
		tracks, err := m.Store.TracksToLookUp(batchSize, time.Now().AddDate(0, 0, -missDays))
		if found := r.lookUp(ctx, tracks); len(found) > 0 {
			err = m.Store.PutMatches(found)
		}
		if err != nil && !logged {
			m.Log.Error("cannot keep MusicBrainz's matches", "error", err)
		}
		if logged = err != nil; err != nil {
			sleep(ctx, longerWait)
		} else if len(tracks) == 0 {
			sleep(ctx, idleWait)
		}
	}
	return nil
}

// lookUp gives the matches and misses that it got before ctx ended or a long wait began.
func (r *run) lookUp(ctx context.Context, tracks []*store.Track) (found []store.Match) {
	for len(tracks) > 0 && (r.sound || len(found) == 0) && sleep(ctx, max(gap, time.Until(r.status.WaitingUntil))) {
		t := tracks[0]
		hits, failed := r.search(ctx, t)
		switch {
		case failed == nil:
			found = append(found, choose(t, hits))
			r.succeeded()
		case ctx.Err() != nil && !failed.busy:
			return found
		case failed.rejected && r.sound:
			// The server works, so it is this title. Two in a row are not believed.
			found, r.sound = append(found, store.Match{Track: t.Num}), false
		default:
			r.failed(failed)
		}
		// After any other failure the next track is tried, in case this one is the cause.
		if failed == nil || !failed.busy {
			tracks = tracks[1:]
		}
	}
	return found
}

func (r *run) succeeded() {
	if r.sound = true; r.status.Failures >= loudAfter {
		r.Log.Info("MusicBrainz answers again")
	}
	if r.status.Failures > 0 {
		r.setStatus(Status{})
	}
}

func (r *run) failed(f *failure) {
	wait := max(f.retryAfter, min(firstWait<<min(r.status.Failures, 10), longerWait))
	r.sound = false
	r.setStatus(Status{Problem: f.problem, Failures: r.status.Failures + 1, WaitingUntil: time.Now().Add(wait).UTC()})
	if r.status.Failures == loudAfter {
		r.Log.Warn("MusicBrainz does not answer; asking less often", "problem", f.problem)
	}
}

func (r *run) setStatus(status Status) {
	status.Source = r.URL
	r.status = status
	statusTable(r.Store).Put(statusKey, status)
	// A wait must outlast a crash. The store itself reports a commit that fails.
	_ = r.Store.Flush()
}

// sleep reports whether ctx outlasted it.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
