package app

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/httpapi/admin"
)

// start serves until the test ends, and returns the site's URL.
func start(t *testing.T, c Config) string {
	t.Helper()
	out, in := io.Pipe()
	c.Out = in
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() {
		err := Serve(ctx, c)
		in.CloseWithError(err)
		done <- err
	}()
	t.Cleanup(func() { cancel(); must(t, <-done) })
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	go func() { _, _ = io.Copy(io.Discard, out) }()
	return regexp.MustCompile(`https?://127\S+`).FindString(line)
}

func TestAServerThatCannotStartSaysWhatToDo(t *testing.T) {
	running := testConfig(t)
	address := strings.TrimPrefix(start(t, running), "http://")
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	cases := map[string]func(*Config){
		"is already in use; stop the program that has it, or choose another port with --listen": func(c *Config) { c.Listen = address },
		"stop it first, or give this one its own --data":                                        func(c *Config) { c.DataDir = running.DataDir },
		"choose a writable directory with --data":                                               func(c *Config) { c.DataDir = filepath.Join(file, "data") },
		"such as 127.0.0.1:8080":                                                                func(c *Config) { c.Listen = "8080" },
		"write it like radio@example.org":                                                       func(c *Config) { c.Contact = "me\r\nX: y@example.org" },
		"must start with http:// or https://":                                                   func(c *Config) { c.PublicURL = "radio.example" },
		"not tuneping.com":                                                                      func(c *Config) { c.PublicURL = "https://www.Tuneping.com" },
		"--alert must be an http or https URL":                                                  func(c *Config) { c.Alert = "my-topic" },
		"nor a range such as":                                                                   func(c *Config) { c.AllowNet = "lan" },
		"is not an address of this machine":                                                     func(c *Config) { c.SourceIPs = []string{"192.0.2.1"} },
	}
	if os.Geteuid() != 0 {
		cases["fix its owner or permissions"] = func(c *Config) { must(t, os.Chmod(c.DataDir, 0o500)) }
	}
	for want, change := range cases {
		c := testConfig(t)
		change(&c)
		if err := Serve(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
}

func TestAdminRoutesAreOnThePrivateSocketAlone(t *testing.T) {
	c := testConfig(t)
	c.DataDir = filepath.Join(c.DataDir, strings.Repeat("long/", 30)) // beyond what a socket address holds
	url := start(t, c)
	client, release, err := Connect(t.Context(), c.DataDir, c.Log)
	must(t, err)
	defer func() { must(t, release()) }()
	if info, err := admin.GetServer.Call(t.Context(), client, admin.None{}); err != nil || info == nil || info.URL != url {
		t.Errorf("the socket answered %+v, %v", info, err)
	}
	public := clientOver(func(context.Context) (net.Conn, error) { return net.Dial("tcp", strings.TrimPrefix(url, "http://")) })
	defer public.CloseIdleConnections()
	if _, err := admin.GetServer.Call(t.Context(), public, admin.None{}); err == nil || !strings.Contains(err.Error(), http.StatusText(http.StatusNotFound)) {
		t.Errorf("the public port answered %v", err)
	}
	for _, dir := range []string{c.DataDir, filepath.Join(c.DataDir, socketDir)} {
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s: %v, %v", dir, info.Mode(), err)
		}
	}
}

func TestAnInstanceNamesItselfOrStaysOffPublicAddresses(t *testing.T) {
	for _, want := range []struct {
		contact, publicURL, agent string
		public                    bool
	}{
		{"Me <me@Example.org>", "HTTPS://Tunes.example/bot/", "TunepingBot/test (+https://tunes.example/bot)", true},
		{"mailto:me@example.org", "", "TunepingBot/test (+mailto:me@example.org)", true},
		{"", "https://tunes.example", "TunepingBot/test (+https://tunes.example/bot)", false},
	} {
		c := testConfig(t)
		c.Contact, c.PublicURL, c.AllowNet = want.contact, want.publicURL, "public,44.0.0.0/8"
		set, err := c.settings()
		must(t, err)
		if public := set.wire.Allow.Permits(netip.MustParseAddr("44.0.0.1")); set.wire.UserAgent != want.agent || public != want.public {
			t.Errorf("%+v: got %q, public %v", want, set.wire.UserAgent, public)
		}
	}
}
