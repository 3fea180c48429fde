package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheDaysUntilTheDiskIsFull(t *testing.T) {
	days := func(samples ...int64) int {
		if d := (Disk{FreeBytes: 2400}).withOutlook(samples); d.DaysLeft != nil {
			return *d.DaysLeft
		}
		return -1
	}
	expect(t, "one sample", days(50), -1)
	expect(t, "no growth", days(50, 50, 50), -1)
	expect(t, "10 bytes an hour", days(50, 50, 70), 10)
	expect(t, "after a purge", days(900, 50, 55), 20)

	f := newFixture(t)
	before, err := f.SampleDisk()
	f.check(err)
	f.check(os.WriteFile(filepath.Join(f.dir, historyDir, "more"), make([]byte, 1<<20), 0o600))
	f.restart()
	if after, err := f.SampleDisk(); err != nil || after.UsedBytes <= before.UsedBytes || after.DaysLeft == nil || after.FreeBytes == 0 {
		t.Errorf("%+v, then %+v, %v", before, after, err)
	}
}
