package connlog

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestKillLosesOnlyTheLastSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		defer run(t, l)()
		for range 65 {
			l.Add(entry("radio.example", "/live"))
			sleep(time.Second)
		}
		left := filepath.Join(t.TempDir(), "left")
		must(t, os.CopyFS(left, os.DirFS(l.dir)))
		if got := len(entries(t, open(t, left), Query{})); got != 60 {
			t.Errorf("%d of 65 seconds are on disk", got)
		}
	})
}

func TestKillWhilePackingLosesAndDoublesNothing(t *testing.T) {
	for name, spoil := range map[string]func([]byte) []byte{
		"written":   func(b []byte) []byte { return b },
		"torn":      func(b []byte) []byte { return b[:len(b)-5] },
		"unsynced":  func(b []byte) []byte { clear(b[len(b)-20:]); return b },
		"not begun": func([]byte) []byte { return nil },
	} {
		t.Run(name, func(t *testing.T) {
			l := open(t, t.TempDir())
			want := []Entry{entry("radio.example", "/live")}
			l.Add(want[0])
			must(t, l.Close())
			path := paths(l, journalKind)[0]
			journal := read(t, path)
			packAll(t, l)
			must(t, os.WriteFile(path, journal, 0o600))
			path = paths(l, entriesKind)[0]
			must(t, os.WriteFile(path, spoil(read(t, path)), 0o600))

			l = open(t, l.dir)
			if got, _ := collect(l, Query{}); !slices.Equal(got, want) {
				t.Errorf("before packing again: %v", got)
			}
			if err := l.tidy(time.Now(), l.finished); errors.Is(err, ErrDamaged) != (name == "torn") {
				t.Errorf("packing again: %v", err)
			}
			checkKept(t, l, kept{1, 1, 1, 1})
		})
	}
}

func TestDamageIsNamedAndTheRestServed(t *testing.T) {
	for _, k := range []kind{journalKind, entriesKind} {
		synctest.Test(t, func(t *testing.T) {
			l := open(t, t.TempDir())
			var want []Entry
			for _, host := range []string{"a.example", "b.example", "c.example"} {
				want = append(want, entry(host, "/live"))
				l.Add(want[len(want)-1])
				if entries(t, l, Query{}); k == entriesKind {
					packAll(t, l)
				}
				sleep(time.Second)
			}
			must(t, l.Close())
			path := paths(l, k)[0]
			sound := read(t, path)
			check := func(data []byte, least int) {
				t.Helper()
				must(t, os.WriteFile(path, data, 0o600))
				got, err := collect(l, Query{})
				named := errors.Is(err, ErrDamaged) && strings.Contains(err.Error(), path)
				invented := slices.ContainsFunc(got, func(e Entry) bool { return !slices.Contains(want, e) })
				if len(got) < least || invented || len(got) < len(want) && !named {
					t.Fatalf("%x: got %v and %v", data, got, err)
				}
			}
			for i := range sound {
				flipped := slices.Clone(sound)
				flipped[i] ^= 1 << (i % 8)
				check(flipped, 2)
			}
			for cut := 1; cut <= headerSize+10; cut++ {
				check(sound[:len(sound)-cut], 2)
			}
			check(append(make([]byte, 10_000), sound...), 3)
		})
	}
}

func TestTornJournalIsLoggedAndPacked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, t.TempDir())
		l.Add(entry("radio.example", "/live"))
		must(t, l.Close())
		path := paths(l, journalKind)[0]
		must(t, os.WriteFile(path, append(read(t, path), magic...), 0o600))
		l = open(t, l.dir)
		if logged := run(t, l)(); !strings.Contains(logged, filepath.Base(path)) {
			t.Errorf("logged %q", logged)
		}
		checkKept(t, l, kept{1, 1, 1, 1})
	})
}

func TestFailingDiskIsLoggedAndRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, filepath.Join(t.TempDir(), "log"))
		stop := run(t, l)
		must(t, os.Remove(l.dir))
		l.Add(entry("radio.example", "/live"))
		sleep(5 * time.Minute)
		if _, err := collect(l, Query{}); err == nil {
			t.Error("a query does not say that connections are missing")
		}
		// Journals can be written again, but totals not yet.
		blocked := file{kind: totalsKind, start: hourOf(time.Now())}.path(l.dir)
		must(t, os.MkdirAll(blocked, 0o700))
		sleep(2 * time.Hour)
		must(t, os.Remove(blocked))
		sleep(retryEvery)
		if logged := stop(); !strings.Contains(logged, ".journal") || !strings.Contains(logged, ".totals") || strings.Count(logged, "\n") > 70 {
			t.Errorf("logged %q", logged)
		}
		checkKept(t, l, kept{1, 1, 1, 1})
	})
}

func TestFailedWriteIsRetriedInAnotherJournal(t *testing.T) {
	l := open(t, t.TempDir())
	l.Add(entry("radio.example", "/a"))
	entries(t, l, Query{})
	must(t, l.journals[0].out.Close())
	l.Add(Entry{At: time.Unix(l.journals[0].start, 0), Host: "radio.example", Endpoint: "/b"})
	if _, err := l.flush(); err == nil {
		t.Fatal("the write did not fail")
	}
	if got := entries(t, l, Query{}); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}
