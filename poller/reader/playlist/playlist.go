// Package playlist lists the entries of M3U, PLS, ASX and XSPF playlists, whether a station serves them
// or an admin imports them.
package playlist

import (
	"iter"
	"strings"
)

// Format is a kind of playlist.
type Format string

// The formats. Unknown text may still be an M3U that has no header.
const (
	Unknown Format = ""
	M3U     Format = "M3U"
	PLS     Format = "PLS"
	ASX     Format = "ASX"
	XSPF    Format = "XSPF"
	HLS     Format = "HLS"
)

// Entry is one item of a playlist.
type Entry struct {
	URL  string // as written
	Name string // names the station, never the song
	ID   string // the UUID in an M3U that radio-browser wrote
	Line int    // where URL stands, from 1; 0 in the XML formats
	// Attributes are an M3U's key="value" pairs, by lower-case key.
	Attributes map[string]string
}

// Detect goes by content, because names and media types mislead.
func Detect(text string) Format {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<") {
		return detectXML(text)
	}
	format := Unknown
	for line := range lines(text) {
		switch {
		case hasPrefix(line, "#EXT-X-TARGETDURATION"), hasPrefix(line, "#EXT-X-STREAM-INF"), hasPrefix(line, "#EXT-X-MEDIA"):
			return HLS
		case hasPrefix(line, "#EXTM3U"), hasPrefix(line, "#EXTINF"), strings.HasPrefix(line, "#EXT"): // not "#Extra FM"
			format = M3U
		case format == Unknown && isPLSLine(line):
			return PLS
		}
	}
	return format
}

// Entries lists the entries in playing order. Unknown text is read as an M3U.
func Entries(format Format, text string) []Entry {
	switch format {
	case PLS:
		return plsEntries(text)
	case ASX, XSPF:
		return xmlEntries(text)
	default:
		return m3uEntries(text)
	}
}

// lines yields each trimmed line that is not blank, with its number. Lines end in LF, CRLF or CR.
func lines(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for number := 1; text != ""; number++ {
			line := text
			if end := strings.IndexAny(text, "\r\n"); end >= 0 {
				line = text[:end]
			}
			text = strings.TrimPrefix(strings.TrimPrefix(text[len(line):], "\r"), "\n")
			// Files that were joined have a byte-order mark in the middle.
			line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
			if line != "" && !yield(line, number) {
				return
			}
		}
	}
}

func hasPrefix(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
