package fold

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Artists gives the ArtistKey of everyone in a credit: first the whole lead, then each of its members and guests.
// Neighbours are also given together, so that "Salt & Wren" is in "Mira Voss, Salt & Wren".
func Artists(credit string) []string {
	const longestRun = 3
	var keys []string
	add := func(name string) {
		if key := artistKey(name); key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	lead, guests := cutCredit(strings.TrimSpace(credit))
	for _, list := range []string{articleFirst(lead), guests} {
		add(list)
		spans := members(list)
		for i, first := range spans {
			for _, last := range spans[i:min(i+longestRun, len(spans))] {
				add(list[first.start:last.end])
			}
		}
	}
	return keys
}

// joinsNames takes a word in lower case.
func joinsNames(word string) bool {
	switch word {
	case "&", "+", "/", "×", "and", "x", "vs", "vs.", "versus", "with", "meets", "und", "et", "y", "e", "и":
		return true
	}
	return false
}

type span struct{ start, end int }

// members finds the names in a list. A slash between short words is part of a name, as in "AC/DC".
func members(list string) []span {
	var spans []span
	open := false
	for at := 0; at < len(list); {
		end := at + nextBreak(list[at:])
		word := list[at:end]
		switch {
		case word == "":
		case open && end < len(list) && list[end] == ' ' && joinsNames(strings.ToLower(word)) && !startsWithJoiner(list[end+1:]):
			open = false
		case open:
			spans[len(spans)-1].end = end
		case word != "&":
			spans, open = append(spans, span{at, end}), true
		}
		open = open && end < len(list) && list[end] == ' '
		at = end + 1
	}
	return spans
}

// startsWithJoiner spots that the word before, such as the X of "Lil Nas X & B", belongs to a name.
func startsWithJoiner(s string) bool {
	word, _, _ := strings.Cut(s, " ")
	return len(word) > 1 && joinsNames(strings.ToLower(word)) || word == "&" || word == "x" || word == "/"
}

func nextBreak(s string) int {
	for i := range len(s) {
		switch c := s[i]; {
		case c == ' ', c == ';', c == ',' && (i+1 == len(s) || !isDigit(s[i+1])), (c == '/' || c == '&') && i > 2:
			return i
		}
	}
	return len(s)
}

// hangs tells what may be left between a lead and its guests.
func hangs(r rune) bool { return r == '(' || r == '[' || r == ',' || r == '-' || unicode.IsSpace(r) }

func trimCredit(s string) string { return cmp.Or(strings.TrimRightFunc(s, hangs), s) }

// cutCredit parts a credit into its lead and its guests.
func cutCredit(credit string) (lead, guests string) {
	start, end := guestMark(credit, true)
	lead = strings.TrimRightFunc(credit[:max(start, 0)], hangs)
	if lead == "" {
		return trimCredit(credit), ""
	}
	guests = credit[end:]
	if c := credit[start-1]; c == '(' || c == '[' {
		if i := closing(credit, start-1); i >= end && i < len(credit) {
			guests = credit[end:i] + credit[i+1:]
		}
	}
	return lead, strings.TrimSpace(guests)
}

// guestMark finds "feat." in any of its forms after the start of s, or gives -1.
func guestMark(s string, credit bool) (start, end int) {
	for i := 1; i < len(s); i++ {
		if c, before := s[i]|0x20, s[i-1]; c != 'f' && c != 'd' && c != 'w' && c != 'p' || before != ' ' && before != '(' && before != '[' {
			continue
		}
		if n := markLength(s[:i], s[i:], credit); n > 0 {
			return i, i + n
		}
	}
	return -1, -1
}

func markLength(before, s string, credit bool) int {
	bracketed := before[len(before)-1] != ' '
	for _, mark := range [...]string{"feat.", "feat ", "feat:", "featuring ", "featuring:", "ft.", "ft ", "f/", "f./", "duet with ", "w/", "with ", "part. "} {
		if s[0]|0x20 != mark[0] || !hasPrefix(s, mark) {
			continue
		}
		next, _, _ := strings.Cut(Key(s[len(mark):]), " ")
		var ordinary bool // the word has its everyday meaning
		switch mark {
		case "feat ", "feat.":
			ordinary = hasSuffix(before, "little ") || mark == "feat " && next == "of"
		case "ft.", "ft ":
			ordinary = !bracketed && (isLength(Key(before), credit) || next == "worth" || next == "lauderdale")
		case "w/", "with ":
			ordinary = !bracketed && (!credit || mark == "with ") || continuesTitle(next)
		case "f/", "f./", "duet with ":
			ordinary = !credit && !bracketed
		case "part. ": // Portuguese
			ordinary = !credit
		}
		if !ordinary {
			return len(mark)
		}
	}
	return 0
}

// isLength reports whether "ft" after these words means feet.
func isLength(key string, credit bool) bool {
	switch key {
	case "two", "three", "six", "ten", "thousand":
		return true
	}
	return isNumber(key) && (len(key) <= 2 || !credit) || !credit && strings.HasSuffix(key, "000")
}

// continuesTitle tells "(With You)" from "(with Mira Voss)".
func continuesTitle(word string) bool {
	switch word {
	case "", "you", "u", "ya", "me", "my", "myself", "your", "yourself", "a", "an", "the", "love", "him", "her", "his", "us", "our", "it", "its",
		"them", "their", "this", "that", "these", "those", "all", "no", "some", "somebody", "someone", "each", "every", "everything", "another",
		"one", "o", "out", "strings", "orchestra", "intro", "vocals", "lyrics", "rap":
		return true
	}
	return false
}

// addGuests adds those who are not named yet.
func addGuests(guests, more string) string {
	if guests == "" {
		return more
	}
	known := Artists(guests)
	for _, m := range members(more) {
		if name := more[m.start:m.end]; !slices.Contains(known, artistKey(name)) {
			guests += ", " + name
		}
	}
	return guests
}

// withoutGuests shortens "A, B" where B is also named as a guest.
func withoutGuests(lead, guests string) string {
	if guests == "" {
		return lead
	}
	for spans := members(lead); len(spans) > 1; spans = members(lead) {
		last := spans[len(spans)-1]
		if !slices.Contains(Artists(guests), artistKey(lead[last.start:last.end])) {
			break
		}
		lead = trimCredit(lead[:spans[len(spans)-2].end])
	}
	return lead
}

// articleFirst undoes the filing order of "Beatles, The".
func articleFirst(artist string) string {
	const filed = ", the"
	if n := len(artist) - len(filed); n > 0 && hasSuffix(artist, filed) && !hasPrefix(artist, "the ") {
		return artist[n+2:] + " " + trimCredit(artist[:n])
	}
	return artist
}
