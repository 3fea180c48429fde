package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// text is something to be found, folded: a track, a title that is no song, or a station's name.
type text struct {
	sketch sketch
	words  string // every word that finds it, each between two spaces
	forms  []form
}

// isZero tells the text that nothing may find.
func (t *text) isZero() bool { return t.forms == nil }

// form is one way to write a whole text: with or without its guests, with or without its fillers.
type form struct {
	artist, name phrase
	loose        bool // without fillers
}

func (f *form) bag() letterBag { return f.artist.bag + f.name.bag }
func (f *form) length() int    { return int(f.artist.length + f.name.length) }

// phrase is words without their spaces, so that "AC/DC" is "acdc".
type phrase struct {
	joined string
	bag    letterBag
	length int32 // in letters
}

// letterBag is a hash that ignores the order of letters. That of two phrases is the sum of theirs.
type letterBag uint32

func bagOf(r rune) letterBag {
	h := uint64(r) * 0x9e3779b97f4a7c15
	return letterBag((h ^ h>>29) * 0xbf58476d1ce4e5b9 >> 32)
}

func newPhrase(words []string) phrase {
	p := phrase{joined: strings.Join(words, "")}
	for _, r := range p.joined {
		p.bag, p.length = p.bag+bagOf(r), p.length+1
	}
	return p
}

func trackText(t *store.Track, spellings ...string) text {
	return newText(t.Artist, t.Lead, t.Name, spellings...)
}

func nameText(name string) text { return newText("", "", name) }

// newText folds a name, its artist with and without guests, and other spellings whose words find it too.
func newText(artist, lead, name string, spellings ...string) text {
	artistWords, nameWords := wordsOf(artist), wordsOf(name)
	words := append(make([]byte, 0, 128), ' ')
	add := func(more ...string) {
		for _, word := range more {
			if !hasWord(string(words), word) {
				words = append(append(words, word...), ' ')
			}
		}
	}
	add(artistWords...)
	add(nameWords...)
	for _, s := range []string{artist, name} {
		for token := range strings.FieldsSeq(s) {
			// People leave the punctuation out of "AC/DC" and "R.E.M.".
			if strings.ContainsFunc(strings.TrimFunc(token, isPunctuation), isPunctuation) {
				add(splitWords(strings.Join(wordsOf(token), ""))...)
			}
		}
		if strings.Contains(s, "&") || strings.Contains(s, " + ") {
			add("and")
		}
	}
	for _, s := range spellings {
		add(wordsOf(s)...)
	}
	var t text
	t.addForms(artistWords, nameWords)
	if strings.ContainsAny(lead, "$!") {
		// People write "Pink" for "P!nk" and "ASAP" for "A$AP".
		var spelled []string
		for token := range strings.FieldsSeq(lead) {
			spelled = append(spelled, splitWords(fold.Identify(token, "").ArtistKey)...)
		}
		add(spelled...)
		t.addForms(spelled, nameWords)
	}
	if lead != "" && lead != artist {
		add("ft", "featuring")
		t.addForms(wordsOf(lead), nameWords)
	}
	t.words = string(words)
	t.sketch = sketchOf(&t)
	return t
}

func (t *text) addForms(artist, name []string) {
	t.forms = append(t.forms, form{artist: newPhrase(artist), name: newPhrase(name)})
	if a, n := withoutFillers(artist), withoutFillers(name); len(a)+len(n) < len(artist)+len(name) {
		t.forms = append(t.forms, form{newPhrase(a), newPhrase(n), true})
	}
}

func wordsOf(s string) []string { return splitWords(fold.Key(s)) }

// isFiller tells the words that one writes and another leaves out, as in "help by the beatles".
func isFiller(word string) bool {
	return word == "the" || word == "and" || word == "by" || announcesGuest(word)
}

func announcesGuest(word string) bool { return word == "feat" || word == "ft" || word == "featuring" }

// withoutFillers keeps the last word, which joins nothing and may be unfinished.
func withoutFillers(words []string) []string {
	last := len(words) - 1
	if last < 1 || !slices.ContainsFunc(words[:last], isFiller) {
		return words
	}
	return append(slices.DeleteFunc(slices.Clone(words[:last]), isFiller), words[last])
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
