package poller_test

import (
	"context"
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/wire"
)

// outOfFiles cannot open a socket while it is full.
type outOfFiles struct {
	wire.Dialer
	full    atomic.Bool
	refused atomic.Int64
}

func (d *outOfFiles) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if d.full.Load() {
		d.refused.Add(1)
		return nil, &net.OpError{Op: "dial", Err: os.NewSyscallError("socket", syscall.EMFILE)}
	}
	return d.Dialer.DialContext(ctx, network, address)
}

func TestRunningOutOfFilesIsToldAndBlamedOnNoStation(t *testing.T) {
	simulate(t, func(r *rig) {
		dialer := &outOfFiles{Dialer: r.net}
		r.wire.Dialer = dialer
		r.restart()
		st := r.station(r.host(radiosim.Web, "radio.example"), "/live")
		r.wait(5 * time.Minute)
		dialer.full.Store(true)
		r.wait(time.Hour)
		health, _, err := r.store.StreamHealth().Get(st.URL.String())
		if r.check(err); dialer.refused.Load() == 0 || health.Failures > 0 || r.alerted("no file descriptors") == 0 {
			t.Errorf("after %d refusals: %+v, with alerts %q", dialer.refused.Load(), health, r.alerts)
		}
		dialer.full.Store(false)
		r.wait(6 * time.Minute)
		if play := r.onAir(st); time.Since(play.First) > 6*time.Minute {
			t.Errorf("reading did not resume: %+v", play)
		}
	})
}
