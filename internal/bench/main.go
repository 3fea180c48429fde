//go:build linux

// Bench measures the real binary against simulated stations, and its alternatives in the same run.
// It dials nothing but servers of its own on loopback. It needs two cores to itself, npm, Python and Icecast.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

// bench is one run. What is measured has core 0, and the bench with its servers has core 1.
type bench struct {
	ctx              context.Context
	work, binary     string
	directory, songs string
	scale            float64
	minutes          float64
	seed             uint64
	profile          bool
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	if len(os.Args) == 3 && os.Args[1] == "client" {
		return runClient(os.Args[2])
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{ctx: ctx}
	flag.StringVar(&b.directory, "directory", "", "a radio-browser `dump` with its hosts rewritten to loopback (default: invented stations)")
	flag.StringVar(&b.songs, "songs", "", "a gzipped `list` of artist, title and count, with tabs between (default: invented songs)")
	flag.StringVar(&b.work, "work", "", "a `directory` to keep the peers and the large history in between runs")
	flag.Float64Var(&b.scale, "scale", 1, "the `part` of the full size: 55,000 stations, a million tracks, 100 million plays")
	flag.Float64Var(&b.minutes, "minutes", 15, "how long the fleet is polled")
	flag.Uint64Var(&b.seed, "seed", uint64(time.Now().Unix()), "for the queries")
	flag.BoolVar(&b.profile, "profile", false, "save the server's profiles in the work directory")
	flag.Parse()
	parts := map[string]func() error{"read": b.read, "tls": b.tls, "fleet": b.fleet, "disk": b.disk, "serve": b.serve, "bulk": b.bulk}
	chosen := flag.Args()
	if len(chosen) == 0 {
		chosen = []string{"read", "tls", "fleet", "disk", "serve", "bulk"}
	}
	if slices.ContainsFunc(chosen, func(name string) bool { return parts[name] == nil }) {
		return errors.New("the parts are read, tls, fleet, disk, serve and bulk")
	}
	if b.work == "" {
		if b.work, err = os.MkdirTemp("", "tuneping-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.work)
	}
	b.binary = filepath.Join(b.work, "tuneping")
	err = errors.Join(os.MkdirAll(b.work, 0o755), os.Chmod(b.work, 0o755)) // Icecast runs as another user
	if err = cmp.Or(err, quietly(exec.CommandContext(ctx, "go", "build", "-o", b.binary, "github.com/tuneping/tuneping"))); err != nil {
		return err
	}
	err = quietly(exec.CommandContext(ctx, "taskset", "-apc", "1", strconv.Itoa(os.Getpid())))
	for i := 0; i < len(chosen) && err == nil; i++ {
		fmt.Printf("\n== %s (scale %g, seed %d)\n", chosen[i], b.scale, b.seed)
		err = parts[chosen[i]]()
	}
	return err
}

// measured is a command on core 0 that can reach only loopback.
func (b *bench) measured(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, "taskset", append([]string{"-c", "0", name}, args...)...)
	roots := filepath.Join(b.work, "roots.pem")
	cmd.Env = append(os.Environ(), "TUNEPING_ALLOW_NET=127.0.0.0/8", "TUNEPING_DIRECTORY=off", "TUNEPING_MUSICBRAINZ=off",
		"SSL_CERT_FILE="+roots, "NODE_EXTRA_CA_CERTS="+roots)
	return cmd
}

func (b *bench) scaled(n int) int { return max(int(float64(n)*b.scale), 1) }

func quietly(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, out)
	}
	return nil
}

// table prints rows whose cells are parted by tabs.
func table(rows ...string) {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.Join(rows, "\n"))
	_ = w.Flush() // there is nowhere else to report to
}

func (b *bench) sleep(d time.Duration) error {
	select {
	case <-b.ctx.Done():
		return b.ctx.Err()
	case <-time.After(d):
		return nil
	}
}
