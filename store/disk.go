package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const (
	// DiskSampleEvery is how often SampleDisk is meant to be called.
	DiskSampleEvery = time.Hour
	// The growth is taken over a week, in which the connection log reaches its full size.
	diskSamples = 7 * 24
)

// Disk is the room that the data takes, and how long the rest will last.
type Disk struct {
	UsedBytes int64 `json:"used_bytes"`
	FreeBytes int64 `json:"free_bytes"`
	// DaysLeft is nil until the data has been seen to grow. MeasuredHours is the running time behind it.
	DaysLeft      *int `json:"days_until_full"`
	MeasuredHours int  `json:"measured_hours"`
}

func (s *Store) diskSamples() Single[[]int64] { return Single[[]int64]{NewTable[[]int64](s, "disk")} }

// SampleDisk notes the size of the data. Samples count hours of running, so that a time stopped does not
// pass for slow growth.
func (s *Store) SampleDisk() (Disk, error) {
	d, err := s.measureDisk()
	samples, loadErr := s.diskSamples().Get()
	if err = errors.Join(err, loadErr); err != nil {
		return d, err
	}
	samples = append(samples[max(0, len(samples)-diskSamples):], d.UsedBytes)
	s.diskSamples().Put(samples)
	return d.withOutlook(samples), nil
}

// Disk measures the data directory now.
func (s *Store) Disk() (Disk, error) {
	d, err := s.measureDisk()
	samples, loadErr := s.diskSamples().Get()
	return d.withOutlook(samples), errors.Join(err, loadErr)
}

func (d Disk) withOutlook(samples []int64) Disk {
	if len(samples) < 2 {
		return d
	}
	// Growth counts from the low point, or a purge would hide it for a week.
	low := slices.Index(samples, slices.Min(samples))
	hours, grown := len(samples)-1-low, samples[len(samples)-1]-samples[low]
	if d.MeasuredHours = hours; grown > 0 {
		d.DaysLeft = new(int(min(float64(d.FreeBytes)/float64(grown)*float64(hours)/24, 1e6)))
	}
	return d
}

func (s *Store) measureDisk() (d Disk, err error) {
	var volume syscall.Statfs_t
	if err := syscall.Statfs(s.dir, &volume); err != nil {
		return d, err
	}
	d.FreeBytes = int64(volume.Bavail * uint64(volume.Bsize))
	// Files come and go during the walk. bbolt grows its own in sparse leaps, so blocks count and not lengths.
	return d, filepath.WalkDir(s.dir+"/", func(path string, _ fs.DirEntry, _ error) error {
		var file syscall.Stat_t
		if syscall.Lstat(path, &file) == nil {
			d.UsedBytes += file.Blocks * 512
		}
		return nil
	})
}
