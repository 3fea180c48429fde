package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// moment is a flag that takes a time, or how long ago it was.
type moment struct {
	time.Time
	text string
	// endOfDay makes a bare date mean its last second, for an upper bound.
	endOfDay bool
}

func (m *moment) String() string { return m.text }
func (m *moment) Type() string   { return "time" }

func (m *moment) Set(text string) error {
	m.text, text = text, strings.TrimSpace(text)
	if ago, ok := parseAgo(strings.ToLower(text)); ok {
		m.Time = time.Now().Add(-ago)
		return nil
	}
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			if m.Time = t; layout == time.DateOnly && m.endOfDay {
				m.Time = t.Add(24*time.Hour - time.Second)
			}
			return nil
		}
	}
	return errors.New("write it like 90m, 7d, 2027-01-31 or 2027-01-31T18:00:00Z")
}

func parseAgo(text string) (time.Duration, bool) {
	if days, ok := strings.CutSuffix(text, "d"); ok {
		n, err := strconv.ParseUint(days, 10, 16)
		return time.Duration(n) * 24 * time.Hour, err == nil
	}
	ago, err := time.ParseDuration(text)
	return ago, err == nil && ago >= 0
}

// timeSpan is the flags --from and --to.
type timeSpan struct{ from, to moment }

func (s *timeSpan) flags(flags *pflag.FlagSet) {
	s.to.endOfDay = true
	flags.Var(&s.from, "from", "the earliest `time`: 90m, 7d, 2027-01-31 or RFC 3339")
	flags.Var(&s.to, "to", "the latest `time`")
}

func (s *timeSpan) check() error {
	if !s.to.IsZero() && s.to.Before(s.from.Time) {
		return usagef("--to is before --from")
	}
	return nil
}

// keepTime is a flag that takes how long to keep something. Zero is for ever.
type keepTime time.Duration

func (k *keepTime) Type() string { return "time" }

func (k *keepTime) String() string {
	if *k == 0 {
		return ""
	}
	return time.Duration(*k).String()
}

// Set refuses less than a day, since 0 may be meant as for ever, and 6m as months.
func (k *keepTime) Set(text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	keep, ok := parseAgo(text)
	if text != "" && text != "forever" && (!ok || keep < 24*time.Hour) {
		return errors.New("give at least a day, like 30d or 365d, or forever")
	}
	*k = keepTime(keep)
	return nil
}
