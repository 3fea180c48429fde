package search

import (
	"slices"
	"unicode"
)

const (
	maxTypos = 2 // in a whole query
	// A slip is looked for in a query of so many letters. A shorter one is a slip away from too much.
	minSlip, maxSlip = 4, 150
)

// reach is which of the texts that have a query's words it finds.
type reach uint8

const (
	reachWords    reach = iota // all
	reachAnchored              // those whose whole artist or name it begins or ends with
	reachNamed                 // those that it spells out in full, or whose name it is
	reachWhole                 // those that it spells out in full
	reachSlip                  // those that it spells out in full but for one typo, which may be anywhere
)

// query is one way to read what was typed.
type query struct {
	phrase
	words  []word
	reach  reach
	edited bool // some words were left out
	typos  int  // how many it forgives
	sketch sketch
	ends   []letterBag // of its first words and its last words, however many
}

type word struct {
	text     string
	runes    []rune
	letters  bitSet
	starts   bitSet
	needle   string // what text.words must contain
	prefix   bool
	unspaced bool
	typos    int
}

// wording is what was typed, or what is left of it.
type wording struct {
	words    []string
	edited   bool
	finished bool // the word that was being typed is gone, so the last is no prefix
}

func (from wording) query(r reach) *query {
	q := &query{phrase: newPhrase(from.words), reach: r, edited: from.edited}
	n := uint32(q.length)
	q.sketch = sketch{letters: lettersOf(q.joined), bags: bit(uint32(q.bag)), lengths: bit(n-1) | bit(n) | bit(n+1)}
	var head letterBag
	for i, s := range from.words {
		w := word{text: s, runes: []rune(s), letters: lettersOf(s), needle: " " + s + " "}
		if w.unspaced = isUnspaced(s); w.unspaced {
			w.needle = s
		} else if w.starts = startsOf(s); i == len(from.words)-1 && !from.finished {
			w.prefix, w.needle = true, " "+s
		}
		q.sketch.starts |= w.starts
		if q.words = append(q.words, w); r == reachAnchored {
			next := head + newPhrase(from.words[i:i+1]).bag
			q.ends, head = append(q.ends, next, q.bag-head), next
		}
	}
	if r == reachSlip {
		q.typos = 1
	}
	return q
}

// slip is nil where the query is too short or too long for one.
func (from wording) slip() *query {
	if q := from.query(reachSlip); q.canSlip() {
		return q
	}
	return nil
}

func (q *query) sameAs(other *query) bool {
	return q.reach == other.reach && q.edited == other.edited &&
		slices.EqualFunc(q.words, other.words, func(a, b word) bool { return a.needle == b.needle })
}

func (q *query) canSlip() bool { return minSlip <= q.length && q.length <= maxSlip }

// withTypos is nil where no typo is forgiven.
func (from wording) withTypos() *query {
	q := from.query(reachWords)
	for i := range q.words {
		if w := &q.words[i]; !w.unspaced {
			w.typos = typosIn(w.runes, len(q.words))
			q.typos = min(q.typos+w.typos, maxTypos)
		}
	}
	if q.typos == 0 {
		return nil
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
