package refusal

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tuneping/tuneping/optout/robots"
)

var seconds = regexp.MustCompile(`^\+?([0-9]+(?:\.[0-9]+)?) ?(?:s|secs?|seconds?)?$`)

// RetryAfter is the wait that a 429 or 503 asks for, at most robots.Forever. Of several it is the longest.
// It is zero for a date that has passed. A date is measured against the answer's own, as clocks differ.
func RetryAfter(a Answer, now time.Time) (time.Duration, bool) {
	if a.Status != http.StatusTooManyRequests && a.Status != http.StatusServiceUnavailable {
		return 0, false
	}
	if sent, ok := parseDate(a.Header.Get("Date")); ok {
		now = sent
	}
	var longest time.Duration
	found := false
	for _, value := range a.Header.Values("Retry-After") {
		if wait, ok := parseWait(value, now); ok {
			longest, found = max(longest, wait), true
		}
	}
	return longest, found
}

func parseWait(value string, now time.Time) (time.Duration, bool) {
	if until, ok := parseDate(value); ok {
		return min(until.Sub(now), robots.Forever), true
	}
	var longest float64
	// A proxy may have joined repeated headers with commas.
	for item := range strings.SplitSeq(strings.ToLower(value), ",") {
		m := seconds.FindStringSubmatch(strings.Trim(item, " \t\""))
		if m == nil {
			return 0, false
		}
		// The only error left is a number out of range, which comes back as infinity.
		n, _ := strconv.ParseFloat(m[1], 64)
		longest = max(longest, n)
	}
	if longest >= robots.Forever.Seconds() {
		return robots.Forever, true
	}
	return time.Duration(longest * float64(time.Second)), true
}
