package search

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// maxTypoWord is the longest word, in letters, that may have a typo.
const maxTypoWord = 30

// rank is how well a text answers a query; lower is better. Each typo adds rankTypo.
type rank uint8

const (
	rankWhole rank = iota // the artist and the name, and nothing else
	rankPart              // the whole artist or the whole name
	rankWords
	rankTypo
)

// mayMatch is false for most texts that do not match, judging by their letters alone.
func (q *query) mayMatch(letters letterSet) bool {
	return bits.OnesCount64(uint64(q.letters&^letters)) <= q.typos
}

// match decides what is found, and how well. The index on disk only proposes candidates to it.
func (q *query) match(t *text) (rank, bool) {
	if len(q.words) == 0 || !q.mayMatch(t.letters) {
		return rankWords, len(q.words) == 0
	}
	whole := q.bag == t.artist.bag+t.name.bag
	if whole && (q.joined == t.artist.joined+t.name.joined || q.joined == t.name.joined+t.artist.joined) {
		return rankWhole, true
	}
	if q.phrase == t.artist || q.phrase == t.name {
		return rankPart, true
	}
	typos := 0
	for i := range q.words {
		w := &q.words[i]
		if strings.Contains(t.words, w.needle) {
			continue
		}
		allowed := min(w.typos, q.typos-typos)
		n := w.distanceTo(t.words, allowed)
		if n > allowed {
			return 0, false
		}
		typos += n
	}
	// With typos the letters differ, so their number has to tell how much of the text was typed.
	near := func(s string) bool {
		return typos > 0 && abs(utf8.RuneCountInString(s)-utf8.RuneCountInString(q.joined)) <= typos
	}
	r := rankWords
	switch {
	case whole || near(t.artist.joined+t.name.joined):
		r = rankWhole
	case q.bag == t.artist.bag || q.bag == t.name.bag || near(t.artist.joined) || near(t.name.joined):
		r = rankPart
	}
	return r + rank(typos)*rankTypo, true
}

// distanceTo is the fewest typos that lead from w, which is not among words, to one of them, or limit+1.
func (w *word) distanceTo(words string, limit int) int {
	least := limit + 1
	for other := range strings.FieldsSeq(words) {
		if least <= 1 {
			break
		}
		if abs(utf8.RuneCountInString(other)-len(w.runes)) < least && !isUnspaced(other) &&
			bits.OnesCount64(uint64(lettersOf(w.text)&^lettersOf(other))) < least {
			least = min(least, distance(w.runes, []rune(other)))
		}
	}
	return least
}

// distance counts the letters added, dropped, replaced or swapped with the next between a and b.
func distance(a, b []rune) int {
	var rows [3][maxTypoWord + 1]int
	older, old, row := &rows[0], &rows[1], &rows[2]
	for i := range len(a) + 1 {
		row[i] = i
	}
	for j := range b {
		older, old, row = old, row, older
		row[0] = j + 1
		for i := range a {
			replaced := old[i]
			if a[i] != b[j] {
				replaced++
			}
			row[i+1] = min(replaced, row[i]+1, old[i+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[i+1] = min(row[i+1], older[i-1]+1)
			}
		}
	}
	return row[len(a)]
}

func abs(n int) int { return max(n, -n) }
