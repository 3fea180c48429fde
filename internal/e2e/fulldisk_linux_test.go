package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestPollingPausesWhileNothingCanBeWritten(t *testing.T) {
	t.Parallel()
	var reads atomic.Int64
	station := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/live" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "audio/mpeg")
		w.Header().Set("Icy-Metaint", "16")
		title := fmt.Sprintf("StreamTitle='Mira Voss - Tide %c';", 'A'+reads.Add(1))
		_, _ = io.WriteString(w, strings.Repeat("\xff", 16)+"\x04"+title+strings.Repeat("\x00", 200))
	}))
	defer station.Close()
	tp := newTuneping(t)
	id := tp.add(station.URL+"/live", "Quay FM")
	tp.run("station", "follow", id)
	tp.serve()
	plays := func() int { return len(tp.rows("/v1/stations/" + id + "/history")) }
	eventually(t, "a play is shown", func() bool { return plays() > 0 })

	// A limit on the size of files makes writes fail as a full disk does, and needs no root.
	limitFiles := func(size uint64) {
		must(t, unix.Prlimit(tp.server.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	limitFiles(0)
	eventually(t, "the admin is alerted", func() bool { return strings.Contains(tp.run("status"), "Polling pauses") })
	before := reads.Load()
	time.Sleep(35 * time.Second) // longer than a followed station's interval
	if status, _ := tp.get("/healthz"); status != http.StatusServiceUnavailable || reads.Load() != before || plays() == 0 {
		t.Errorf("/healthz answers %d, after %d more reads, with %d plays shown", status, reads.Load()-before, plays())
	}

	limitFiles(unix.RLIM_INFINITY)
	eventually(t, "polling goes on, and every title read is a play", func() bool { return reads.Load() > before && int64(plays()) == reads.Load() })
	tp.run("check")
}
