package app

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tuneping/tuneping/store"
)

const (
	warnDays      = 30
	warnFreeBytes = 500 << 20
	// warnAfterHours keeps the first import from passing for steady growth.
	warnAfterHours = 6
)

// watchDisk alerts the admin, once a day, when the disk will soon be full.
func (s *services) watchDisk(ctx context.Context) error {
	var warned time.Time
	// The first sample waits for the stations to arrive.
	for wait := 5 * time.Minute; ; wait = store.DiskSampleEvery {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
		disk, err := s.store.SampleDisk()
		if err != nil {
			s.log.Error("cannot measure the data directory", "error", err)
		} else if warning := diskWarning(disk); warning != "" && time.Since(warned) >= 24*time.Hour {
			warned = time.Now()
			s.alerts.Alert("disk", warning+" Make room, or lower --budget so that fewer stations are read.")
		}
	}
}

func diskWarning(d store.Disk) string {
	switch free := humanize.Bytes(uint64(d.FreeBytes)); {
	case d.DaysLeft != nil && *d.DaysLeft <= warnDays && d.MeasuredHours >= warnAfterHours:
		return fmt.Sprintf("The disk has %s free, and will be full in about %d days.", free, *d.DaysLeft)
	case d.FreeBytes < warnFreeBytes:
		return fmt.Sprintf("The disk has only %s free.", free)
	}
	return ""
}
