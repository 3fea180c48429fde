package fold

import "unicode"

// beforeDecomposing catches the signs that decomposition would turn into a space or into letters.
func beforeDecomposing(r rune) rune {
	switch r {
	case '´':
		return '\''
	case '™', '℠':
		return ' '
	case '゛':
		return '\u3099'
	case '゜':
		return '\u309a'
	}
	return r
}

func isApostrophe(r rune) bool {
	switch r {
	case '\'', '`', '‘', '’', '‛', '′', 'ʹ', 'ʻ', 'ʼ', 'ʾ', 'ʿ', '׳':
		return true
	}
	return false
}

// isInvisible covers joiners, soft hyphens, emoji and glyph selectors, and the Arabic stretching stroke.
func isInvisible(r rune) bool {
	return r == '\u0640' || r >= '\u00ad' && r != '\u200b' && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// keepsMark tells a mark that spells the word from an accent or vowel point that people leave out when they type.
func keepsMark(base, mark rune) bool {
	if base == 'и' && mark == '\u0306' {
		return true // й is a letter of its own
	}
	return base != 0 && !unicode.In(base, unicode.Latin, unicode.Common, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew)
}

// plainLetters spells the lower-case letters that Unicode does not decompose.
func plainLetters(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'þ':
		return "th"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ', 'ð':
		return "d"
	case 'ħ':
		return "h"
	case 'ŧ':
		return "t"
	case 'ŋ':
		return "n"
	case 'ə':
		return "e"
	}
	return ""
}
