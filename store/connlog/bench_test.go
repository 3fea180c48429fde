package connlog

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"testing"
	"time"
)

// fullHour adds a modelled hour of the whole directory: 46,000 endpoints on about 10,500 addresses, read every 20 s or
// 60 s with 10% jitter, 2% of reads failing, and byte counts that move with titles and listener numbers.
func fullHour(b *testing.B, l *Log) (added int) {
	rng := rand.New(rand.NewPCG(1, 2))
	start := time.Now().Truncate(time.Hour).Add(-2 * time.Hour)
	type endpoint struct {
		Entry
		every, due float64
	}
	due := make([][]*endpoint, hour+100)
	for i := range 46_000 {
		server := uint64(10_500 * rng.Float64() * rng.Float64())
		own := rand.New(rand.NewPCG(server, 3))
		e := &endpoint{every: 60,
			Addr:     netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(own.Int()), byte(own.Int()), byte(own.Int())}), uint16(8000+rng.IntN(500))),
			Host:     fmt.Sprintf("stream%d.%x.example", own.IntN(20), own.Uint64()>>16),
			Endpoint: fmt.Sprintf("/%x.mp3", rng.Uint64()>>16), Bytes: 16_400}
		if i%100 < 48 {
			e.every, e.Endpoint, e.Bytes = 20, "/status-json.xsl", 800+rng.IntN(6000)
		}
		e.due = rng.Float64() * e.every
		due[int(e.due)] = append(due[int(e.due)], e)
	}
	for second := range hour {
		for _, e := range due[second] {
			if rng.Float64() < e.every/200 {
				e.Bytes += rng.IntN(61) - 30
			}
			read := e.Entry
			read.At, read.Status, read.Bytes = start.Add(time.Duration(second)*time.Second), 200, e.Bytes+rng.IntN(3)
			if rng.IntN(50) == 0 {
				read.Status, read.Bytes = pick(rng, 0, 404, 503), rng.IntN(400)
			}
			l.Add(read)
			added++
			e.due += e.every * (0.9 + 0.2*rng.Float64())
			due[int(e.due)] = append(due[int(e.due)], e)
		}
		if due[second] = nil; second%10 == 9 {
			_, err := l.flush()
			must(b, err)
		}
	}
	return added
}

func diskSize(b *testing.B, l *Log, k kind) (size float64) {
	for _, path := range paths(l, k) {
		info, err := os.Stat(path)
		must(b, err)
		size += float64(info.Size())
	}
	return size
}

func BenchmarkFullHour(b *testing.B) {
	for b.Loop() {
		l := open(b, b.TempDir())
		timed := func(unit string, work func()) {
			start := time.Now()
			work()
			b.ReportMetric(float64(time.Since(start).Microseconds())/1000, unit)
		}
		var n float64
		timed("ms-add", func() { n = float64(fullHour(b, l)) })
		b.ReportMetric(n, "conns")
		b.ReportMetric(diskSize(b, l, journalKind)/n, "journal-B/conn")
		var one Query
		must(b, l.Totals(Query{}, func(t Total) bool { one.Host = t.Host; return false }))
		timed("ms-host-journal", func() { entries(b, l, one) })
		timed("ms-pack", func() { packAll(b, l) })
		timed("ms-host-packed", func() { entries(b, l, one) })
		timed("ms-all-packed", func() { must(b, l.Entries(Query{}, func(Entry) bool { return true })) })
		size := (diskSize(b, l, entriesKind) + diskSize(b, l, totalsKind)) / n
		b.ReportMetric(size, "B/conn")
		b.ReportMetric(diskSize(b, l, totalsKind)/n, "totals-B/conn")
		if size > 4 {
			b.Errorf("a connection takes %.2f bytes, and the target is 4", size)
		}
	}
}
