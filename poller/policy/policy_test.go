package policy

import (
	"testing"
	"time"
)

func TestThePromisedNumbers(t *testing.T) {
	const second, minute = time.Second, time.Minute
	for name, c := range map[string]struct{ got, want time.Duration }{
		"in-stream":            {StreamEvery(false, 30*minute-1), 60 * second},
		"followed":             {StreamEvery(true, 30*minute-1), 30 * second},
		"followed, standing":   {StreamEvery(true, 30*minute), 5 * minute},
		"small page":           {StatusEvery(4800, 1, 0), 20 * second},
		"small page, standing": {StatusEvery(1000, 1, 30*minute), 5 * minute},
		"large page":           {StatusEvery(288_000, 2, 0), 10 * minute},
		"large page, for many": {StatusEvery(288_000, 500, 0), 20 * second},
		"first failure":        {Backoff(1), minute},
		"fourth failure":       {Backoff(4), 8 * minute},
		"eleventh failure":     {Backoff(11), 1024 * minute},
		"endless failure":      {Backoff(1 << 40), 24 * time.Hour},
		"least jitter":         {Jitter(minute, 0), 54 * second},
		"most jitter":          {Jitter(minute, 1), 66 * second},
		"latest deadline":      {Before(minute, 1), minute},
	} {
		if c.got != c.want {
			t.Errorf("%s: %v, want %v", name, c.got, c.want)
		}
	}
}
