//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store/streamurl"
)

// job is what every client reads on its standard input. It reads Warm unmeasured, prints a line, reads URLs
// and prints a cost.
type job struct {
	Warm, URLs []string
	AtOnce     int
}

type cost struct {
	CPU    float64 // microseconds
	Titles int
	bytes  int
}

// runClient is this program as a client: Tuneping's own reading without its scheduler, or Go's default HTTP client.
func runClient(name string) error {
	var j job
	allow, err := wire.ParseAllowList("127.0.0.0/8")
	if err = errors.Join(err, json.NewDecoder(os.Stdin).Decode(&j)); err != nil {
		return err
	}
	client := wire.NewClient(wire.Config{UserAgent: "TunepingBot/bench", Allow: allow})
	var last atomic.Int64 // every URL is the same stream, whose last read the scheduler would remember
	read := func(url string) bool { return readAsTuneping(client, &last, url, name == "tuneping") }
	if name == "net/http" {
		read = readWithNetHTTP
	}
	all := func(urls []string) int {
		var next, titles atomic.Int64
		var wg sync.WaitGroup
		for range j.AtOnce {
			wg.Go(func() {
				for i := next.Add(1) - 1; i < int64(len(urls)); i = next.Add(1) - 1 {
					if read(urls[i]) {
						titles.Add(1)
					}
				}
			})
		}
		wg.Wait()
		return int(titles.Load())
	}
	all(j.Warm)
	out, start := json.NewEncoder(os.Stdout), ownCPU()
	err = out.Encode(cost{})
	titles := all(j.URLs)
	return errors.Join(err, out.Encode(cost{CPU: float64((ownCPU() - start).Microseconds()), Titles: titles}))
}

func ownCPU() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // it cannot fail for ourselves
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

func readAsTuneping(client *wire.Client, last *atomic.Int64, url string, stream bool) (titled bool) {
	u, err := streamurl.Parse(url)
	if err != nil {
		return false
	}
	addrs, err := client.Resolve(context.Background(), u.Host)
	if err != nil {
		return false
	}
	ex, err := client.Do(context.Background(), wire.Request{URL: u, Addr: addrs[0], Stream: stream, Expect: int(last.Load()), Ready: func() error { return nil }}, func(resp *wire.Response) error {
		if !stream {
			n, err := io.Copy(io.Discard, resp.Body)
			titled = n > 0
			return err
		}
		reading, err := reader.Stream(resp.Header, resp.Body)
		titled = reading.Raw != ""
		return err
	})
	last.Store(int64(ex.Received))
	return titled && err == nil
}

func readWithNetHTTP(url string) bool {
	body, err := fetch(http.DefaultClient, url) // the server closes each connection, as a polite bot asks
	return len(body) > 0 && err == nil
}
