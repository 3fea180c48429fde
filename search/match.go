package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxTypoWord is the longest word, in letters, that may have a typo.
const maxTypoWord = 30

// rank is how well a text answers a query; lower is better. Each typo adds rankTypo.
type rank uint8

const (
	rankExact rank = iota // the artist and the name, letter for letter
	rankWhole             // the same in another order, or but for fillers, guests and notes
	rankPart              // the whole artist or the whole name
	rankWords
	rankTypo
	rankNone rank = 255
)

// match decides what is found, and how well. The index on disk only proposes candidates to it.
func (r round) match(t *text) (best rank, found bool) {
	best = rankNone
	for _, q := range r {
		if q.mayMatch(&t.sketch) && q.bestRank() < best {
			best = min(best, q.rank(t))
		}
	}
	return best, best != rankNone
}

func (q *query) bestRank() rank {
	switch {
	case q.typos > 0:
		return rankTypo
	case q.edited:
		return rankWhole
	}
	return rankExact
}

func (q *query) rank(t *text) rank {
	switch {
	case len(q.words) == 0:
		return rankWords
	case q.typos > 0 && q.maySlip(&t.sketch) && q.slipsFrom(t):
		return rankTypo
	case q.reach == reachSlip:
		return rankNone
	}
	r := q.rankByLetters(t)
	if typos, found := q.typosIn(t); found {
		r = min(r, q.rankByWords(t, typos)+rank(typos)*rankTypo)
	}
	switch {
	case q.reach == reachWhole && r > rankWhole:
		return rankNone
	case q.reach == reachNamed && r > rankWhole && !slices.ContainsFunc(t.forms, func(f form) bool { return f.name == q.phrase }):
		return rankNone
	case q.reach == reachAnchored && r == rankWords && !q.anchoredIn(t):
		return rankNone
	case q.edited && r == rankPart:
		// "the love" may well become "the lovecats", so what is named "Love" gets no head start.
		return rankWords
	}
	return max(r, q.bestRank())
}

// rankByLetters pays no heed to spaces.
func (q *query) rankByLetters(t *text) rank {
	r := rankNone
	if q.typos > 0 || !q.mayBeForm(&t.sketch) {
		return r
	}
	for i := range t.forms {
		switch f := &t.forms[i]; {
		case q.bag == f.bag() && (spells(q.joined, f.artist.joined, f.name.joined) || spells(q.joined, f.name.joined, f.artist.joined)):
			if !f.loose {
				return rankExact
			}
			r = rankWhole
		case q.phrase == f.artist || q.phrase == f.name:
			r = min(r, rankPart)
		}
	}
	return r
}

func spells(s, first, second string) bool {
	rest, found := strings.CutPrefix(s, first)
	return found && rest == second
}

// rankByWords is for a text that has all the words.
func (q *query) rankByWords(t *text, typos int) rank {
	// With typos the letters differ, so their number has to tell how much of the text was typed.
	same := func(bag letterBag, length int) bool {
		return q.bag == bag || typos > 0 && abs(length-int(q.length)) <= typos
	}
	r := rankWords
	if typos == 0 && !q.mayBeForm(&t.sketch) {
		return r
	}
	for i := range t.forms {
		if f := &t.forms[i]; same(f.bag(), f.length()) {
			return rankWhole
		} else if same(f.artist.bag, int(f.artist.length)) || same(f.name.bag, int(f.name.length)) {
			r = rankPart
		}
	}
	return r
}

func (q *query) anchoredIn(t *text) bool {
	return slices.ContainsFunc(t.forms, func(f form) bool {
		return slices.Contains(q.ends, f.artist.bag) || slices.Contains(q.ends, f.name.bag)
	})
}

// typosIn counts the typos that it takes to find all the words in t.
func (q *query) typosIn(t *text) (typos int, found bool) {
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
	return typos, true
}

func (q *query) slipsFrom(t *text) bool {
	return slices.ContainsFunc(t.forms, func(f form) bool {
		return abs(f.length()-int(q.length)) <= 1 &&
			(isSlip(q.joined, f.artist.joined+f.name.joined) || isSlip(q.joined, f.name.joined+f.artist.joined))
	})
}

// isSlip reports whether one typo parts a from b, and is in no number: "Symphony 5" is no slip for "Symphony 6".
func isSlip(a, b string) bool {
	for a != "" && b != "" {
		if _, size := utf8.DecodeRuneInString(a); strings.HasPrefix(b, a[:size]) {
			a, b = a[size:], b[size:]
		} else if _, size = utf8.DecodeLastRuneInString(a); strings.HasSuffix(b, a[len(a)-size:]) {
			a, b = a[:len(a)-size], b[:len(b)-size]
		} else {
			break
		}
	}
	if max(len(a), len(b)) > 2*utf8.UTFMax {
		return false
	}
	return distance([]rune(a), []rune(b)) == 1 && !strings.ContainsFunc(a+b, unicode.IsNumber)
}

// distanceTo is the fewest typos that lead from w, which is not among words, to one of them, or limit+1.
func (w *word) distanceTo(words string, limit int) int {
	least := limit + 1
	for words != "" && least > 1 {
		var other string
		other, words, _ = strings.Cut(words, " ")
		if abs(utf8.RuneCountInString(other)-len(w.runes)) < least && w.letters.without(lettersOf(other)) < least && !isUnspaced(other) {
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
