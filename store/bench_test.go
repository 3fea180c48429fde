package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkHistory seals three hours of the whole directory, 240 plays a second, into a day file, and reads it.
func BenchmarkHistory(b *testing.B) {
	const stations, perSecond, hours = 55_000, 240, 3
	f := newFixture(b)
	list := make([]Details, stations)
	for i := range list {
		list[i] = Details{ID: fmt.Sprint(i), URL: f.url(fmt.Sprintf("http://s%d.example/", i))}
	}
	_, err := f.PutStations(list)
	f.check(err)
	random := rand.New(rand.NewPCG(1, 1))
	songs := rand.NewZipf(random, 1.05, 100, 4_000_000)
	for second := range hours * hour {
		now := t0().Add(time.Duration(second) * time.Second)
		for range perSecond {
			f.Record(Reading{Station: StationNum(1 + random.IntN(stations)), At: now, Title: song(fmt.Sprint("Band - ", songs.Uint64()))})
		}
		if f.check(f.Flush()); second%hour == 0 {
			f.check(f.Seal(now))
		}
	}
	err = f.Seal(t0().Add(24 * time.Hour))
	file, statErr := os.Stat(filepath.Join(f.dir, historyDir, "2026-03-01.db"))
	f.check(errors.Join(err, statErr))

	b.Run("station", func(b *testing.B) {
		for b.Loop() {
			_, err := f.StationPlays(StationNum(1+random.IntN(stations)), Window{Limit: 50})
			f.check(err)
		}
		b.ReportMetric(float64(file.Size())/float64(f.Seq()), "B/play")
	})
	b.Run("track", func(b *testing.B) {
		for b.Loop() {
			track, _ := f.track(fmt.Sprint("Band - ", random.IntN(1000)))
			_, err := f.TrackPlays(track.Num, Window{Limit: 50})
			f.check(err)
		}
	})
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			f.restart()
		}
	})
}
