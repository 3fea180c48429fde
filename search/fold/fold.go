// Package fold makes the one comparison key that search, wishes and track matching share.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Key folds case, accents and width, drops apostrophes, and turns other punctuation into single spaces.
// A name with no letter or digit, such as "!!!", keeps its symbols. Key(Key(s)) is Key(s).
func Key(s string) string {
	key, ok := asciiKey(s)
	if !ok {
		key = unicodeKey(s)
	}
	if key == "" {
		return symbolKey(s)
	}
	return key
}

func asciiKey(s string) (key string, ok bool) {
	var room [128]byte
	out, gap := room[:0], false
	for i := range len(s) {
		c := s[i]
		switch {
		case c >= utf8.RuneSelf:
			return "", false
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9':
		default:
			gap = gap || len(out) > 0 && !isApostrophe(rune(c))
			continue
		}
		if gap {
			out, gap = append(out, ' '), false
		}
		out = append(out, c)
	}
	if string(out) == s {
		return s, true
	}
	return string(out), true
}

func unicodeKey(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	var base rune // the letter that a mark would sit on; 0 between words
	for _, r := range norm.NFKD.String(strings.Map(beforeDecomposing, s)) {
		switch {
		case isApostrophe(r), isInvisible(r):
		case unicode.IsMark(r):
			if keepsMark(base, r) {
				out.WriteRune(r)
			}
		case unicode.IsLetter(r), unicode.IsNumber(r):
			if base == 0 && out.Len() > 0 {
				out.WriteByte(' ')
			}
			// Going through upper case also joins ς with σ, and ı with i.
			base = unicode.ToLower(unicode.ToUpper(r))
			if plain := plainLetters(base); plain != "" {
				out.WriteString(plain)
			} else {
				out.WriteRune(base)
			}
		default:
			base = 0
		}
	}
	return norm.NFC.String(out.String())
}

// symbolKey keeps everything that shows.
func symbolKey(s string) string {
	shown := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), unicode.IsControl(r):
			return ' '
		case r == utf8.RuneError, unicode.IsPunct(r), unicode.IsSymbol(r), isApostrophe(r):
			return r
		}
		return -1
	}, width.Fold.String(strings.ToValidUTF8(s, " ")))
	return strings.Join(strings.Fields(shown), " ")
}
