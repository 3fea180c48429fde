package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/title"
)

func TestTheBinaryFollowsADirectory(t *testing.T) {
	t.Parallel()
	records, err := radiosim.DirectoryForTests(600)
	must(t, err)
	ca, err := radiosim.NewCA()
	must(t, err)
	world := radiosim.NewWorld(records, 5)
	stop, err := world.Listen(ca)
	must(t, err)
	defer stop()
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		_ = json.NewEncoder(w).Encode(records[offset:])
	}))
	defer mirror.Close()

	tp, roots := newTuneping(t), filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(roots, ca.PEM(), 0o600))
	tp.env, tp.quiet = []string{"SSL_CERT_FILE=" + roots}, true
	started := time.Now()
	tp.start("serve", "--contact", "admin@example.org", "--directory", mirror.URL, "--budget", "off")

	var missing []radiosim.WorldStation
	for _, st := range world.Stations {
		if st.Expect == radiosim.Titled {
			missing = append(missing, st)
		}
	}
	titled := len(missing)
	for giveUp := time.Now().Add(10 * time.Minute); len(missing)*100 > titled; {
		if time.Sleep(time.Second + time.Duration(len(missing))*time.Millisecond); time.Now().After(giveUp) {
			t.Fatalf("%d of %d have no title, such as %+v\n%s", len(missing), titled, missing[0], tp.run("status"))
		}
		still := missing[:0]
		for _, st := range missing {
			status, body := tp.get("/v1/stations/" + st.ID + "/now-playing")
			if status != http.StatusOK || strings.Contains(body, `"classification":"ad"`) {
				still = append(still, st)
				continue
			}
			got := decode[struct{ Data row }](t, body).Data
			if !title.Same(got.RawTitle, st.TitleAt(got.ObservedAt.Add(time.Second))) && !title.Same(got.RawTitle, st.TitleAt(got.ObservedAt.Add(-30*time.Second))) {
				t.Errorf("%s (%s) has %q, not %q", st.URL, st.Kind, got.RawTitle, st.TitleAt(got.ObservedAt))
			}
		}
		missing = still
	}
	status, _, _ := strings.Cut(tp.run("status"), "Recent alerts")
	t.Logf("%d of %d stations had their title after %v\n%s", titled-len(missing), titled, time.Since(started).Round(time.Second), status)
}
