package web_test

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestAHostIsRecheckedOnceAMinuteAndTenTimesAnHour(t *testing.T) {
	w := newWorld(t)
	synctest.Test(t, func(*testing.T) {
		w.post(visitor, recheckPath, hostForm("alpha.example")).ok()
		time.Sleep(59 * time.Second)
		w.post("203.0.113.10", recheckPath, hostForm("http://ALPHA.example:8000/x")).is(http.StatusTooManyRequests).
			hasHeader("Retry-After", "1").says("try again in 1 second.")
		time.Sleep(time.Second)
		w.post(visitor, recheckPath, hostForm("alpha.example")).ok()
		for range 59 {
			time.Sleep(time.Minute)
			w.post(visitor, recheckPath, hostForm("alpha.example"))
		}
		if n := len(w.rechecked); n < 9 || n > 10 {
			w.Errorf("%d rechecks in an hour", n)
		}
		w.post(visitor, recheckPath, hostForm("beta.example")).ok()
		w.post(visitor, requestPath, hostForm("alpha.example")).ok()
	})
}

// flood sends a form for a new host until it is refused, and returns how many were taken and the refusal.
func (w *world) flood(path string, from func(n int) (address, forwardedFor string)) (int, page) {
	w.Helper()
	for n := range 100 {
		address, forwarded := from(n)
		p := w.post(address, path, hostForm(fmt.Sprintf("h%d.example", n)), "X-Forwarded-For", forwarded)
		if p.status != http.StatusOK {
			return n, p.is(http.StatusTooManyRequests)
		}
	}
	w.Fatal("nothing was refused")
	return 0, page{}
}

func TestOneClientIsLimitedAndOnlyForSeconds(t *testing.T) {
	for name, c := range map[string]struct {
		from  func(n int) (string, string)
		other [2]string
	}{
		"direct":           {func(n int) (string, string) { return visitor, fmt.Sprint("198.51.100.", n) }, [2]string{"203.0.113.10"}},
		"one IPv6 network": {func(n int) (string, string) { return fmt.Sprint("2001:db8::", n+1), "" }, [2]string{"2001:db8:1::1"}},
		"through a proxy": {
			func(n int) (string, string) { return "127.0.0.1", fmt.Sprint("198.51.100.", n, ", ", visitor) },
			[2]string{"127.0.0.1", "203.0.113.10"},
		},
		"through a proxy that does not say for whom": {func(int) (string, string) { return "127.0.0.1", "" }, [2]string{visitor}},
	} {
		for _, path := range []string{recheckPath, requestPath} {
			t.Run(name+path, func(t *testing.T) {
				w := newWorld(t)
				synctest.Test(t, func(*testing.T) {
					taken, refusal := w.flood(path, c.from)
					if refusal.hasHeader("Retry-After", "5"); taken != 5 || len(w.rechecked)+len(w.requests()) != 5 {
						w.Errorf("%d were taken and %d done, want 5", taken, len(w.rechecked)+len(w.requests()))
					}
					w.post(c.other[0], path, hostForm("other.example"), "X-Forwarded-For", c.other[1]).ok()

					address, forwarded := c.from(0)
					for range 5 {
						w.post(address, path, hostForm("again.example"), "X-Forwarded-For", forwarded).is(http.StatusTooManyRequests)
						time.Sleep(time.Second)
					}
					w.post(address, path, hostForm("again.example"), "X-Forwarded-For", forwarded).ok()
				})
			})
		}
	}
}

func TestAllClientsTogetherAreLimitedFormByForm(t *testing.T) {
	w := newWorld(t)
	synctest.Test(t, func(*testing.T) {
		for _, path := range []string{recheckPath, requestPath} {
			taken, refusal := w.flood(path, func(n int) (string, string) { return fmt.Sprint("198.51.100.", n), "" })
			if refusal.hasHeader("Retry-After", "1"); taken != 30 {
				w.Errorf("%s took %d, want 30", path, taken)
			}
		}
	})
}
