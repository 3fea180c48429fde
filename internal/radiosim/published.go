package radiosim

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

func (m *mount) listed() bool { return m != nil && !m.Hidden && !m.OffAir }

// published is the raw title that status pages have.
func (m *mount) published(now time.Time) string {
	if m.NoMetadata || m.OffAir {
		return ""
	}
	return cmp.Or(m.PageTitle, m.titleAt(now))
}

// since is when the present title began, to the second. It searches TitleAt a quarter of an hour back.
func (m *mount) since(now time.Time) time.Time {
	if m.TitleAt == nil || m.PageTitle != "" {
		return m.changed
	}
	title, start := m.TitleAt(now), now.Truncate(time.Second)
	for step := 64 * time.Second; step >= time.Second && now.Sub(start) < 15*time.Minute; {
		if earlier := start.Add(-step); m.TitleAt(earlier) == title {
			start = earlier
		} else {
			step /= 2
		}
	}
	return start
}

// track is a play as the richer APIs describe it, in UTF-8.
type track struct {
	text, artist, title string
	start               time.Time
	length              time.Duration
}

const usualLength = 4 * time.Minute

func newTrack(text string, start time.Time, length time.Duration) track {
	artist, title := splitTitle(text)
	return track{text, artist, title, start.UTC(), length}
}

// track always ends in the future, so that a title that a test leaves alone does not look stale.
func (m *mount) track(now time.Time) track {
	start := m.since(now)
	return newTrack(asUTF8(m.published(now)), start, max(usualLength, now.Sub(start).Truncate(time.Minute)+2*time.Minute))
}

// neighbour is an invented play n places after t, or before it, which no client should report.
func (t track) neighbour(n int) track {
	text := "Not On Air - Earlier Song " + strconv.Itoa(-n)
	if n > 0 {
		text = "Not On Air - Next Song"
	}
	return newTrack(text, t.start.Add(time.Duration(n)*usualLength), usualLength)
}

// history joins the n plays before t with commas, the latest first.
func (t track) history(n int, format func(track) string) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = format(t.neighbour(-1 - i))
	}
	return strings.Join(entries, ",")
}

func (t track) seconds() int { return int(t.length / time.Second) }

func asUTF8(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	return fromLatin1(raw)
}

func fromLatin1(raw string) string {
	text := make([]byte, 0, 2*len(raw))
	for i := range len(raw) {
		text = utf8.AppendRune(text, rune(raw[i]))
	}
	return string(text)
}

func jsonText(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}

// xmlText escapes no more than libxml2 does.
var xmlText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

func element(name, text string) string { return "<" + name + ">" + xmlText(text) + "</" + name + ">" }

func xmlAttribute(text string) string { return strings.ReplaceAll(xmlText(text), `"`, "&quot;") }
