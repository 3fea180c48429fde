package refusal

import (
	"net/http"
	"strings"
	"time"

	"github.com/tuneping/tuneping/optout/robots"
)

// NoIndex reports an X-Robots-Tag that tells every bot, or the one named token, not to index: noindex, none, or an
// unavailable_after that has passed. Error pages carry such tags unasked, so the caller decides which answers count.
func NoIndex(header http.Header, token string, now time.Time) (evidence string, ok bool) {
	// Lines are never joined, because a bot's name holds only to the end of its own.
	for _, line := range header.Values("X-Robots-Tag") {
		if rule := forbidding(line, token, now); rule != "" {
			if evidence = oneLine("X-Robots-Tag: " + line); strings.HasSuffix(evidence, "…") {
				evidence = oneLine("X-Robots-Tag: … " + rule)
			}
			return evidence, true
		}
	}
	return "", false
}

// forbidding gives the first rule of a header line that opts out.
func forbidding(line, token string, now time.Time) string {
	items := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r == ',' || r == ';' })
	applies, listed := true, false
	for i, item := range items {
		name, value, colon := cutName(item)
		if colon && !takesValue(name) {
			applies, listed = listed || name == "*" || name == "robots" || robots.NamesBot(name, token), false
			name, value, colon = cutName(value)
		} else {
			// The first name in "tunepingbot, googlebot: noindex".
			listed = listed || robots.NamesBot(name, token)
		}
		switch {
		case !applies:
		case !colon:
			for word := range strings.FieldsSeq(name) {
				if word = strings.Trim(word, `"'`); word == "noindex" || word == "no-index" || word == "none" {
					return word
				}
			}
		case name == "unavailable_after":
			if end, ok := dateOver(value, items[i+1:]); ok && !now.Before(end) {
				return name + ": " + end.UTC().Format(time.RFC3339)
			}
		}
	}
	return ""
}

// cutName splits "name: value". The colons in a date's time of day start nothing.
func cutName(item string) (name, value string, colon bool) {
	name, value, colon = strings.Cut(item, ":")
	if colon && endsInHour(name) && value != "" && '0' <= value[0] && value[0] <= '9' {
		return item, "", false
	}
	return strings.Trim(name, " \t\"'"), value, colon
}

func endsInHour(s string) bool { return strings.TrimRight(s, "0123456789") != s }

func takesValue(name string) bool {
	return name == "max-snippet" || name == "max-image-preview" || name == "max-video-preview" || name == "unavailable_after"
}

// dateOver reads a date whose commas may have spread it over the next items of the list.
func dateOver(first string, next []string) (time.Time, bool) {
	for n := min(len(next), 3); n >= 0; n-- {
		if t, ok := parseDate(first + " " + strings.Join(next[:n], " ")); ok {
			return t, true
		}
	}
	return time.Time{}, false
}
