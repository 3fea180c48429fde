package app

import (
	"testing"

	"github.com/tuneping/tuneping/store"
)

func TestTheAdminIsWarnedAMonthBeforeTheDiskIsFull(t *testing.T) {
	for _, c := range []struct {
		disk store.Disk
		want string
	}{
		{store.Disk{FreeBytes: 9e9, DaysLeft: new(31), MeasuredHours: 100}, ""},
		{store.Disk{FreeBytes: 9e9, DaysLeft: new(30), MeasuredHours: 100}, "The disk has 9.0 GB free, and will be full in about 30 days."},
		{store.Disk{FreeBytes: 9e9, DaysLeft: new(3), MeasuredHours: 1}, ""},
		{store.Disk{FreeBytes: 4e8}, "The disk has only 400 MB free."},
	} {
		if got := diskWarning(c.disk); got != c.want {
			t.Errorf("%+v: %q, want %q", c.disk, got, c.want)
		}
	}
}

func TestBudgetsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]int64{"500GB": 500e9, "1.5 tb": 15e11, "2GiB": 2 << 30, "OFF": 0, "500": -1, "0": -1, "1,5TB": -1, "-1GB": -1, "lots": -1} {
		if got, err := parseBudget(text); err == nil && got != want || (err != nil) != (want < 0) {
			t.Errorf("%q: %d, %v", text, got, err)
		}
	}
}
