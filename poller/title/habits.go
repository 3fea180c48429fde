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

func (st Station) isSlogan(text string) bool {
	if len(st.Slogans) == 0 {
		return false
	}
	key := fold.Key(text)
	return slices.ContainsFunc(st.Slogans, func(slogan string) bool { return fold.Key(slogan) == key })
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
