package refusal

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/optout/robots"
	"github.com/tuneping/tuneping/poller/policy"
)

func noon() time.Time { return time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC) }

func TestNoIndex(t *testing.T) {
	for want, tags := range map[bool][]string{
		true: {
			"noindex", "none", "nofollow, noindex", "NOINDEX,NOFOLLOW", "noindex nofollow", "nofollow; noindex", `"noindex"`,
			"TunepingBot: noindex", "TunepingBot:none", "Tuneping: noindex", "TunepingBot/0.1: nofollow, noindex", "*: noindex",
			"googlebot: nofollow, tunepingbot: none", "googlebot: nofollow\nnoindex", "noindex, googlebot: all",
			"tunepingbot, googlebot: noindex", "max-snippet: 20, noindex", "all\nnone",
			"unavailable_after: 2027-01-04T12:00:00Z", "unavailable_after: 2020-09-21", "unavailable_after: 25 Jun 2010 15:00:00 PST",
			"unavailable_after: Wednesday, 03-Nov-21 15:00:00 GMT, nofollow", "TunepingBot: unavailable_after: Mon, 04 Jan 2027 11:00:00 GMT",
			"unavailable_after: Fri, 01 Jan 2100 15:00:00 GMT, noindex", "unavailable_after: Fri, 99 Foo 2100 15:00:00 GMT, noindex",
		},
		false: {
			"", "all", "nofollow", "noimageindex", "googlebot: nofollow, noindex", "max-image-preview: none", "Tune: noindex",
			"MJ12: noindex", "tunepingbot: nofollow, googlebot: noindex", "googlebot: max-snippet: 5, none", "tunepingbot: max-image-preview: none",
			"unavailable_after: 2027-01-04T12:00:01Z", "unavailable_after: Mon, 04 Jan 2027 05:00:00 PST", "unavailable_after: never",
			"unavailable_after: January 4, 2027, 13:00", "googlebot: unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT, noindex",
		},
	} {
		for _, tag := range tags {
			evidence, got := NoIndex(http.Header{"X-Robots-Tag": strings.Split(tag, "\n")}, policy.RobotsToken, noon())
			if got != want || want && evidence != "X-Robots-Tag: "+tag[strings.Index(tag, "\n")+1:] {
				t.Errorf("%q: %v with evidence %q", tag, got, evidence)
			}
		}
	}
}

func TestRetryAfter(t *testing.T) {
	const unreadable = -1
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "0": 0, "1.5": 1500 * time.Millisecond, "30s": 30 * time.Second, "30 Seconds": 30 * time.Second,
		"31536000": 365 * 24 * time.Hour, "9999999999999": robots.Forever, strings.Repeat("9", 400): robots.Forever,
		"60, 120": 2 * time.Minute, "120\nRetry-After: 60\nRetry-After: soon": 2 * time.Minute,

		"Mon, 04 Jan 2027 13:00:00 GMT": time.Hour, "mon, 4 jan 2027 13:00:00 utc": time.Hour, "Mon, 04 Jan 2027 05:00:00 PST": time.Hour,
		"Mon Jan 04 2027 14:00:00 GMT+0100 (CET)": time.Hour, "2027-01-04 13:00": time.Hour, "2027-01-05": 12 * time.Hour,
		"Mon, 04 Jan 2027 11:00:00 GMT": 0, "Fri, 31 Dec 9999 23:59:59 GMT": robots.Forever,
		"Sat, 01 Jan 2000 01:00:00 GMT\nDate: Sat, 01 Jan 2000 00:00:00 GMT": time.Hour,
		"Mon, 04 Jan 2027 13:00:00 GMT\nDate: today":                         time.Hour,

		"": unreadable, "-5": unreadable, "soon": unreadable, "NaN": unreadable, "Mon, 31 Feb 2027 13:00:00 GMT": unreadable,
		"Mon, 04 Jan 2027 13:00:00 XYZ": unreadable,
	} {
		for _, status := range []string{"429", "503"} {
			got, ok := RetryAfter(answer(t, "HTTP/1.1 "+status+" X\nRetry-After: "+value), noon())
			if ok != (want != unreadable) || ok && got != want {
				t.Errorf("%s with %q: %v, %v, want %v", status, value, got, ok, want)
			}
		}
	}
	if _, ok := RetryAfter(answer(t, "HTTP/1.1 200 OK\nRetry-After: 5"), noon()); ok {
		t.Error("a 200 asks for a wait")
	}
}

func TestDatesReadBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		at := time.Unix(rng.Int64N(3e9), 0).UTC()
		local := at.In(time.FixedZone("", (rng.IntN(97)-48)*15*60))
		for _, text := range []string{
			at.Format(http.TimeFormat), at.Format(time.RFC1123), at.Format(time.RFC850), at.Format(time.ANSIC), at.Format(time.UnixDate),
			at.Format(time.RFC3339), at.Format(time.DateTime), at.Format("2006-01-02T15:04:05.000Z"), at.Format("January 2, 2006 15:04:05"),
			local.Format(time.RFC1123Z), local.Format(time.RFC3339), local.Format(time.RubyDate),
		} {
			if got, ok := parseDate(text); !ok || !got.Equal(at) {
				t.Fatalf("%q reads as %v, want %v", text, got, at)
			}
		}
	}
}
