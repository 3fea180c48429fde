package search

import (
	"slices"

	"github.com/tuneping/tuneping/store"
)

// Filter picks plays from a stream of them by the word rules of a search, without typos.
type Filter struct{ queries round }

// NewFilter reads what was typed. Blank text lets through whatever a search could find.
func NewFilter(typed string) *Filter {
	r := interpretOrAll(typed)
	return &Filter{slices.Concat(r.plain, r.songs, r.respaced)}
}

// Subject is a play folded once for all filters.
type Subject struct{ text text }

// NewSubject folds a play. An advert, an ident or a blank title matches no filter.
func NewSubject(p *store.Play) *Subject { return &Subject{airText(p)} }

// Match is safe for concurrent use, and does not allocate.
func (f *Filter) Match(s *Subject) bool {
	if s.text.isZero() {
		return false
	}
	_, found := f.queries.match(&s.text)
	return found
}
