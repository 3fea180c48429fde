package connlog

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *Log {
	t.Helper()
	l, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// run runs l until the function that it returns is called, which gives what was logged.
func run(t *testing.T, l *Log) (stop func() string) {
	var logged bytes.Buffer
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- l.Run(ctx, slog.New(slog.NewTextHandler(&logged, nil))) }()
	synctest.Wait()
	return func() string {
		cancel()
		must(t, <-done)
		return logged.String()
	}
}

func sleep(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func entry(host, endpoint string) Entry {
	return Entry{time.Now().UTC().Truncate(time.Second), netip.MustParseAddrPort("192.0.2.1:8000"), host, endpoint, 200, 16_000}
}

func collect(l *Log, q Query) (all []Entry, err error) {
	err = l.Entries(q, func(e Entry) bool { all = append(all, e); return true })
	return all, err
}

func entries(t testing.TB, l *Log, q Query) []Entry {
	t.Helper()
	all, err := collect(l, q)
	must(t, err)
	return all
}

func connections(t testing.TB, l *Log, q Query) (n int) {
	t.Helper()
	totals, err := l.Hourly(q)
	must(t, err)
	for _, total := range totals {
		n += total.Connections
	}
	return n
}

func paths(l *Log, k kind) []string {
	found, _ := filepath.Glob(filepath.Join(l.dir, "*."+string(k)))
	return found
}

// packAll packs every journal, the running hour's too.
func packAll(t testing.TB, l *Log) {
	t.Helper()
	must(t, l.Close())
	must(t, l.tidy(time.Now(), l.finished))
}

func TestQueryByHostOrAddress(t *testing.T) {
	l := open(t, t.TempDir())
	for host, addr := range map[string]string{
		"radio.example": "192.0.2.1:80", "a.radio.example": "[::ffff:192.0.2.1]:81", "myradio.example": "192.0.2.11:80", "v6.example": "[2001:db8::1]:443",
	} {
		l.Add(Entry{Addr: netip.MustParseAddrPort(addr), Host: host})
	}
	for range 2 {
		for host, want := range map[string]int{
			"": 4, "radio.example": 2, "a.radio.example": 1, "adio.example": 0, "192.0.2.1": 2, "2001:DB8:0::1": 1, "92.0.2.1": 0,
		} {
			if got, sum := len(entries(t, l, Query{Host: host})), connections(t, l, Query{Host: host}); got != want || sum != want {
				t.Errorf("%q: %d entries and a total of %d, want %d", host, got, sum, want)
			}
		}
		packAll(t, l)
	}
}

func TestOneAddressKeepsItsOrderWithinASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		var want []Entry
		for _, endpoint := range []string{"/robots.txt", "/live", "/7.html", "/live"} {
			want = append(want, entry("radio.example", endpoint))
			l.Add(want[len(want)-1])
		}
		packAll(t, l)
		if got := entries(t, l, Query{}); !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	})
}

func TestFilesArePrivateAndHoldNoQuery(t *testing.T) {
	l := open(t, t.TempDir())
	l.Add(entry("radio.example", "/"+strings.Repeat("a", 5000)))
	packAll(t, l)
	l.Add(entry("radio.example", "/live?token=secret"))
	var endpoints []string
	for _, e := range entries(t, l, Query{}) {
		endpoints = append(endpoints, e.Endpoint)
	}
	if slices.Sort(endpoints); !slices.Equal(endpoints, []string{"/" + strings.Repeat("a", MaxText-1) + "…", "/live"}) {
		t.Errorf("got %q", endpoints)
	}
	for _, k := range []kind{entriesKind, totalsKind, journalKind} {
		info, err := os.Stat(paths(l, k)[0])
		must(t, err)
		data, err := os.ReadFile(paths(l, k)[0])
		must(t, err)
		if info.Mode() != 0o600 && runtime.GOOS != "windows" || bytes.Contains(data, []byte("secret")) {
			t.Errorf("%s has mode %v and holds %q", info.Name(), info.Mode(), data)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "2000-01-01.v2.entries"), nil, 0o600))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "2000-01-01.v2.entries has format 2") {
		t.Errorf("got %v", err)
	}
}

func TestOverflowDropsTheNewestAndSaysSo(t *testing.T) {
	l := open(t, t.TempDir())
	e := entry("radio.example", "/live")
	for range MaxPending {
		l.Add(e)
	}
	l.Add(entry("late.example", "/live"))
	if err := l.Close(); err == nil || !strings.Contains(err.Error(), ": 1 connections were not recorded") {
		t.Errorf("got %v", err)
	}
	if got := connections(t, l, Query{Host: "radio.example"}); got != MaxPending {
		t.Errorf("kept %d", got)
	}
}

func TestEndpointsThatNeverRepeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		stop := run(t, l)
		const n = maxJournalKeys + 1000
		for i := range n {
			l.Add(entry("radio.example", fmt.Sprint("/token/", i)))
		}
		sleep(flushEvery)
		stop()
		if held := len(l.journals[0].keys); held != 1000 || len(paths(l, journalKind)) != 1 {
			t.Errorf("%d keys are held, and the journals are %v", held, paths(l, journalKind))
		}
		if got := len(entries(t, l, Query{})); got != n {
			t.Errorf("kept %d of %d", got, n)
		}
	})
}

func TestSlowReaderStopsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		defer run(t, l)()
		var writers sync.WaitGroup
		for range 4 {
			writers.Go(func() {
				for range 300 {
					l.Add(entry("radio.example", "/live"))
					time.Sleep(time.Minute)
				}
			})
		}
		sleep(90 * time.Minute)
		seen := 0
		must(t, l.Entries(Query{}, func(Entry) bool {
			seen++
			time.Sleep(time.Minute)
			return true
		}))
		writers.Wait()
		if all := len(entries(t, l, Query{})); seen != 4*91 || all != 1200 {
			t.Errorf("saw %d while they were being packed, and %d in the end", seen, all)
		}
		seen = 0
		must(t, l.Entries(Query{}, func(Entry) bool { seen++; return false }))
		must(t, l.Totals(Query{}, func(Total) bool { seen++; return false }))
		if seen != 2 {
			t.Errorf("two queries that were told to stop yielded %d times", seen)
		}
	})
}

func TestHourlySaysWhenItStopsShort(t *testing.T) {
	l := open(t, t.TempDir())
	totals := make([]series, MaxHourly+1)
	for i := range totals {
		totals[i] = series{key{endpoint: strconv.Itoa(i)}, appendInts(nil, 1, 0, 0)}
	}
	start := hourOf(time.Now())
	segment, err := encodeSegment(1, start, totals)
	must(t, err)
	must(t, os.WriteFile(file{kind: totalsKind, start: start}.path(l.dir), segment, 0o600))
	if got, err := l.Hourly(Query{}); len(got) != MaxHourly || err == nil {
		t.Errorf("got %d totals and %v", len(got), err)
	}
}
