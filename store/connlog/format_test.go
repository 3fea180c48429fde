package connlog_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/store/connlog"
)

func TestFormatOneIsRead(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.Command("tar", "-C", dir, "-xzf", "../../testdata/format-1/data.tar.gz").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2027, 1, 6, 0, 0, 0, 0, time.UTC))) // before its entries expire
		log, err := connlog.Open(filepath.Join(dir, "data", "connections"))
		if err != nil {
			t.Fatal(err)
		}
		defer log.Close()
		entries, bytes := 0, 0
		err = log.Entries(connlog.Query{Host: "quay.example"}, func(e connlog.Entry) bool {
			entries, bytes = entries+1, bytes+e.Bytes
			return true
		})
		hours, hoursErr := log.Hourly(connlog.Query{Host: "quay.example"})
		if entries != 661 || bytes != 666_073 || len(hours) != 6 || err != nil || hoursErr != nil {
			t.Errorf("%d entries of %d bytes (%v), and %d hourly totals (%v)", entries, bytes, err, len(hours), hoursErr)
		}
	})
}
