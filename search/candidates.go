package search

import (
	"cmp"
	"slices"

	bindex "github.com/blevesearch/bleve_index_api"
)

const (
	// maxExpansion terms may stand for one word. One with more gets a wider net, and match sorts it out.
	maxExpansion = 500
	// maxClauses of a long query narrow the candidates enough.
	maxClauses = 16
	// fewCandidates are matched sooner than another word's typos are listed.
	fewCandidates = 100
)

// tier is a way to list candidates. It lists at least the tracks that a query finds with the tier's rank.
type tier struct {
	rank  rank
	list  func(*view) (docSet, error)
	guess bool // of what a typo meant, so only the most played candidates are matched
}

func (q *query) tiers() []tier {
	switch {
	case q.reach == reachSlip:
		return []tier{{rank: rankTypo, list: q.slipDocs, guess: true}}
	case q.typos > 0:
		return []tier{{rank: rankTypo + rankWhole, list: q.typoDocs, guess: true}}
	}
	tiers := []tier{{rank: q.bestRank(), list: func(v *view) (docSet, error) { return v.with(fieldWhole, q.bag.term()) }}}
	if q.reach == reachWhole {
		return tiers
	}
	parts := tier{rank: rankPart, list: func(v *view) (docSet, error) { return v.withParts(q.bag) }}
	if q.edited {
		parts.rank = rankWords
	}
	if q.reach == reachNamed {
		return append(tiers, parts)
	}
	return append(tiers, parts, tier{rank: rankWords, list: q.wordDocs})
}

func (v *view) withParts(bags ...letterBag) (docSet, error) {
	var all []string
	for _, bag := range bags {
		terms, _, err := expand(v.reader.FieldDictPrefix(fieldParts, []byte(bag.partPrefix())))
		if err != nil {
			return nil, err
		}
		all = append(all, terms...)
	}
	return v.with(fieldParts, all...)
}

// slipDocs cuts the query at each letter: one side may be an artist or a name, and the other has the typo.
// Letters swapped across the cut leave neither side whole, but leave the bag of all.
func (q *query) slipDocs(v *view) (docSet, error) {
	var terms []string
	cut := func(head letterBag, length int) {
		for slip := -1; slip <= 1; slip++ {
			terms = append(terms, head.partTerm(int(q.length)-length+slip), (q.bag - head).partTerm(length+slip))
		}
	}
	head, length := letterBag(0), 0
	for _, r := range q.joined {
		cut(head, length)
		head, length = head+bagOf(r), length+1
	}
	cut(head, length)
	set, err := v.with(fieldParts, terms...)
	if err != nil {
		return nil, err
	}
	swapped, err := v.with(fieldWhole, q.bag.term())
	return set.or(swapped), err
}

func (q *query) wordDocs(v *view) (set docSet, err error) {
	if q.reach == reachAnchored {
		if set, err = v.withParts(q.ends...); err != nil {
			return nil, err
		}
	}
	// Long words come first because they are rare, and often leave nothing to narrow.
	words := slices.SortedStableFunc(slices.Values(q.words), func(a, b word) int { return cmp.Compare(len(b.text), len(a.text)) })
	for i := 0; i < min(len(words), maxClauses) && (set == nil || set.size() > 0); i++ {
		docs, err := words[i].docs(v, false)
		if err != nil {
			return nil, err
		}
		set = set.and(docs)
	}
	return set, nil
}

// typoDocs narrows by the rarest words first, and only as far as is worth it.
func (q *query) typoDocs(v *view) (set docSet, err error) {
	type clause struct {
		word *word
		docs docSet
	}
	var later []clause
	for i := range min(len(q.words), maxClauses) {
		docs, err := q.words[i].docs(v, false)
		if err != nil {
			return nil, err
		}
		if q.words[i].typos == 0 {
			set = set.and(docs)
		} else {
			later = append(later, clause{&q.words[i], docs})
		}
	}
	slices.SortStableFunc(later, func(a, b clause) int { return cmp.Compare(a.docs.size(), b.docs.size()) })
	for _, c := range later {
		if set != nil && set.size() <= fewCandidates {
			break
		}
		docs, err := c.word.docs(v, true)
		if err != nil {
			return nil, err
		}
		set = set.and(docs)
	}
	return set, nil
}

// docs has at least the documents with w. It is nil where w is a typo away from too much to narrow anything.
func (w *word) docs(v *view, withTypos bool) (set docSet, err error) {
	if w.unspaced {
		for _, gram := range ngrams(w.runes[:min(len(w.runes), maxClauses)], min(len(w.runes), 2)) {
			docs, err := v.with(fieldGrams, gram)
			if err != nil {
				return nil, err
			}
			set = set.and(docs)
		}
		return set, nil
	}
	field, terms, complete := fieldWords, []string{w.text}, !w.prefix
	if w.prefix && len(w.runes) > prefixLetters {
		if terms, complete, err = expand(v.reader.FieldDictPrefix(fieldWords, []byte(w.text))); err != nil {
			return nil, err
		}
	}
	if !complete {
		field, terms = fieldPrefixes, []string{string(w.runes[:min(len(w.runes), prefixLetters)])}
	}
	if set, err = v.with(field, terms...); err != nil || !withTypos {
		return set, err
	}
	if terms, complete, err = expand(v.reader.FieldDictFuzzy(fieldWords, w.text, w.typos, "")); err != nil || !complete {
		return nil, err
	}
	near, err := v.with(fieldWords, terms...)
	return set.or(near), err
}

func expand(dict bindex.FieldDict, err error) (terms []string, complete bool, _ error) {
	if err != nil {
		return nil, false, damage(err)
	}
	defer dict.Close()
	for len(terms) <= maxExpansion {
		entry, err := dict.Next()
		if entry == nil || err != nil {
			return terms, true, damage(err)
		}
		terms = append(terms, entry.Term)
	}
	return terms, false, nil
}
