package policy

import (
	"fmt"
	"testing"
	"time"
)

func TestWhatFitsInTheBudget(t *testing.T) {
	start, end := Month(time.Date(2027, 2, 14, 23, 0, 0, 0, time.FixedZone("", -3600)))
	budget := int64(100 * end.Sub(start).Seconds()) // 100 bytes a second
	for name, c := range map[string]struct {
		spent int64
		taken bool
		costs []float64
		want  string
	}{
		"newcomers stop at 95%":         {0, false, []float64{90, 6, 1}, "[true false false]"},
		"those being read may go over":  {0, true, []float64{90, 20, 10}, "[true true false]"},
		"a dear one shuts nobody out":   {0, false, []float64{200, 50, 40}, "[false true true]"},
		"spending ahead tightens it":    {budget / 2, true, []float64{50, 10}, "[true false]"},
		"nothing fits once it is spent": {budget * 99 / 100, true, []float64{1}, "[false]"},
	} {
		room, got := NewRoom(budget, c.spent, start, 1), []bool{}
		for _, cost := range c.costs {
			got = append(got, room.Fits(Meter{cost, meterMemory.Seconds()}, c.taken))
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: %v, want %s", name, got, c.want)
		}
	}
}
