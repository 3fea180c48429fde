package title

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tuneping/tuneping/search/fold"
)

// Setters are the signs that set a prefix or a suffix apart from the song.
const Setters = " -–—|:*/\\~•·●►<>=+#@"

// These stand among a station's prefixes and suffixes for text that changes with the song.
const (
	// Counter is a suffix: a playlist's number after the name.
	Counter = "<number>"
	// Album is a part between the artist and the name as a prefix, and a part after the name as a suffix.
	Album = "<album>"
)

func (st Station) isSlogan(text string) bool {
	if len(st.Slogans) == 0 {
		return false
	}
	key := fold.Key(text)
	return slices.ContainsFunc(st.Slogans, func(slogan string) bool { return fold.Key(slogan) == key })
}

// Bare removes from a repaired title the station's prefixes and suffixes, and what playout software puts round it.
func (st Station) Bare(text string) string {
	text, _ = st.bare(text)
	return text
}

// bare cuts twice, since an id may lie on either side of an affix.
func (st Station) bare(text string) (bare string, file bool) {
	text, file = strip(st.cutAffixes(text))
	if bare = st.cutAffixes(text); bare != text {
		bare, _ = strip(bare)
	}
	return bare, file
}

// cutAffixes ignores case, and never cuts a word in two.
func (st Station) cutAffixes(text string) string {
	for _, prefix := range st.Prefixes {
		prefix = strings.TrimSpace(prefix)
		if n := len(prefix); n > 0 && n <= len(text) && strings.EqualFold(text[:n], prefix) && !insideWord(text, n) {
			text = strings.TrimLeft(text[n:], Setters)
		}
	}
	for _, suffix := range st.Suffixes {
		suffix = strings.TrimSpace(suffix)
		if n := len(text) - len(suffix); suffix != "" && n >= 0 && strings.EqualFold(text[n:], suffix) && !insideWord(text, n) {
			text = strings.TrimRight(text[:n], Setters)
		}
	}
	return text
}

func insideWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	// Scripts without letter case are often written without spaces, too.
	spaced := func(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsDigit(r) }
	return spaced(before) && spaced(after)
}

// SoundsLikeStation reports whether text has the words of a slogan, of a station's name or of its site.
func SoundsLikeStation(text string) bool { return newPart(text).has(pitch|radio) || hasSite(text) }

// NamesVersion reports whether text has a word such as "live", "remix" or "feat.", which tells recordings apart.
func NamesVersion(text string) bool { return newPart(text).has(version) }
