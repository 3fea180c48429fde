package poller_test

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
)

func TestADirectoryOfEveryKindGetsItsOwnTitles(t *testing.T) {
	t.Parallel()
	simulate(t, func(r *rig) {
		records, err := radiosim.DirectoryForTests(1200)
		r.check(err)
		r.wire.Allow, err = wire.ParseAllowList("127.0.0.0/8")
		r.check(err)
		world := radiosim.NewWorld(records, 3)
		r.net.SetRetention(false)
		world.Serve(r.net, r.trust())
		details := make([]store.Details, len(records))
		for i, record := range records {
			details[i] = store.Details{ID: record.StationUUID, Name: record.Name, URL: r.parse(record.URL)}
		}
		puts, err := r.store.PutStations(details)
		r.check(err)
		ctx, stop := context.WithTimeout(context.Background(), 8*time.Minute)
		defer stop()
		r.check(r.connections.Run(ctx, slog.New(slog.DiscardHandler))) // until then; a whole directory would overflow its queue
		synctest.Wait()

		titled, right, methods, missed := 0, 0, map[string]int{}, map[string]int{}
		for i, truth := range world.Stations {
			st := puts[i].Station
			// A play is right if it was on air in the minute before it was seen.
			wasOnAir := func(p store.Play, at time.Time) bool {
				return slices.ContainsFunc([]time.Duration{0, 30 * time.Second, time.Minute}, func(ago time.Duration) bool {
					return title.Same(p.Raw, truth.TitleAt(at.Add(-ago)))
				})
			}
			page, err := r.store.StationPlays(st.Num, store.Window{Limit: 100})
			r.check(err)
			for _, p := range page.Plays {
				if p.Kind != store.KindAd && !wasOnAir(p, p.First) {
					t.Errorf("%s (%s) has %q by %s, not %q", st.URL, truth.Kind, p.Raw, r.onAir(st).Method, truth.TitleAt(p.First))
				}
			}
			if shown := r.store.Shown(st.Num); shown == (truth.Expect == radiosim.Refuses) {
				t.Errorf("%s (%s, %s) is shown: %v; %+v %+v", st.URL, truth.Kind, truth.Expect, shown, r.store.ExclusionOf(st.Num), r.health(st))
			}
			if truth.Expect != radiosim.Titled {
				continue
			}
			titled++
			if now := r.onAir(st); !now.Stale(time.Now()) && wasOnAir(now, now.Last) {
				right++
				methods[now.Method]++
			} else {
				missed[truth.Kind+": "+r.health(st).Reason]++
			}
		}
		t.Logf("%d of %d stations with a title have the right one (%.2f%%), by %v", right, titled, 100*float64(right)/float64(titled), methods)
		for _, kind := range slices.Sorted(maps.Keys(missed)) {
			t.Logf("missed %d: %s", missed[kind], kind)
		}
		r.expectCount("stations with the right title", right, max(1, (titled*99+99)/100), titled)
	})
}
