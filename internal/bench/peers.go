//go:build linux

package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The peers are installed in the work directory, so that none is among the product's dependencies.
//
//go:embed peers
var peerSources embed.FS

func (b *bench) peersDir() (string, error) {
	dir := filepath.Join(b.work, "peers")
	err := os.MkdirAll(dir, 0o755)
	for _, name := range []string{"peers.mjs", "sqlite.py", "shoutcast.go.txt"} {
		content, readErr := peerSources.ReadFile("peers/" + name)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, strings.TrimSuffix(name, ".txt")), content, 0o644))
	}
	if _, missing := os.Stat(filepath.Join(dir, "shoutcast")); missing == nil || err != nil {
		return dir, err
	}
	install := exec.CommandContext(b.ctx, "sh", "-ec", `
		npm install --silent --no-audit --no-fund --ignore-scripts --prefix . icecast-parser@4.0.2 icecast-metadata-stats@0.1.12
		rm -f go.mod; go mod init peers; go get github.com/romantomjak/shoutcast@v1.2.0; go build -o shoutcast shoutcast.go`)
	install.Dir = dir
	return dir, quietly(install)
}

func (b *bench) client(name string) (*exec.Cmd, error) {
	dir, err := b.peersDir()
	switch name {
	case "shoutcast":
		return b.measured(filepath.Join(dir, name)), err
	case "icecast-parser", "icecast-metadata-stats":
		return b.measured("node", filepath.Join(dir, "peers.mjs"), name), err
	}
	self, selfErr := os.Executable()
	return b.measured(self, "client", name), errors.Join(err, selfErr)
}

func (b *bench) costOf(name string, j job) (c cost, err error) {
	cmd, err := b.client(name)
	input, encodeErr := json.Marshal(j)
	if err = errors.Join(err, encodeErr); err != nil {
		return c, err
	}
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.StdoutPipe()
	if err = errors.Join(err, cmd.Start()); err != nil {
		return c, err
	}
	lines := json.NewDecoder(out)
	err = lines.Decode(&c)
	before := loopbackBytes()
	err = errors.Join(err, lines.Decode(&c))
	if c.bytes = loopbackBytes() - before; err == nil && c.Titles == 0 {
		err = errors.New("it read nothing")
	}
	if err = errors.Join(err, cmd.Wait()); err != nil {
		return c, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

// compare has each client read the URLs in turn, after a fifth of them to warm up. Without ours, the first is ours.
func (b *bench) compare(what string, urls []string, atOnce int, ours *cost, clients ...string) error {
	rows := []string{what + "\tread\tµs of CPU\ttimes ours\tbytes on the wire\ttimes ours"}
	row := func(name, read string, c cost) {
		n, own := float64(c.Titles), float64(ours.Titles)
		rows = append(rows, fmt.Sprintf("%s\t%s\t%.0f\t%.2f\t%.0f\t%.2f", name, read, c.CPU/n, c.CPU/n/(ours.CPU/own), float64(c.bytes)/n, float64(c.bytes)/n/(float64(ours.bytes)/own)))
	}
	if ours != nil {
		row("tuneping serve", "", *ours)
	}
	for _, name := range clients {
		j := job{Warm: urls[:len(urls)/5], URLs: urls[len(urls)/5:], AtOnce: atOnce}
		c, err := b.costOf(name, j)
		if err != nil {
			return err
		}
		if ours == nil {
			ours = &c
		}
		row(name, fmt.Sprintf("%d of %d", c.Titles, len(j.URLs)), c)
	}
	table(rows...)
	return nil
}

// sqlite runs a job of peers/sqlite.py.
func sqlite[In any](b *bench, job, db string, in In) (out []float64, err error) {
	dir, err := b.peersDir()
	input, encodeErr := json.Marshal(in)
	if err = errors.Join(err, encodeErr); err != nil {
		return nil, err
	}
	cmd := b.measured("python3", filepath.Join(dir, "sqlite.py"), job, db)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	printed, err := cmd.Output()
	return out, errors.Join(err, json.Unmarshal(printed, &out))
}
