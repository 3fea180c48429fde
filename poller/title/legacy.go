package title

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// decodeLegacy reads bytes as Western unless they show otherwise, since every station plays Western names.
// A status page gives "Café" for the bytes of either kind, so both must pass the same test.
func decodeLegacy(bytes string, st Station) string {
	west := western(bytes)
	for _, page := range pagesFor(st) {
		text, ok := page.decode(bytes)
		if ok && (page.telltale == nil && foreignWords(bytes, text) > 0 || page.telltale != nil && page.telltale.MatchString(west)) {
			return text
		}
	}
	// Whole words of accented letters are no language, so a guess at their alphabet loses nothing.
	const leastLetters, leastShare = 6, 0.65
	best, bestShare := west, leastShare
	if foreignWords(bytes, west) < leastLetters {
		return west
	}
	for _, page := range codePages {
		if page.frequent == "" {
			continue
		}
		if text, ok := page.decode(bytes); ok && share(text, page.frequent) > bestShare {
			best, bestShare = text, share(text, page.frequent)
		}
	}
	return best
}

// western reads Windows-1252, apart from accents and punctuation in UTF-8: a title may join fields of both.
func western(bytes string) string {
	var out strings.Builder
	for bytes != "" {
		r, size := utf8.DecodeRuneInString(bytes)
		if plausible := r < 0x100 || 0x2010 <= r && r <= 0x2026; !plausible {
			r, size = charmap.Windows1252.DecodeByte(bytes[0]), 1
			if r == utf8.RuneError {
				r = rune(bytes[0])
			}
		}
		out.WriteRune(r)
		bytes = bytes[size:]
	}
	return out.String()
}

// foreignWords weighs the non-ASCII letters of text that form words against those that sit in Latin words,
// as misread accents do ("Beyoncй").
func foreignWords(bytes, text string) int {
	// Two bytes make one character in East Asia. Where none are both high, they are an accent and its neighbour.
	wide := 1
	for i := 1; i < len(bytes); i++ {
		if bytes[i-1] >= utf8.RuneSelf && bytes[i] >= utf8.RuneSelf {
			wide = 2
		}
	}
	score, run, touches := 0, 0, false
	for _, r := range text + " " {
		switch {
		case r >= 0x3040 && r < 0xff00 && unicode.IsLetter(r):
			run += wide
			continue
		case r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r)):
			run++
			continue
		case run < 4 && (touches || isASCIILetter(r)):
			score -= run
		case run >= 2:
			score += run
		}
		run, touches = 0, isASCIILetter(r)
	}
	return score
}

// share is the part of text's non-ASCII characters that are among the letters.
func share(text, letters string) float64 {
	var found, all float64
	for _, r := range text {
		if r >= utf8.RuneSelf {
			all++
			if strings.ContainsRune(letters, unicode.ToLower(r)) {
				found++
			}
		}
	}
	return found / all
}
