package search

import (
	"slices"

	"github.com/tuneping/tuneping/store"
)

// Filter picks plays from a stream of them by the word rules of a search, without typos.
type Filter struct{ queries []*query }

// NewFilter reads what was typed. Blank text lets through whatever a search could find.
func NewFilter(typed string) *Filter {
	return &Filter{slices.DeleteFunc(interpretOrAll(typed), func(q *query) bool { return q.typos > 0 })}
}

// Subject is a play folded once for all filters.
type Subject struct{ text *text }

// NewSubject folds a play. An advert, an ident or a blank title matches no filter.
func NewSubject(p *store.Play) *Subject { return &Subject{airText(p)} }

// Match is safe for concurrent use, and does not allocate.
func (f *Filter) Match(s *Subject) bool {
	return s.text != nil && slices.ContainsFunc(f.queries, func(q *query) bool {
		_, ok := q.match(s.text)
		return ok
	})
}
