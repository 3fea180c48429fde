package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// settableNow is time.Now's first line, with the seconds in a file added to the wall clock alone, as by `date -s`.
const settableNow = `sec, nsec, mono := runtimeNow()
	if path, _ := syscall.Getenv("TUNEPING_TEST_CLOCK"); path != "" {
		var text [32]byte
		fd, _ := syscall.Open(path, syscall.O_RDONLY, 0)
		n, _ := syscall.Read(fd, text[:])
		syscall.Close(fd)
		by, _ := atoi(string(text[:max(n, 0)]))
		sec += int64(by)
	}`

// withSettableClock builds the binary over a changed package time, since a test may not set the machine's clock.
func withSettableClock(t *testing.T, tp *tuneping) (set func(by time.Duration)) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	out, err := exec.Command("go", "list", "-f", "{{.Dir}}", "time").Output()
	must(t, err)
	original := filepath.Join(strings.TrimSpace(string(out)), "time.go")
	source, err := os.ReadFile(original)
	must(t, err)
	changed := strings.NewReplacer("sec, nsec, mono := runtimeNow()", settableNow, "import (", "import (\n\"syscall\"").Replace(string(source))
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {original: in("time.go")}})
	must(t, err)
	must(t, os.WriteFile(in("time.go"), []byte(changed), 0o600))
	must(t, os.WriteFile(in("overlay.json"), overlay, 0o600))
	if out, err := exec.Command("go", "build", "-overlay", in("overlay.json"), "-o", in("tuneping"), "../..").CombinedOutput(); strings.Contains(string(out), "GOMODCACHE") {
		lacking(t, "a Go installed outside the module cache")
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	tp.binary, tp.env = in("tuneping"), append(tp.env, "TUNEPING_TEST_CLOCK="+in("clock"))
	return func(by time.Duration) {
		must(t, os.WriteFile(in("next"), fmt.Append(nil, int(by.Seconds())), 0o600))
		must(t, os.Rename(in("next"), in("clock")))
	}
}

func TestAClockThatJumpsNeitherFloodsNorStallsNorLosesPlays(t *testing.T) {
	t.Parallel()
	const year = 365 * 24 * time.Hour
	var mu sync.Mutex
	var asked []time.Time
	robots := 0
	station := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path != "/live" {
			robots += strings.Count(r.URL.Path, "robots")
			http.NotFound(w, r)
			return
		}
		asked = append(asked, time.Now())
		w.Header().Set("Content-Type", "audio/mpeg")
		w.Header().Set("Icy-Metaint", "16")
		_, _ = io.WriteString(w, fmt.Sprintf("%s\x04StreamTitle='Mira Voss - Tide %c';%s", strings.Repeat("\xff", 16), 'A'+len(asked), strings.Repeat("\x00", 200)))
	}))
	defer station.Close()
	tp := newTuneping(t)
	setClock := withSettableClock(t, tp)
	tp.env = append(tp.env, "TUNEPING_KEEP_HISTORY=30d")
	id := tp.add(station.URL+"/live", "Quay FM")
	tp.run("station", "follow", id)
	var plays []row
	await := func(n int) {
		t.Helper()
		eventually(t, fmt.Sprint("play ", n, " is shown"), func() bool {
			plays = tp.rows("/v1/stations/" + id + "/history")
			return len(plays) >= n
		})
	}
	restart := func() {
		tp.signal(syscall.SIGTERM)
		tp.serve()
	}
	tp.serve()
	await(1)
	restart() // so that its due time comes from the disk
	setClock(year)
	await(2)
	if time.Until(plays[0].ObservedAt) < year/2 {
		t.Fatalf("the clock did not jump: a play is dated %v", plays[0].ObservedAt)
	}
	restart() // old history expires at a start
	setClock(-year)
	await(3)
	restart()
	await(4)
	setClock(time.Hour) // the true time may be up to ten times this test's length before one that it was sure of
	restart()
	eventually(t, "no play is in the future", func() bool {
		await(4)
		return time.Until(plays[0].ObservedAt) < 2*time.Hour
	})
	tp.run("check")

	mu.Lock()
	defer mu.Unlock()
	for i := range asked[1:] {
		if gap := asked[i+1].Sub(asked[i]); gap < 26*time.Second {
			t.Errorf("read %d came %v after the one before", i+2, gap)
		}
	}
	if len(plays) != len(asked) || robots != 1 {
		t.Errorf("%d reads made %d plays, and robots.txt was asked for %d times", len(asked), len(plays), robots)
	}
}
