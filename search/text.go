package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tuneping/tuneping/search/fold"
)

// text is something to be found, folded: a track, a title that is no song, or a station's name.
type text struct {
	words        string // every word that finds it, each between two spaces
	artist, name phrase
	letters      letterSet
}

// phrase is a key without its spaces, so that "AC/DC" is "acdc".
type phrase struct {
	joined string
	bag    letterBag
}

// letterBag is a hash that ignores the order of letters. That of two phrases is the sum of theirs.
type letterBag uint32

// letterSet has a bit for each letter. It turns most texts away without a look at them.
type letterSet uint64

func newPhrase(key string) phrase {
	p := phrase{joined: strings.ReplaceAll(key, " ", "")}
	for _, r := range p.joined {
		h := uint64(r) * 0x9e3779b97f4a7c15
		p.bag += letterBag((h ^ h>>29) * 0xbf58476d1ce4e5b9 >> 32)
	}
	return p
}

func lettersOf(s string) (set letterSet) {
	for _, r := range s {
		if r != ' ' {
			set |= 1 << (r % 64)
		}
	}
	return set
}

// newText folds a name, its artist if it has one, and other spellings whose words find it too.
func newText(artist, name string, spellings ...string) *text {
	artistKey, nameKey := fold.Key(artist), fold.Key(name)
	words := append(make([]byte, 0, 128), ' ')
	add := func(key string) {
		for _, word := range splitWords(key) {
			if !hasWord(string(words), word) {
				words = append(append(words, word...), ' ')
			}
		}
	}
	add(artistKey)
	add(nameKey)
	for _, s := range []string{artist, name} {
		for token := range strings.FieldsSeq(s) {
			// People leave the punctuation out of "AC/DC" and "R.E.M.".
			if strings.ContainsFunc(strings.TrimFunc(token, isPunctuation), isPunctuation) {
				add(strings.ReplaceAll(fold.Key(token), " ", ""))
			}
		}
	}
	for _, s := range spellings {
		add(fold.Key(s))
	}
	t := &text{words: string(words), artist: newPhrase(artistKey), name: newPhrase(nameKey)}
	t.letters = lettersOf(t.words)
	return t
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

func hasWord(words, word string) bool { return strings.Contains(words, " "+word+" ") }

// splitWords splits a key at spaces, and where a script without spaces begins or ends.
func splitWords(key string) (words []string) {
	for field := range strings.FieldsSeq(key) {
		start, inRun := 0, false
		for i, r := range field {
			if now := unspaced(r); now != inRun && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
				if i > start {
					words = append(words, field[start:i])
				}
				start, inRun = i, now
			}
		}
		words = append(words, field[start:])
	}
	return words
}

// unspaced reports whether r is of a script in which a search must find any part of a word.
func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isUnspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unspaced(r)
}
