package web

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyTheFirstVisitorWaitsForASlowResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := kept[int]{patience: time.Second, make: func() (int, error) {
			time.Sleep(time.Minute)
			return 7, nil
		}}
		for _, want := range []struct {
			value  int
			waited time.Duration
		}{{0, time.Second}, {0, 0}, {7, 0}} {
			start := time.Now()
			if got, err := k.get(); got != want.value || time.Since(start) != want.waited || err != nil {
				t.Errorf("got %d, %v after %v; want %+v", got, err, time.Since(start), want)
			}
			time.Sleep(40 * time.Second)
		}
	})
}
