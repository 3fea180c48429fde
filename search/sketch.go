package search

import (
	"math/bits"
	"strings"
)

// sketch sums up a text in a few bits, which turn most queries away without a look at its words.
type sketch struct {
	letters bitSet
	starts  bitSet // the first letter, and the first two, of each word
	bags    bitSet // of each form, artist and name
	lengths bitSet // of each form
}

type bitSet uint64

func bit(n uint32) bitSet { return 1 << (n % 64) }

func (s bitSet) without(other bitSet) int { return bits.OnesCount64(uint64(s &^ other)) }

func lettersOf(s string) (set bitSet) {
	for _, r := range s {
		if r != ' ' {
			set |= bit(uint32(r))
		}
	}
	return set
}

func startsOf(word string) (set bitSet) {
	letters, h := 0, letterBag(0)
	for _, r := range word {
		h = h*31 + bagOf(r)
		if set, letters = set|bit(uint32(h)), letters+1; letters == 2 {
			break
		}
	}
	return set
}

func sketchOf(t *text) sketch {
	s := sketch{letters: lettersOf(t.words)}
	for word := range strings.FieldsSeq(t.words) {
		s.starts |= startsOf(word)
	}
	for _, f := range t.forms {
		s.letters |= lettersOf(f.artist.joined)
		s.bags |= bit(uint32(f.bag())) | bit(uint32(f.artist.bag)) | bit(uint32(f.name.bag))
		s.lengths |= bit(uint32(f.length()))
	}
	return s
}

// mayMatch is true for every text that matches.
func (q *query) mayMatch(s *sketch) bool {
	switch {
	case q.typos == 0:
		return q.sketch.letters&^s.letters == 0 && (q.sketch.starts&^s.starts == 0 || q.mayBeForm(s))
	case q.sketch.letters.without(s.letters) > q.typos:
		return false
	}
	return q.maySlip(s) || q.reach != reachSlip && q.mayHaveWords(s)
}

// mayBeForm is true where the query has the letters of a form, an artist or a name.
func (q *query) mayBeForm(s *sketch) bool { return q.sketch.bags&s.bags != 0 }

func (q *query) maySlip(s *sketch) bool {
	return q.sketch.lengths&s.lengths != 0 && q.sketch.letters.without(s.letters) <= 1 && q.canSlip()
}

func (q *query) mayHaveWords(s *sketch) bool {
	left := q.typos
	for i := range q.words {
		w := &q.words[i]
		least := max(w.letters.without(s.letters), min(w.starts.without(s.starts), 1))
		if left -= least; least > w.typos || left < 0 {
			return false
		}
	}
	return true
}
