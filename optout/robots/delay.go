package robots

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Forever is the longest wait that is told apart. It leaves room for callers to add to it.
const Forever = 100 * 365 * 24 * time.Hour

var (
	delayPattern = regexp.MustCompile(`^\+?([0-9]*[.,]?[0-9]+(?:e[+-]?[0-9]+)?) ?([a-z]*)`)
	thousands    = regexp.MustCompile(`^[1-9][0-9]{0,2},[0-9]{3}$`)
)

// parseDelay reads a Crawl-delay to the millisecond. What is no number is no delay.
func parseDelay(value string) time.Duration {
	m := delayPattern.FindStringSubmatch(strings.ToLower(strings.Trim(value, quotes)))
	if m == nil {
		return 0
	}
	comma := "."
	if thousands.MatchString(m[1]) {
		comma = ""
	}
	// The only error left is a number out of range, which comes back as infinity.
	n, _ := strconv.ParseFloat(strings.Replace(m[1], ",", comma, 1), 64)
	ms := min(math.Round(n*float64(delayUnit(m[2]).Milliseconds())), float64(Forever.Milliseconds()))
	return time.Duration(ms) * time.Millisecond
}

func delayUnit(name string) time.Duration {
	switch name {
	case "ms", "msec", "millisecond", "milliseconds":
		return time.Millisecond
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	}
	return time.Second
}
