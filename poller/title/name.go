package title

import (
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// name recognises a station's name in its titles.
type name struct {
	whole string // its key without spaces
	core  string // the same of its first stretch, without words such as "radio" and "128k"

	initials string // in capitals, where it has three words or more

	unspaced bool // it is written as one word
	counts   bool // the station has the Counter habit
}

func newName(st Station) name {
	text := Repair(st.Name, st)
	key := fold.Key(text)
	n := name{whole: squeeze(key), unspaced: text != "" && !strings.Contains(text, " "), counts: slices.Contains(st.Suffixes, Counter)}
	if wordCount(key) >= 3 {
		var room [16]byte
		letters := room[:0]
		for word := range strings.SplitSeq(key, " ") {
			letters = append(letters, word[0])
		}
		n.initials = strings.ToUpper(string(letters))
	}
	end := strings.IndexAny(text, "|([,:")
	if dash := strings.Index(text, " - "); dash >= 0 && (end < 0 || dash < end) {
		end = dash
	}
	if end > 0 {
		n.core = core(fold.Key(text[:end]))
	}
	if n.core == "" {
		n.core = core(key)
	}
	return n
}

func squeeze(key string) string { return strings.ReplaceAll(key, " ", "") }

func core(key string) string {
	var room [64]byte
	out, number := room[:0], ""
	for word := range strings.SplitSeq(key, " ") {
		switch strings.Trim(word, "0123456789") {
		case "":
			if number == "" {
				number = word
			}
		case "radio", "радио", "webradio", "web", "fm", "am", "the", "online", "live", "stream", "hd", "hq", "mp", "aac", "ogg", "k", "kbps", "kbit", "mhz",
			"www", "com", "net", "org", "de", "fr", "nl", "ru":
		default:
			if isRadio(word) {
				word = strings.TrimPrefix(strings.TrimSuffix(word, "radio"), "radio")
			}
			out = append(out, strings.TrimSuffix(word, "fm")...)
		}
	}
	if len(out) == 0 {
		return number
	}
	return string(out)
}

// is reports whether p is the name, which an artist or a song may share.
func (n name) is(p part) bool {
	return n.whole != "" && (squeeze(p.key) == n.whole || len(n.core) >= 3 && core(p.key) == n.core)
}

// surely reports whether p names the station and could not be an artist or a song.
func (n name) surely(p part) bool {
	if !p.has(radio) || p.key == "radio" {
		return false
	}
	squeezed := squeeze(p.key)
	return n.is(p) || strings.Contains(n.whole, squeezed) || p.has(dial) && strings.Count(p.key, " ") < 5 ||
		len(n.whole) > 6 && strings.HasPrefix(squeezed, n.whole) && strings.Contains(n.whole, "radio")
}

// opens reports whether p sounds like a station and starts as the name does: "Harbour Radio Gold" on "Harbour FM".
func (n name) opens(p part) bool {
	if !p.has(radio) {
		return false
	}
	c := core(p.key)
	return min(len(c), len(n.core)) >= 4 && (strings.HasPrefix(c, n.core) || strings.HasPrefix(n.core, c))
}

// in reports whether the name is among p's words.
func (n name) in(p part) bool {
	squeezed := squeeze(p.key)
	return len(n.whole) >= 6 && strings.Contains(squeezed, n.whole) || p.has(radio) && len(n.core) >= 3 && strings.Contains(squeezed, n.core)
}

// leads counts the first parts that together are a stretch of the name.
func (n name) leads(parts []part) int {
	if len(n.whole) <= 8 {
		return 0
	}
	var run strings.Builder
	for i, p := range parts {
		if run.WriteString(squeeze(p.key)); !strings.Contains(n.whole, run.String()) {
			return i
		}
	}
	return len(parts)
}

// runsThrough reports whether the name starts on the left side and goes on into the right one.
func (n name) runsThrough(left, right part) bool {
	rest, ok := strings.CutPrefix(n.whole, squeeze(left.key))
	return ok && len(rest) >= 8 && strings.HasPrefix(squeeze(right.key), rest)
}

// sharesWord reports whether a telling word of p is in the name.
func (n name) sharesWord(p part) bool {
	for word := range strings.SplitSeq(p.key, " ") {
		if c := core(word); len(c) >= 4 && strings.Contains(n.whole, c) {
			return true
		}
	}
	return false
}

// owns reports whether text, set apart from a song, is the station's own.
func (n name) owns(text string) bool {
	p := newPart(text)
	return p.text == "" || !p.has(version) && (n.is(p) || p.text == n.initials || n.opens(p) || len(p.key) >= 8 && strings.HasPrefix(n.whole, squeeze(p.key))) || n.surely(p) || hasSite(text)
}
