package title

import (
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// name recognises a station's name in its titles.
type name struct {
	whole string // its key without spaces
	core  string // the same of its first stretch, without words such as "radio" and "128k"
}

func newName(st Station) name {
	text := Repair(st.Name, st)
	key := fold.Key(text)
	n := name{whole: squeeze(key)}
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

// owns reports whether text, set apart from a song, is the station's own.
func (n name) owns(text string) bool {
	p := newPart(text)
	return p.text == "" || !p.has(version) && (n.is(p) || n.opens(p)) || n.surely(p) || hasSite(text)
}

// trim removes what the station says round a song, in brackets or beyond an ornament.
func (n name) trim(text string) string {
	for {
		shorter := n.trimOnce(text)
		if shorter == text {
			return text
		}
		text = strings.TrimSpace(shorter)
	}
}

func (n name) trimOnce(text string) string {
	if head, note, ok := lastBracket(text); ok && head != "" && !strings.HasSuffix(head, " -") && n.owns(note) {
		return head
	}
	if text != "" && (text[0] == '(' || text[0] == '[') {
		if end := strings.IndexAny(text, ")]"); end > 0 && end+1 < len(text) && !strings.HasPrefix(text[end+1:], " - ") && n.owns(text[1:end]) {
			return text[end+1:]
		}
	}
	if strings.ContainsAny(text, "*|:/<>@~+") || strings.Contains(text, "\xe2") {
		if shorter := n.trimOrnaments(text); shorter != text {
			return shorter
		}
	}
	for _, on := range [...]string{" on ", " On ", " ON ", " sur ", " auf ", " op ", " en ", " su ", " na "} {
		if i := strings.LastIndex(text, on); i > 0 && holdsSong(text[:i]) && !hasDash(text[i:]) {
			if p := newPart(text[i+len(on):]); n.surely(p) || len(n.whole) > 8 && squeeze(p.key) == n.whole && strings.Contains(p.key, " ") {
				return text[:i]
			}
		}
	}
	return text
}

func (n name) trimOrnaments(text string) string {
	marks := ornaments.FindAllStringIndex(text, -1)
	if len(marks) == 0 {
		return text
	}
	head, rest := text[:marks[0][0]], text[marks[0][1]:]
	ours := n.owns(head)
	if strings.TrimSpace(text[marks[0][0]:marks[0][1]]) == "/" { // "Ida / Tern - Kiln" on "Radio Ida"
		ours = n.surely(newPart(head)) || isSite(head)
	}
	if ours && !hasDash(head) && (holdsSong(rest) || head == "" || len(marks) > 1) {
		return rest
	}
	last := marks[len(marks)-1]
	head, rest = text[:last[0]], text[last[1]:]
	if rest == "" || (holdsSong(head) || len(marks) > 1) && !hasDash(rest) && n.owns(rest) {
		return head
	}
	// What follows a bar after a whole song is an album, a slogan or the next song.
	for _, mark := range marks {
		head, sign := text[:mark[0]], strings.TrimSpace(text[mark[0]:mark[1]])
		if hasDash(head) && (sign[0] == '|' || len(sign) > 1 && sign != "//") {
			if after := newPart(text[mark[1]:]); !after.has(version) || after.has(pitch|radio) || hasDash(after.text) {
				return head
			}
		}
	}
	return text
}

func holdsSong(text string) bool { return hasDash(text) || strings.Contains(text, " by ") }

// lastBracket parts text from the note in brackets at its end.
func lastBracket(text string) (head, note string, ok bool) {
	if text == "" {
		return "", "", false
	}
	kind := strings.IndexByte(")]}", text[len(text)-1])
	if kind < 0 {
		return "", "", false
	}
	open := strings.LastIndexByte(text, "([{"[kind])
	if open < 0 {
		return "", "", false
	}
	return strings.TrimSpace(text[:open]), text[open+1 : len(text)-1], true
}
