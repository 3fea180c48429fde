package wishlist_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	benchWishes, benchLists       = 100_000, 1000
	benchPerSecond, benchStations = 250, 55_000
	benchSongs, benchSeconds      = 1_000_000, 40
)

func benchSong(n uint64) string {
	return fmt.Sprintf("The Artist N%d - Song Of Ours N%d", n%(benchSongs/10), n)
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// benchWorld has wishes for tracks, artists and typed text, drawn like the plays, so that hits are wished for most.
func benchWorld(b *testing.B) (*world, *rand.Zipf) {
	w, songs := &world{TB: b, dir: b.TempDir(), durable: true}, rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.05, 100, benchSongs)
	w.start()
	b.Cleanup(func() { w.stop() })
	details := make([]store.Details, benchStations)
	for i := range details {
		details[i] = store.Details{ID: fmt.Sprint(i), URL: streamurl.URL{Scheme: "http", Host: fmt.Sprint("s", i, ".example"), Port: 80, Target: "/"}}
	}
	_, err := w.store.PutStations(details)
	w.must(err)
	for list := range benchLists {
		o := w.list(fmt.Sprint("list", list), wishlist.Change{})
		for have := 0; have < benchWishes/benchLists; {
			wishes := make([]wishlist.NewWish, benchWishes/benchLists-have)
			for i := range wishes {
				artist, name, _ := strings.Cut(benchSong(songs.Uint64()), " - ")
				wishes[i] = []wishlist.NewWish{{Artist: artist, Title: name}, {Text: artist + " " + name}, {Artist: artist}}[i%3]
			}
			done, err := o.Add(wishes...)
			w.must(err)
			have += done.Added
		}
	}
	return w, songs
}

// BenchmarkAlerts reads 250 titles a second in real time, with fsync on, and times each alert from the reading of
// its title to its request. Every wish starts rested, so far more alerts go out than ever would for long.
func BenchmarkAlerts(b *testing.B) {
	w, songs := benchWorld(b)
	go func() { _ = w.store.Run(b.Context(), slog.New(slog.DiscardHandler)) }()
	time.Sleep(time.Second)
	read, start, used := map[string]time.Time{}, time.Now(), processorTime(b)
	for i := range benchPerSecond * benchSeconds {
		time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / benchPerSecond)))
		read[fmt.Sprintf("s%d.example.", i)] = time.Now()
		w.store.Record(store.Reading{Station: store.StationNum(i + 1), At: time.Now(), Title: parse(nil, benchSong(songs.Uint64()), false), Interval: time.Minute})
	}
	time.Sleep(3 * time.Second)
	var delays []time.Duration
	for _, r := range w.take() {
		delays = append(delays, r.at.Sub(read[r.Data.Text[strings.LastIndex(r.Data.Text, " ")+1:]]))
	}
	slices.Sort(delays)
	b.ReportMetric(float64(len(delays))/benchSeconds, "alerts/s")
	b.ReportMetric(delays[len(delays)/2].Seconds(), "p50-s")
	b.ReportMetric(delays[len(delays)*99/100].Seconds(), "p99-s")
	b.ReportMetric(100*(processorTime(b)-used).Seconds()/benchSeconds, "%-of-a-core-in-all")
}

// BenchmarkMatch is the matcher's work on one second of plays, from the store's feed to the decision.
func BenchmarkMatch(b *testing.B) {
	w, songs := benchWorld(b)
	w.stop()
	w.open()
	wishlist.TimeMatching(b, w.Service, w.store.Seq()) // reads the lists, which would use up the time of the loop
	var took time.Duration
	for i := 0; b.Loop(); i++ {
		seq := w.store.Seq()
		for j := range benchPerSecond {
			w.store.Record(store.Reading{Station: store.StationNum(1 + (i*benchPerSecond+j)%benchStations), At: time.Now(), Title: parse(nil, benchSong(songs.Uint64()), false)})
		}
		w.must(w.store.Flush())
		took += wishlist.TimeMatching(b, w.Service, seq)
	}
	b.ReportMetric(100*took.Seconds()/float64(b.N), "%-of-a-core")
}
