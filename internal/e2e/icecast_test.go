package e2e

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	harness "github.com/tuneping/tuneping/internal/icecast"
)

const password = harness.Password

// icecast is a real server that ends with the test.
type icecast struct {
	*harness.Server
	t *testing.T
}

func startIcecast(t *testing.T, clients int, extra string) *icecast {
	t.Helper()
	server, err := harness.Start(clients, extra)
	if errors.Is(err, harness.ErrNotInstalled) {
		lacking(t, "icecast2")
	}
	must(t, err)
	t.Cleanup(server.Stop)
	return &icecast{server, t}
}

func background(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		if _ = cmd.Wait(); t.Failed() {
			t.Log(stderr.String())
		}
	})
}

// botRequests counts the bot's lines in the access log that have text.
func (ice *icecast) botRequests(text string) (n int) {
	for line := range strings.Lines(ice.Log("access.log")) {
		if strings.Contains(line, "TunepingBot/") && strings.Contains(line, text) {
			n++
		}
	}
	return n
}

// open leaves its connection open until the test ends.
func (ice *icecast) open(method, target, username string) (conn net.Conn, status string) {
	ice.t.Helper()
	conn, status, err := ice.Open(method, target, username)
	must(ice.t, err)
	ice.t.Cleanup(func() { _ = conn.Close() })
	return conn, status
}

func (ice *icecast) feed(mount, title string) {
	ice.t.Helper()
	source, err := ice.Feed(mount, title)
	must(ice.t, err)
	ice.t.Cleanup(func() { _ = source.Close() })
}

// listen takes a listener's place, if there is one.
func (ice *icecast) listen(mount string) {
	conn, _ := ice.open(http.MethodGet, mount, "listener")
	go func() { _, _ = io.Copy(io.Discard, conn) }()
}
