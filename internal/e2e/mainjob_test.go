package e2e

import (
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestTheMainJobOnARealIcecast(t *testing.T) {
	t.Parallel()
	const first, second, secret = "Brüme - Première Lune", "Brüme - Second Tide", "Wren Hollow - Quiet Harbour"
	ice := startIcecast(t, 100, "<mount><mount-name>/hidden</mount-name><hidden>1</hidden></mount>")
	ice.feed("/listed", first)
	ice.feed("/hidden", secret)
	tp := newTuneping(t)
	listed := tp.add(ice.URL("/listed"), "Listed Wave")
	tp.serve()
	hidden := tp.add(ice.URL("/hidden"), "Hidden Wave")

	tp.onAir("premiere+lune", listed, first, "icecast")
	tp.onAir("quiet+harbour", hidden, secret, "icy")
	if out := tp.run("search", "brume"); !strings.Contains(out, "Listed Wave") {
		t.Errorf("the search command printed %q", out)
	}

	must(t, ice.SetTitle("/listed", second))
	track := tp.onAir("second+tide", listed, second, "icecast").Track.ID
	polls := func() int { return ice.botRequests("status-json.xsl") }
	expectHistory := func(when string) {
		t.Helper()
		var titles []string
		for _, r := range tp.rows("/v1/stations/" + listed + "/history") {
			titles = append(titles, r.RawTitle)
		}
		if !slices.Equal(titles, []string{second, first}) {
			t.Fatalf("%s the history is %q", when, titles)
		}
	}
	expectHistory("at first")
	if status := tp.signal(syscall.SIGTERM); status != 0 {
		t.Errorf("a stop ended with status %d", status)
	}
	if out := tp.run("history", "show", "Listed Wave"); strings.Count(out, "Second Tide") != 1 {
		t.Errorf("with the server stopped, history show printed %q", out)
	}
	before := polls()
	tp.serve()
	eventually(t, "the page is read again", func() bool { return polls() > before })
	time.Sleep(2 * time.Second) // for its commit
	tp.signal(syscall.SIGKILL)
	tp.serve()
	expectHistory("after a restart, a read and a kill")

	paths := []string{
		"/", "/?q=tide", "/stations", "/stations/" + listed, "/tracks/" + track, "/v1/now-playing/search?q=tide", "/v1/stations",
		"/v1/stations/" + listed, "/v1/stations/" + listed + "/history?format=csv", "/v1/tracks/search?q=tide", "/v1/tracks/" + track + "/plays",
	}
	shows := func(path string) bool {
		status, body := tp.get(path)
		return status == http.StatusOK && (strings.Contains(body, "Listed Wave") || strings.Contains(body, "Second Tide"))
	}
	before = polls()
	eventually(t, "polling has resumed", func() bool { return polls() > before })
	for _, path := range paths {
		eventually(t, path+" shows the station", func() bool { return shows(path) })
	}
	if out := tp.run("optout", "add", "127.0.0.1"); !strings.Contains(out, "Removed 2 stations") {
		t.Errorf("optout add printed %q", out)
	}
	for _, path := range paths {
		if shows(path) {
			t.Errorf("%s still shows the station", path)
		}
	}
	time.Sleep(2 * time.Second) // Icecast logs a request when it notices its end
	before = ice.botRequests("")
	time.Sleep(25 * time.Second) // longer than the page's interval
	if after := ice.botRequests(""); after != before {
		t.Errorf("%d requests came after the opt-out:\n%s", after-before, ice.Log("access.log"))
	}
}
