package search

import (
	"context"
	"errors"

	bsearch "github.com/blevesearch/bleve/v2/search"
	bquery "github.com/blevesearch/bleve/v2/search/query"
	bindex "github.com/blevesearch/bleve_index_api"

	"github.com/tuneping/tuneping/store"
)

const (
	// maxExpansion terms may stand for one word. One with more gets a wider net, and match sorts it out.
	maxExpansion = 200
	// maxClauses of a long query narrow the candidates enough.
	maxClauses = 16
)

func termQuery(field, term string) bquery.Query {
	return &bquery.TermQuery{FieldVal: field, Term: term}
}

// wordsQuery selects at least the tracks that have all of q's words.
func (v *view) wordsQuery(q *query) (bquery.Query, error) {
	var all []bquery.Query
	for i := 0; i < len(q.words) && len(all) < maxClauses; i++ {
		clause, err := v.wordQuery(&q.words[i])
		if err != nil {
			return nil, damage(err)
		}
		if clause != nil {
			all = append(all, clause)
		}
	}
	return bquery.NewConjunctionQuery(all), nil
}

// wordQuery is nil for a word that is a typo away from too many others to narrow anything.
func (v *view) wordQuery(w *word) (bquery.Query, error) {
	if w.unspaced {
		var all []bquery.Query
		for _, gram := range ngrams(w.runes[:min(len(w.runes), maxClauses)], min(len(w.runes), 2)) {
			all = append(all, termQuery(fieldGrams, gram))
		}
		return bquery.NewConjunctionQuery(all), nil
	}
	either := []bquery.Query{termQuery(fieldWords, w.text)}
	if w.prefix {
		either[0] = termQuery(fieldPrefixes, string(w.runes[:min(len(w.runes), prefixLetters)]))
	}
	if w.prefix && len(w.runes) > prefixLetters {
		longer, complete, err := expand(v.reader.FieldDictPrefix(fieldWords, []byte(w.text)))
		if err != nil {
			return nil, err
		}
		if complete {
			either = longer
		}
	}
	if w.typos > 0 {
		near, complete, err := expand(v.reader.FieldDictFuzzy(fieldWords, w.text, w.typos, ""))
		if err != nil || !complete {
			return nil, err
		}
		either = append(either, near...)
	}
	switch len(either) {
	case 0:
		return termQuery(fieldWords, w.text), nil
	case 1:
		return either[0], nil
	}
	return bquery.NewDisjunctionQuery(either), nil
}

func expand(dict bindex.FieldDict, err error) (terms []bquery.Query, complete bool, _ error) {
	if err != nil {
		return nil, false, err
	}
	defer dict.Close()
	for len(terms) <= maxExpansion {
		entry, err := dict.Next()
		if entry == nil || err != nil {
			return terms, true, err
		}
		terms = append(terms, termQuery(fieldWords, entry.Term))
	}
	return nil, false, nil
}

// each visits every track that q selects. Bleve's own search would score them, or stop at an arbitrary few.
func (v *view) each(q bquery.Query, visit func(store.TrackNum)) error {
	searcher, err := q.Searcher(context.Background(), v.reader, v.mapping, bsearch.SearcherOptions{Score: "none"})
	if err != nil {
		return damage(err)
	}
	ctx := &bsearch.SearchContext{
		DocumentMatchPool: bsearch.NewDocumentMatchPool(searcher.DocumentMatchPoolSize()+1, 0), IndexReader: v.reader,
	}
	for {
		hit, err := searcher.Next(ctx)
		var num store.TrackNum
		if hit != nil && err == nil {
			num, err = v.trackOf(hit.IndexInternalID.Value())
		}
		if hit == nil || err != nil {
			return damage(errors.Join(err, searcher.Close()))
		}
		visit(num)
		ctx.DocumentMatchPool.Put(hit)
	}
}
