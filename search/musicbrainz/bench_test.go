package musicbrainz

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
)

func madeUp(n int) (credit, title string) {
	word := func(n int) (s string) {
		for n += 400; n > 0; n /= 20 {
			s += "ba be di do fa gu ka ki lo lu ma me no ni pa re so ta vi zu "[n%20*3:][:2]
		}
		return strings.ToUpper(s[:1]) + s[1:]
	}
	return word(n/12) + []string{"", " Band", " & the Terns", " Müller", " feat. Wren"}[n/12%5], "The " + word(n) + " of Love"
}

// writeDump writes rows as long as the real ones, in no order.
func writeDump(to io.Writer, rows int) error {
	packed, err := zstd.NewWriter(to, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(8<<20))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(packed)
	fmt.Fprintln(out, dumpHeader)
	for i := range rows {
		n := int(int64(i) * 1_000_003 % int64(rows))
		credit, title := madeUp(n)
		id := mbid(n)
		fmt.Fprintf(out, "%d,%d,%s,%s,%s,%s,%s,%s,%s,%d\n", i, n/12, id, credit, id, title, id, title, title, n%4_000_000)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return packed.Close()
}

// residentMB is the memory of the process that is not a file's pages, on Linux.
func residentMB() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "RssAnon:")
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	kB, _ := strconv.ParseFloat(number, 64)
	return kB / 1000
}

// BenchmarkImport reads 30 million rows, which match each of a million tracks, while plays are committed. The time
// and the memory include making the dump, and the memory includes the store's. Run it with -benchtime 1x.
func BenchmarkImport(b *testing.B) {
	const rows, tracks = 30_000_000, 1_000_000
	w := newWorld(b)
	for i := range tracks {
		credit, title := madeUp(i * (rows / tracks))
		if w.record(strings.ToLower(credit + " - " + title)); i%10_000 == 0 {
			w.must(w.store.Flush())
		}
	}
	w.must(w.store.Seal(time.Now()))
	w.restart()
	debug.FreeOSMemory()
	before, peak, slowest := residentMB(), 0.0, time.Duration(0)
	for b.Loop() {
		var wg sync.WaitGroup
		dump, made := io.Pipe()
		done := make(chan struct{})
		wg.Go(func() { made.CloseWithError(writeDump(made, rows)) })
		wg.Go(func() {
			for i := 0; ; i++ {
				select {
				case <-done:
					return
				case <-time.After(100 * time.Millisecond):
				}
				start := time.Now()
				w.record(fmt.Sprint("Tern - Pier ", i%2))
				_ = w.store.Flush()
				peak, slowest = max(peak, residentMB()), max(slowest, time.Since(start))
			}
		})
		report, err := Import(b.Context(), w.store, dump)
		close(done)
		dump.Close()
		wg.Wait()
		w.must(err)
		b.ReportMetric(float64(report.Matched), "matched")
	}
	b.ReportMetric(before, "MB-before")
	b.ReportMetric(peak, "MB-peak")
	b.ReportMetric(slowest.Seconds()*1000, "slowest-commit-ms")
}
