// Package icecast runs a real Icecast on loopback, for tests and benchmarks.
package icecast

import (
	"bufio"
	"bytes"
	"errors"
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
	"time"
)

// Password is that of the source and of the admin.
const Password = "local-test"

// ErrNotInstalled means that there is no Icecast to start.
var ErrNotInstalled = errors.New("icecast2 is not installed")

// Server is a running Icecast.
type Server struct {
	Address string
	dir     string
	cmd     *exec.Cmd
}

// Start takes XML to add to the configuration, in which $DIR is a directory that Icecast can read.
func Start(clients int, extra string) (*Server, error) {
	path, err := exec.LookPath("icecast2")
	if err != nil {
		if path, err = exec.LookPath("icecast"); err != nil {
			return nil, ErrNotInstalled
		}
	}
	// Icecast refuses to run as root, so its files must be open to another user.
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		if err != nil {
			return nil, err
		}
		group, err := user.LookupGroupId(nobody.Gid)
		if err != nil {
			return nil, err
		}
		extra += "<security><changeowner><user>nobody</user><group>" + group.Name + "</group></changeowner></security>"
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{Address: free.Addr().String()}
	if s.dir, err = os.MkdirTemp("/tmp", "tuneping-icecast-"); errors.Join(err, free.Close()) != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(s.Address)
	config, share := filepath.Join(s.dir, "icecast.xml"), filepath.Join(filepath.Dir(path), "../share", filepath.Base(path))
	s.cmd = exec.Command(path, "-c", config)
	err = errors.Join(os.Chmod(s.dir, 0o777), os.WriteFile(config, fmt.Appendf(nil, `<icecast>
		<hostname>localhost</hostname>
		<limits><clients>%d</clients><sources>10</sources></limits>
		<authentication><source-password>%[2]s</source-password><admin-user>admin</admin-user><admin-password>%[2]s</admin-password></authentication>
		<listen-socket><port>%s</port><bind-address>127.0.0.1</bind-address></listen-socket>
		<paths><logdir>%s</logdir><webroot>%[5]s/web</webroot><adminroot>%[5]s/admin</adminroot></paths>
		<logging><accesslog>access.log</accesslog><errorlog>error.log</errorlog></logging>
		%s</icecast>`, clients, Password, port, s.dir, share, strings.ReplaceAll(extra, "$DIR", s.dir)), 0o644), s.cmd.Start())
	if err == nil && !within(func() bool { return strings.Contains(s.Log("error.log"), "server started") }) {
		err = fmt.Errorf("it did not start: %s", s.Log("error.log"))
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func within(done func() bool) bool {
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

// Stop ends it, and deletes its files.
func (s *Server) Stop() {
	if s.cmd.Process != nil {
		_, _ = s.cmd.Process.Kill(), s.cmd.Wait()
	}
	_ = os.RemoveAll(s.dir)
}

// URL is that of a mount or a page.
func (s *Server) URL(path string) string { return "http://" + s.Address + path }

// Log is the content of access.log or error.log so far.
func (s *Server) Log(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.dir, name))
	return string(content)
}

// Open sends a request and reads the status line, which is empty where a full server reset the connection.
func (s *Server) Open(method, target, username string) (conn net.Conn, status string, err error) {
	req, err := http.NewRequest(method, s.URL(target), nil)
	if err != nil {
		return nil, "", err
	}
	req.SetBasicAuth(username, Password)
	req.Header.Set("Content-Type", "audio/mpeg")
	if conn, err = net.Dial("tcp", s.Address); err == nil {
		_ = req.Write(conn)
		status, _ = bufio.NewReader(conn).ReadString('\n')
	}
	return conn, status, err
}

// Feed sends silent MP3 frames at 128 kbit/s, after enough to fill Icecast's burst, until the source is closed.
func (s *Server) Feed(mount, title string) (source io.Closer, err error) {
	conn, status, err := s.Open(http.MethodPut, mount, "source")
	if err != nil {
		return nil, err
	}
	if !strings.Contains(status, " 200 ") {
		return conn, fmt.Errorf("the source of %s got %q", mount, status)
	}
	if err := s.SetTitle(mount, title); err != nil {
		return conn, err
	}
	frame := append([]byte{0xff, 0xfb, 0x90, 0x64}, make([]byte, 413)...)
	_, err = conn.Write(bytes.Repeat(frame, 400))
	go func() {
		for err := error(nil); err == nil; time.Sleep(104 * time.Millisecond) {
			_, err = conn.Write(bytes.Repeat(frame, 4))
		}
	}()
	return conn, err
}

// SetTitle waits until the mount is up and takes it.
func (s *Server) SetTitle(mount, title string) error {
	if within(func() bool {
		resp, err := http.Get("http://admin:" + Password + "@" + s.Address + "/admin/metadata?mode=updinfo&mount=" + mount + "&song=" + url.PathEscape(title))
		if err != nil {
			return false
		}
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		return bytes.Contains(body, []byte("update successful"))
	}) {
		return nil
	}
	return fmt.Errorf("%s does not take a title", mount)
}
