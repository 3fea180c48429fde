package e2e

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestVisitorsLeaveFilesForPollingAndTheStore(t *testing.T) {
	t.Parallel()
	const files = 200
	tp := newTuneping(t)
	tp.server = tp.command("serve", "--contact", "admin@example.org")
	tp.server.Path, tp.server.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$0" "$@"`, files)}, tp.server.Args...)
	tp.launch()

	var held []net.Conn
	for range files {
		conn, err := net.Dial("tcp", strings.TrimPrefix(tp.url, "http://"))
		must(t, err)
		defer conn.Close()
		must(t, conn.SetDeadline(time.Now().Add(30*time.Second)))
		fmt.Fprint(conn, "HEAD /healthz HTTP/1.1\r\nHost: tuneping\r\n\r\n")
		if line, _ := bufio.NewReader(conn).ReadString('\n'); strings.Contains(line, "200 OK") {
			held = append(held, conn)
		}
		if len(held) > files/4 {
			t.Fatalf("visitors hold %d of %d files", len(held), files)
		}
	}
	if len(held) != files/4 {
		t.Fatalf("only %d connections were served", len(held))
	}

	tp.add(newAudible(t, "Mira Voss - Low Tide").URL+"/live", "Quay FM")
	eventually(t, "the station is read and found", func() bool { return strings.Contains(tp.run("search", "low tide"), "Quay FM") })
	tp.run("backup", filepath.Join(t.TempDir(), "backup"))
	must(t, held[0].Close())
	eventually(t, "there is room for a visitor again", func() bool {
		resp, err := http.Get(tp.url + "/healthz")
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	})
}
