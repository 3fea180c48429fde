package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tuneping/tuneping/search/fold"
)

const (
	maxTypos = 2 // in a whole query
	// maxJoinable is the most words of a query in which a space may be a mistake. Each space costs a search.
	maxJoinable = 6
)

// query is one way to read what was typed.
type query struct {
	phrase
	words   []word
	letters letterSet
	typos   int // how many it forgives
}

type word struct {
	text     string
	runes    []rune
	needle   string // what text.words must contain
	prefix   bool
	unspaced bool
	typos    int
}

// interpret lists the ways to read what was typed. The first that finds anything is the answer.
func interpret(typed string) []*query {
	words := splitWords(fold.Key(typed))
	if len(words) == 0 {
		return nil
	}
	queries := []*query{newQuery(words, false)}
	for i := 1; i < len(words) && len(words) <= maxJoinable; i++ {
		if !isUnspaced(words[i-1]) && !isUnspaced(words[i]) {
			queries = append(queries, newQuery(slices.Concat(words[:i-1], []string{words[i-1] + words[i]}, words[i+1:]), false))
		}
	}
	if q := newQuery(words, true); q.typos > 0 {
		queries = append(queries, q)
	}
	if rest := slices.DeleteFunc(slices.Clone(words), isFiller); len(rest) > 1 && len(rest) < len(words) {
		queries = append(queries, newQuery(rest, false))
	}
	return queries
}

// isFiller tells the words that people type and stations leave out, as in "help by the beatles".
func isFiller(word string) bool {
	return slices.Contains([]string{"the", "and", "by", "feat", "ft", "featuring"}, word)
}

func newQuery(words []string, withTypos bool) *query {
	q := &query{phrase: newPhrase(strings.Join(words, ""))}
	q.letters = lettersOf(q.joined)
	for i, s := range words {
		w := word{text: s, runes: []rune(s), needle: " " + s + " "}
		switch {
		case isUnspaced(s):
			w.unspaced, w.needle = true, s
		case i == len(words)-1:
			w.prefix, w.needle = true, " "+s
		}
		if withTypos && !w.unspaced {
			w.typos = typosIn(w.runes, len(words))
		}
		q.words, q.typos = append(q.words, w), min(q.typos+w.typos, maxTypos)
	}
	return q
}

// typosIn is how many typos a word may have. A short word needs others around it to say what was meant.
func typosIn(word []rune, words int) int {
	switch n := len(word); {
	case n > maxTypoWord || slices.ContainsFunc(word, unicode.IsNumber):
		return 0
	case n >= 8:
		return 2
	case n >= 4, n == 3 && words >= 2, n == 2 && words >= 3:
		return 1
	}
	return 0
}
