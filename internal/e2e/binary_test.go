package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "tuneping-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "tuneping")
	if out, err := exec.Command("go", "build", "-o", binary, "../..").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must have %s", what)
	}
	t.Skipf("skipped for want of %s", what)
}

func program(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	lacking(t, names[0])
	return ""
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for real programs, so its patience is generous and is no measure of speed.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(90 * time.Second); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// tuneping is the binary with a data directory of its own.
type tuneping struct {
	t      *testing.T
	binary string
	data   string
	url    string
	server *exec.Cmd
	env    []string
	quiet  bool // its log is not shown
}

func newTuneping(t *testing.T) *tuneping {
	tp := &tuneping{t: t, binary: binary, data: t.TempDir()}
	t.Cleanup(func() { tp.signal(syscall.SIGKILL) })
	return tp
}

func (tp *tuneping) command(args ...string) *exec.Cmd {
	cmd := exec.Command(tp.binary, args...)
	cmd.Env = append(os.Environ(), "TUNEPING_DATA="+tp.data, "TUNEPING_LISTEN=127.0.0.1:0",
		"TUNEPING_ALLOW_NET=127.0.0.0/8", "TUNEPING_DIRECTORY=off", "TUNEPING_MUSICBRAINZ=off")
	cmd.Env = append(cmd.Env, tp.env...)
	return cmd
}

func (tp *tuneping) run(args ...string) string {
	tp.t.Helper()
	var stderr bytes.Buffer
	cmd := tp.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tp.t.Fatalf("tuneping %s: %v: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (tp *tuneping) add(url, name string) (id string) {
	tp.t.Helper()
	return tp.run("station", "add", url, "--name", name)
}

func (tp *tuneping) serve() {
	tp.start("serve", "--contact", "admin@example.org", "--public-url", "https://tunes.example")
}

func (tp *tuneping) start(args ...string) {
	tp.t.Helper()
	tp.server = tp.command(args...)
	tp.launch()
}

func (tp *tuneping) launch() {
	tp.t.Helper()
	if !tp.quiet {
		tp.server.Stderr = tp.t.Output()
	}
	out, err := tp.server.StdoutPipe()
	must(tp.t, err)
	must(tp.t, tp.server.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	must(tp.t, err)
	tp.url = regexp.MustCompile(`http://\S+`).FindString(line)
}

// signal ends the server, and returns its exit status.
func (tp *tuneping) signal(sig syscall.Signal) int {
	if tp.server == nil {
		return 0
	}
	defer func() { tp.server = nil }()
	_ = tp.server.Process.Signal(sig)
	_ = tp.server.Wait()
	return tp.server.ProcessState.ExitCode()
}

func (tp *tuneping) get(path string) (status int, body string) {
	tp.t.Helper()
	resp, err := http.Get(tp.url + path)
	must(tp.t, err)
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	must(tp.t, err)
	return resp.StatusCode, string(content)
}

// row is what a third party's client reads of a play.
type row struct {
	Station    struct{ ID string }
	Track      struct{ ID string }
	RawTitle   string    `json:"raw_title"`
	ObservedAt time.Time `json:"observed_at"`
	Method     string
}

func (tp *tuneping) rows(path string) []row {
	tp.t.Helper()
	_, body := tp.get(path)
	return decode[struct{ Data []row }](tp.t, body).Data
}

// onAir waits until a search finds the station with that title, read by that method, or by one of "a|b".
func (tp *tuneping) onAir(query, station, title, method string) row {
	tp.t.Helper()
	var found []row
	defer func() {
		if tp.t.Failed() {
			tp.t.Logf("found %+v\n%s", found, tp.run("station", "show", station))
		}
	}()
	eventually(tp.t, title+" is on air by "+method, func() bool {
		found = tp.rows("/v1/now-playing/search?q=" + query)
		return len(found) == 1 && found[0].Station.ID == station && found[0].RawTitle == title && slices.Contains(strings.Split(method, "|"), found[0].Method)
	})
	return found[0]
}

type health struct{ State, Reason string }

func (tp *tuneping) health(id string) health {
	tp.t.Helper()
	return decode[health](tp.t, tp.run("station", "show", id, "--json"))
}

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &v))
	return v
}
