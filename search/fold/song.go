package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Song is an artist and a title as they are shown and compared. Songs with the same two keys are one track.
type Song struct {
	Artist, Name string
	Lead         string // Artist without its guests
	// The keys are for comparing, not for searching: their words are run together.
	ArtistKey, NameKey string
}

// Identify moves guests from the name into the credit, and drops notes such as "Radio Edit" that make no other track.
// It keeps letter case, and changes nothing in its own result.
func Identify(artist, name string) Song {
	name, named := bareName(strings.TrimSpace(name))
	lead, guests := cutCredit(strings.TrimSpace(artist))
	for _, more := range named {
		guests = addGuests(guests, more)
	}
	if guests != "" {
		shorter, _ := cutCredit(lead + " ") // a "feat" left hanging would stand twice
		lead = strings.TrimSpace(shorter)
	}
	lead = articleFirst(withoutGuests(articleFirst(lead), guests))
	if guests != "" {
		lead = trimCredit(lead) // moving its article may have put a sign last
	}
	song := Song{Artist: lead, Name: name, Lead: lead, ArtistKey: artistKey(lead), NameKey: nameKey(name)}
	if guests != "" && strings.TrimRightFunc(lead, hangs) != "" {
		song.Artist = lead + " feat. " + guests
	}
	return song
}

// artistKey leaves out articles and whatever joins names, since "A, B", "A & B" and "A x B" are one credit.
func artistKey(artist string) string {
	key := Key(spell(artist, false))
	var room [96]byte
	out := room[:0]
	for rest := key; rest != ""; {
		var word string
		word, rest, _ = strings.Cut(rest, " ")
		if word != "the" && (len(out) == 0 || rest == "" || !joinsNames(word)) {
			out = appendWord(out, word)
		}
	}
	if len(out) == 0 {
		return key
	}
	return string(out)
}

func nameKey(name string) string {
	var room [96]byte
	out, before := room[:0], ""
	for rest := Key(spell(name, true)); rest != ""; {
		var word string
		word, rest, _ = strings.Cut(rest, " ")
		word = usualWord(before, word)
		out, before = appendWord(out, word), word
	}
	return string(out)
}

// usualWord picks one of the ways to write a word of a title.
func usualWord(before, word string) string {
	switch word {
	case "and":
		return "n"
	case "pt":
		return "part"
	case "rmx":
		return "remix"
	case "version", "mix":
		if before == "live" || before == "acoustic" || before == "instrumental" || before == "extended" {
			return ""
		}
	}
	if before == "part" {
		for i, spellings := range [...][2]string{{"i", "one"}, {"ii", "two"}, {"iii", "three"}, {"iv", "four"}} {
			if word == spellings[0] || word == spellings[1] {
				return "1234"[i : i+1]
			}
		}
	}
	if len(word) > len("thing") && strings.HasSuffix(word, "ing") {
		return word[:len(word)-1] // "Livin'"
	}
	return word
}

// appendWord runs words together, but not numbers: "1.12" is not "11.2".
func appendWord(out []byte, word string) []byte {
	if len(out) > 0 && word != "" && word != "000" && isDigit(out[len(out)-1]) && isDigit(word[0]) {
		out = append(out, ' ')
	}
	return append(out, word...)
}

// spell writes out the signs that stand for letters or words, which Key would drop.
func spell(s string, title bool) string {
	if !strings.ContainsAny(s, "$!&+#") && !strings.Contains(s, "\xe2\x99") || !strings.ContainsFunc(s, isAlphanumeric) {
		return s
	}
	var out strings.Builder
	var before rune
	for i, r := range s {
		after, _ := utf8.DecodeRuneInString(s[min(i+1, len(s)):])
		switch {
		case r == '$' && (unicode.IsLetter(before) || unicode.IsLetter(after)):
			out.WriteByte('s')
		case r == '!' && !title && unicode.IsLetter(before) && unicode.IsLetter(after):
			out.WriteByte('i')
		case title && (r == '&' || r == '+'):
			out.WriteString(" n ")
		case title && (r == '♯' || r == '#' && unicode.IsLetter(before) && !unicode.IsDigit(after)):
			out.WriteString(" sharp ")
		case title && r == '♭':
			out.WriteString(" flat ")
		default:
			out.WriteRune(r)
		}
		before = r
	}
	return out.String()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func hasPrefix(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffix(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}
