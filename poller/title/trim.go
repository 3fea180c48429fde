package title

import "strings"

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
	if strings.ContainsAny(text, "*|:/<>@~+") || strings.Contains(text, " ---") || strings.Contains(text, "\xe2") {
		if shorter := n.trimOrnaments(text); shorter != text {
			return shorter
		}
	}
	for _, on := range [...]string{" on ", " On ", " ON ", " sur ", " auf ", " op ", " en ", " su ", " na "} {
		if i := strings.LastIndex(text, on); i > 0 && holdsSong(text[:i]) && !hasDash(text[i:]) {
			if p := newPart(text[i+len(on):]); n.surely(p) || isSite(p.text) || len(n.whole) > 8 && squeeze(p.key) == n.whole && strings.Contains(p.key, " ") {
				return text[:i]
			}
		}
	}
	return n.trimUnmarked(text)
}

// trimUnmarked removes "Harbour Radio" where it follows a song with no sign between them.
func (n name) trimUnmarked(text string) string {
	last := lastWord(text)
	if len(last) == len(text) || !strings.EqualFold(last, "radio") && !strings.EqualFold(last, "fm") {
		return text
	}
	head := text[:len(text)-len(last)-1]
	for range 3 {
		head = strings.TrimSuffix(strings.TrimSuffix(head, lastWord(head)), " ")
		p := newPart(text[len(head):])
		if c := core(p.key); len(c) >= 4 && (c == n.core || strings.HasSuffix(n.whole, squeeze(p.key)) && len(c) >= 8) && hasDash(strings.TrimRight(head, dashes)) && !songWords.inKey(p.key) {
			return head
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
	ours := n.owns(head) || newPart(head).has(radio) && hasDash(rest)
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
		if hasDash(head) && (sign[0] == '|' || len(sign) > 1 && sign != "//" && (sign[0] != '-' || !strings.HasPrefix(text[mark[1]:], " "))) {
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
