package title

import (
	"regexp"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// radioWord, in a key, tells a station's name from that of an artist to whom a station is devoted.
var radioWord = regexp.MustCompile(`radio|радио|радіо|radyo|(?:\b|\d)fm\b|fm$|\bantenne\b`)

// name recognises a station's name in its titles. It is the name's key without spaces.
type name string

func newName(st Station) name { return name(squeeze(fold.Key(Repair(st.Name, st)))) }

func squeeze(key string) string { return strings.ReplaceAll(key, " ", "") }

// is reports whether text is the whole name.
func (n name) is(text string) bool { return n != "" && squeeze(fold.Key(text)) == string(n) }

// surely reports whether text names the station and could not be an artist or a song.
func (n name) surely(text string) bool {
	key := fold.Key(text)
	if len(n) < 4 || !radioWord.MatchString(key) {
		return false
	}
	// "Radiohead" is no station, even on "Radiohead Radio".
	squeezed := squeeze(key)
	return squeezed == string(n) && (strings.Contains(key, " ") || !strings.HasPrefix(key, "radio")) ||
		strings.Contains(key, " ") && (strings.Contains(string(n), squeezed) || len(n) > 6 && radioWord.MatchString(string(n)) && strings.HasPrefix(squeezed, string(n)))
}

// trim removes the name, or a site, from either end of text where an ornament sets it apart.
func (n name) trim(text string) string {
	ours := func(s string) bool {
		return s == "" || n.is(s) || n.surely(s) && !strings.Contains(s, " - ") || onlySite.MatchString(s)
	}
	marks := ornaments.FindAllStringIndex(text, -1)
	start, end := 0, len(text)
	for ; len(marks) > 0 && ours(text[start:marks[0][0]]); marks = marks[1:] {
		start = marks[0][1]
	}
	for last := len(marks) - 1; last >= 0 && ours(text[marks[last][1]:end]); last-- {
		end = marks[last][0]
	}
	return text[start:end]
}
