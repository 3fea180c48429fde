//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// server is a running `tuneping serve`.
type server struct {
	*exec.Cmd
	url   string
	admin *http.Client
	// ready is the time from its start to its first answer.
	ready time.Duration
}

func (b *bench) startServer(data string) (*server, error) {
	s := &server{Cmd: b.measured(b.binary, "serve", "--data", data, "--listen", "127.0.0.1:0", "--contact", "bench@example.org", "--budget", "off")}
	s.admin = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(data, "run", "admin.sock"))
	}}}
	log, err := os.Create(filepath.Join(b.work, "serve.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s.Stderr = log
	out, err := s.StdoutPipe()
	start := time.Now()
	if err = errors.Join(err, s.Start()); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if s.url = regexp.MustCompile(`http://\S+`).FindString(line); err == nil {
		_, err = fetch(http.DefaultClient, s.url+"/v1/stations?limit=1")
	}
	if s.ready = time.Since(start); err != nil {
		return nil, errors.Join(fmt.Errorf("the server did not start; see %s: %w", log.Name(), err), s.stop())
	}
	return s, nil
}

func (s *server) stop() error { return errors.Join(s.Process.Signal(syscall.SIGTERM), s.Wait()) }

func fetch(client *http.Client, url string) ([]byte, error) {
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s: %.200s", url, resp.Status, body)
	}
	return body, err
}

// usage is what a process has taken so far.
type usage struct {
	at      time.Time
	cpu     time.Duration
	anonMB  float64
	written int // bytes that reached the disk
}

func usageOf(pid int) (u usage, err error) {
	read := func(name string) string {
		content, readErr := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
		err = errors.Join(err, readErr)
		return string(content)
	}
	stat := strings.Fields(read("stat"))
	if err != nil {
		return u, err
	}
	const tick = 10 * time.Millisecond
	u = usage{time.Now(), time.Duration(number(stat[13])+number(stat[14])) * tick, float64(after(read("status"), "RssAnon:")) / 1000, after(read("io"), "\nwrite_bytes:")}
	return u, err
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // the kernel wrote it
	return n
}

// after is the number that follows a label.
func after(text, label string) int {
	_, rest, _ := strings.Cut(text, label)
	return number(append(strings.Fields(rest), "")[0])
}

// loopbackBytes is all that has crossed the loopback device, headers included.
func loopbackBytes() int {
	content, _ := os.ReadFile("/proc/net/dev") // a failure shows as 0
	return after(string(content), "lo:")
}

type status struct {
	OnAir int `json:"on_air"`
	Plays int
	Pace  struct {
		Started  int `json:"jobs_started"`
		Late     int `json:"jobs_late"`
		Readings int
	}
}

func (s *server) status() (st status, err error) {
	body, err := fetch(s.admin, "http://tuneping/admin/status")
	if err == nil {
		err = json.Unmarshal(body, &st)
	}
	return st, err
}

func (b *bench) saveProfiles(s *server, name string, length time.Duration) {
	if !b.profile {
		return
	}
	for _, kind := range []string{fmt.Sprintf("profile?seconds=%.0f", length.Seconds()), "heap"} {
		body, err := fetch(s.admin, "http://tuneping/debug/pprof/"+kind)
		if err = errors.Join(err, os.WriteFile(filepath.Join(b.work, name+"-"+kind[:4]+".pprof"), body, 0o644)); err != nil {
			fmt.Println("no profile:", err)
		}
	}
}
