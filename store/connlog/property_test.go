package connlog

import (
	"cmp"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

func randomEntry(rng *rand.Rand) Entry {
	addr, _ := netip.ParseAddrPort(pick(rng, "192.0.2.1:80", "192.0.2.1:65535", "192.0.2.2:80", "[2001:db8::1]:443", "none"))
	token := make([]byte, pick(rng, 0, 0, 1, MaxText))
	for i := range token {
		token[i] = byte('@' + rng.IntN(256-'@'))
	}
	return Entry{
		At:       time.Unix(time.Now().Unix()-rng.Int64N(pick(rng, 1, 10, 10, 2*hour)), 0).UTC(),
		Addr:     addr,
		Host:     pick(rng, "radio.example", "a.radio.example", "other.example", "", "\x00\n"+magic),
		Endpoint: string(token),
		Status:   pick(rng, 0, 200, 200, 302, 399, 400, 503, -1),
		Bytes:    pick(rng, 0, 16_000, rng.IntN(1<<20), math.MaxInt32),
	}
}

func compareEntries(a, b Entry) int {
	return cmp.Or(a.At.Compare(b.At), key{a.Addr, a.Host, a.Endpoint}.compare(key{b.Addr, b.Host, b.Endpoint}),
		cmp.Compare(a.Status, b.Status), cmp.Compare(a.Bytes, b.Bytes))
}

func wantTotals(all []Entry) (totals []Total) {
	for i := range all {
		all[i].At = all[i].At.Truncate(time.Hour)
	}
	slices.SortFunc(all, compareEntries)
	for i, e := range all {
		if i == 0 || !e.At.Equal(all[i-1].At) || e.Addr != all[i-1].Addr || e.Host != all[i-1].Host || e.Endpoint != all[i-1].Endpoint {
			totals = append(totals, Total{Hour: e.At, Addr: e.Addr, Host: e.Host, Endpoint: e.Endpoint})
		}
		t := &totals[len(totals)-1]
		t.Connections++
		t.Bytes += int64(e.Bytes)
		if e.Status == 0 || e.Status >= 400 {
			t.Failures++
		}
	}
	return totals
}

func checkAgainst(t *testing.T, l *Log, added []Entry, q Query) {
	t.Helper()
	picked := func(since time.Time) []Entry {
		return slices.DeleteFunc(slices.Clone(added), func(e Entry) bool {
			return e.At.Before(since) || q.Host != "" && !strings.HasSuffix(e.Host, q.Host) && e.Addr.Addr().String() != q.Host
		})
	}
	got, want := entries(t, l, q), picked(q.Since)
	if !slices.IsSortedFunc(got, func(a, b Entry) int { return a.At.Compare(b.At) }) {
		t.Fatalf("%+v: entries are out of order", q)
	}
	slices.SortFunc(got, compareEntries)
	if slices.SortFunc(want, compareEntries); !slices.Equal(got, want) {
		t.Fatalf("%+v: %d entries differ from the %d added", q, len(got), len(want))
	}
	totals, err := l.Hourly(q)
	if must(t, err); !slices.Equal(totals, wantTotals(picked(q.Since.Truncate(time.Hour)))) {
		t.Fatalf("%+v: the totals differ", q)
	}
}

func TestWhatGoesInComesOut(t *testing.T) {
	for seed := range uint64(4) {
		synctest.Test(t, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 1))
			l := open(t, t.TempDir())
			stop := run(t, l)
			var added []Entry
			for range 25 {
				for range pick(rng, 1, 20, 20, 1000) {
					added = append(added, randomEntry(rng))
					l.Add(added[len(added)-1])
				}
				sleep(pick(rng, 0, time.Second, time.Minute, time.Hour, 9*time.Hour))
				if rng.IntN(5) == 0 {
					stop()
					must(t, l.Close())
					l = open(t, l.dir)
					stop = run(t, l)
				}
				checkAgainst(t, l, added, Query{
					Host:  pick(rng, "", "radio.example", "a.radio.example", "192.0.2.1", "2001:db8::1"),
					Since: pick(rng, time.Time{}, pick(rng, added...).At),
				})
			}
			if logged := stop(); logged != "" {
				t.Error(logged)
			}
		})
	}
}
