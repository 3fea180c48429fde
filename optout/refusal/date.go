package refusal

import (
	"regexp"
	"strings"
	"time"
)

var (
	weekday = regexp.MustCompile(`^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*$`)
	// clock finds the time of day, and the zone that may be joined to it.
	clock  = regexp.MustCompile(`T?(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)`)
	offset = regexp.MustCompile(`^(?:GMT|UTC)?([+-]\d\d):?(\d\d)?$`)
)

// parseDate reads the dates of HTTP, RFC 822, RFC 850 and ISO 8601, in any letter case. No zone means UTC.
func parseDate(value string) (time.Time, bool) {
	const longest = 100
	if len(value) > longest {
		return time.Time{}, false
	}
	value, _, _ = strings.Cut(strings.ToUpper(value), "(")
	timeOfDay, zone := "00:00:00", "+0000"
	if at := clock.FindStringSubmatchIndex(value); at != nil {
		if timeOfDay = value[at[2]:at[3]]; strings.Count(timeOfDay, ":") == 1 {
			timeOfDay += ":00"
		}
		value = value[:at[0]] + " " + value[at[1]:]
	}
	var day []string
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" \t,\"", r) }) {
		if z := zoneOffset(word); z != "" {
			zone = z
		} else if !weekday.MatchString(word) {
			day = append(day, strings.NewReplacer("-", " ", "/", " ").Replace(word))
		}
	}
	value = strings.Join(append(day, timeOfDay, zone), " ")
	for _, layout := range []string{"2 Jan 2006", "2 Jan 06", "Jan 2 2006", "2006 1 2", "2 January 2006", "January 2 2006"} {
		if t, err := time.Parse(layout+" 15:04:05 -0700", value); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// zoneOffset is empty for what is no zone. time.Parse would take a name that it does not know for UTC.
func zoneOffset(word string) string {
	if m := offset.FindStringSubmatch(word); m != nil {
		return (m[1] + m[2] + "00")[:5]
	}
	switch word {
	case "GMT", "UTC", "UT", "Z":
		return "+0000"
	case "CET", "BST":
		return "+0100"
	case "CEST", "EET":
		return "+0200"
	case "EEST", "MSK":
		return "+0300"
	case "JST", "KST":
		return "+0900"
	case "EDT":
		return "-0400"
	case "EST", "CDT":
		return "-0500"
	case "CST", "MDT":
		return "-0600"
	case "MST", "PDT":
		return "-0700"
	case "PST":
		return "-0800"
	}
	return ""
}
