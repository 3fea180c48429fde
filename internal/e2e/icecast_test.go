package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const password = "local-test"

// icecast is a real server on a loopback port.
type icecast struct {
	t            *testing.T
	dir, address string
}

// startIcecast takes XML to add to the configuration.
func startIcecast(t *testing.T, clients int, extra string) *icecast {
	t.Helper()
	path := program(t, "icecast2", "icecast")
	share := filepath.Join(filepath.Dir(path), "../share", filepath.Base(path))
	// Icecast refuses to run as root, so its files must be open to another user.
	dir, err := os.MkdirTemp("/tmp", "tuneping-icecast-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	must(t, os.Chmod(dir, 0o777))
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		must(t, err)
		group, err := user.LookupGroupId(nobody.Gid)
		must(t, err)
		extra += "<security><changeowner><user>nobody</user><group>" + group.Name + "</group></changeowner></security>"
	}
	ice := &icecast{t: t, dir: dir, address: freeAddress(t)}
	_, port, _ := net.SplitHostPort(ice.address)
	config := filepath.Join(dir, "icecast.xml")
	must(t, os.WriteFile(config, fmt.Appendf(nil, `<icecast>
		<hostname>localhost</hostname>
		<limits><clients>%d</clients><sources>10</sources></limits>
		<authentication><source-password>%[2]s</source-password><admin-user>admin</admin-user><admin-password>%[2]s</admin-password></authentication>
		<listen-socket><port>%s</port><bind-address>127.0.0.1</bind-address></listen-socket>
		<paths><logdir>%s</logdir><webroot>%[5]s/web</webroot><adminroot>%[5]s/admin</adminroot></paths>
		<logging><accesslog>access.log</accesslog><errorlog>error.log</errorlog></logging>
		%s</icecast>`, clients, password, port, dir, share, strings.ReplaceAll(extra, "$DIR", dir)), 0o644))
	background(t, exec.Command(path, "-c", config))
	eventually(t, "Icecast has started", func() bool { return strings.Contains(ice.log("error.log"), "server started") })
	return ice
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

func freeAddress(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return l.Addr().String()
}

func (ice *icecast) url(mount string) string { return "http://" + ice.address + mount }

func (ice *icecast) log(name string) string {
	content, _ := os.ReadFile(filepath.Join(ice.dir, name))
	return string(content)
}

// botRequests counts the bot's lines in the access log that have text.
func (ice *icecast) botRequests(text string) (n int) {
	for line := range strings.Lines(ice.log("access.log")) {
		if strings.Contains(line, "TunepingBot/") && strings.Contains(line, text) {
			n++
		}
	}
	return n
}

// open sends a request, and leaves its connection open until the test ends.
func (ice *icecast) open(method, target, username string) (conn net.Conn, status string) {
	ice.t.Helper()
	req, err := http.NewRequest(method, ice.url(target), nil)
	must(ice.t, err)
	req.SetBasicAuth(username, password)
	req.Header.Set("Content-Type", "audio/mpeg")
	conn, err = net.Dial("tcp", ice.address)
	must(ice.t, err)
	ice.t.Cleanup(func() { _ = conn.Close() })
	_ = req.Write(conn) // a full server resets, and the status says so
	status, _ = bufio.NewReader(conn).ReadString('\n')
	return conn, status
}

// feed sends silent MP3 frames at 128 kbit/s, after enough to fill Icecast's burst.
func (ice *icecast) feed(mount, title string) {
	ice.t.Helper()
	conn, status := ice.open(http.MethodPut, mount, "source")
	if !strings.Contains(status, " 200 ") {
		ice.t.Fatalf("the source of %s got %q", mount, status)
	}
	frame := append([]byte{0xff, 0xfb, 0x90, 0x64}, make([]byte, 413)...)
	ice.setTitle(mount, title)
	_, err := conn.Write(bytes.Repeat(frame, 400))
	must(ice.t, err)
	go func() {
		for err := error(nil); err == nil; time.Sleep(104 * time.Millisecond) {
			_, err = conn.Write(bytes.Repeat(frame, 4))
		}
	}()
}

func (ice *icecast) setTitle(mount, title string) {
	ice.t.Helper()
	eventually(ice.t, "Icecast takes the title", func() bool {
		req, err := http.NewRequest(http.MethodGet, ice.url("/admin/metadata?mode=updinfo&mount="+mount+"&song="+url.PathEscape(title)), nil)
		must(ice.t, err)
		req.SetBasicAuth("admin", password)
		resp, err := http.DefaultClient.Do(req)
		must(ice.t, err)
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		return bytes.Contains(body, []byte("update successful"))
	})
}

// listen takes a listener's place, if there is one.
func (ice *icecast) listen(mount string) {
	conn, _ := ice.open(http.MethodGet, mount, "listener")
	go func() { _, _ = io.Copy(io.Discard, conn) }()
}
