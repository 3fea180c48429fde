package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"
)

// maxQuery is the longest search, in characters.
const maxQuery = 120

// typed is a visitor's input, fit to be shown again.
func typed(s string) string { return strings.TrimSpace(strings.ToValidUTF8(s, "\uFFFD")) }

// asQuery cuts text to what can be searched for.
func asQuery(text string) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), maxQuery)])
}

// searchForm is what the pages with a search or a choice of country share.
type searchForm struct {
	Query     string
	MaxQuery  int
	Countries countryChoice
	// Hint says why nothing was searched.
	Hint string
}

type countryChoice struct {
	Options []option
	Chosen  string
}

func (f searchForm) status() int {
	if f.Hint != "" {
		return http.StatusBadRequest
	}
	return http.StatusOK
}

func (s *site) readSearch(query url.Values) searchForm {
	countries := s.places.get(s.Store).Countries
	f := searchForm{Query: typed(query.Get("q")), MaxQuery: maxQuery, Countries: countryChoice{Options: countries}}
	switch code := strings.ToUpper(typed(query.Get("country"))); {
	case code == "":
	case len(code) != 2 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "":
		f.Hint = "A country is given by its two letters, like IT. Choose one from the list."
	default:
		f.Countries = countryChoice{withCountry(countries, code), code}
	}
	if utf8.RuneCountInString(f.Query) > maxQuery {
		f.Query, f.Hint = asQuery(f.Query), fmt.Sprintf("That is too long. A search may have up to %d characters.", maxQuery)
	}
	return f
}

// pager holds links; one that is empty is not offered.
type pager struct{ First, Next string }

// newPager keeps the page's other parameters. next is a cursor, or empty on the last page.
func newPager(page *url.URL, next string) (p pager) {
	query := page.Query()
	link := func() string {
		return (&url.URL{Path: page.Path, RawPath: page.RawPath, RawQuery: query.Encode()}).String()
	}
	if query.Get("cursor") != "" {
		query.Del("cursor")
		p.First = link()
	}
	if next != "" {
		query.Set("cursor", next)
		p.Next = link()
	}
	return p
}
