package refusal

import (
	"net/http"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/optout/robots"
)

func FuzzRefusal(f *testing.F) {
	f.Add(uint16(403), "text/html", "a, tunepingbot: noindex", "<title>Just a moment...</title><script src=/cdn-cgi/challenge-platform/>")
	f.Add(uint16(403), "text/plain", "unavailable_after: Wed, 03-Dec-25 13:09:53 GMT+01", "too many clients connected")
	f.Add(uint16(429), "Sun, 06 Nov 1994 08:49:37 GMT", "120 s, 1.5", "")
	f.Add(uint16(503), "", "2027-01-31T18:30:00Z", "")
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, status uint16, first, second, body string) {
		a := Answer{Proto: "HTTP/1.1", Status: int(status), Reason: second, Body: []byte(body), Header: http.Header{
			"Content-Type": {first}, "Date": {first}, "Server": {first}, "X-Robots-Tag": {second}, "Retry-After": {second},
		}}
		for name, judge := range map[string]func(Answer) (string, bool){
			"Refused": Refused, "Busy": Busy, "Challenge": Challenge,
			"NoIndex": func(a Answer) (string, bool) { return NoIndex(a.Header, "TunepingBot", now) },
		} {
			evidence, ok := judge(a)
			if fuzztest.OneLine(t, evidence); ok && evidence == "" || len(evidence) > 200 {
				t.Fatalf("%s gave %q, %v", name, evidence, ok)
			}
		}
		if wait, ok := RetryAfter(a, now); wait < 0 || wait > robots.Forever || wait > 0 && !ok {
			t.Fatalf("RetryAfter gave %v, %v", wait, ok)
		}
	})
}
