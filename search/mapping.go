package search

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/document"
	bindex "github.com/blevesearch/bleve_index_api"

	"github.com/tuneping/tuneping/store"
)

// mappingVersion must rise with any change to a track's terms, in fold.Key too. The index is then built again.
const mappingVersion = 2

// prefixLetters is the longest prefix that is a term of its own. Expanding a shorter one would take seconds.
const prefixLetters = 4

const (
	fieldWords    = "w"
	fieldPrefixes = "p"
	fieldGrams    = "c" // letters and pairs of them, for CJK; among the words they would slow the search for typos
	fieldWhole    = "x"
	fieldParts    = "y"
)

func documentOf(t *store.Track) *document.Document {
	doc := document.NewDocument(strconv.Itoa(int(t.Num)))
	text := trackText(t)
	for field, terms := range text.terms() {
		doc.AddField(document.NewTextFieldCustom(field, nil, []byte(terms), bindex.IndexField, spaceAnalyzer{}))
	}
	return doc
}

// spaceAnalyzer splits at spaces. Bleve's own makes room for a thousand tokens a field.
type spaceAnalyzer struct{}

func (spaceAnalyzer) Analyze(text []byte) analysis.TokenStream {
	terms := bytes.Fields(text)
	tokens, stream := make([]analysis.Token, len(terms)), make(analysis.TokenStream, len(terms))
	for i, term := range terms {
		tokens[i] = analysis.Token{Term: term, Position: i + 1}
		stream[i] = &tokens[i]
	}
	return stream
}

// terms gives each field's terms, with spaces between.
func (t *text) terms() map[string]string {
	var words, prefixes, grams, wholes, parts []string
	for word := range strings.FieldsSeq(t.words) {
		runes := []rune(word)
		if isUnspaced(word) {
			grams = append(append(grams, ngrams(runes, 1)...), ngrams(runes, 2)...)
			continue
		}
		words = append(words, word)
		for n := range min(len(runes), prefixLetters) {
			prefixes = append(prefixes, string(runes[:n+1]))
		}
	}
	for _, f := range t.forms {
		wholes = append(wholes, f.bag().term())
		parts = append(parts, f.artist.bag.partTerm(int(f.name.length)), f.name.bag.partTerm(int(f.artist.length)))
	}
	return map[string]string{
		fieldWords: strings.Join(words, " "), fieldPrefixes: strings.Join(prefixes, " "), fieldGrams: strings.Join(grams, " "),
		fieldWhole: strings.Join(wholes, " "), fieldParts: strings.Join(parts, " "),
	}
}

func (b letterBag) term() string { return strconv.FormatUint(uint64(b), 36) }

func (b letterBag) partPrefix() string { return b.term() + "." }

// partTerm stands for an artist or a name, with the length of the other. One typo leaves one of the two whole.
func (b letterBag) partTerm(otherLength int) string {
	return b.partPrefix() + strconv.FormatInt(int64(otherLength), 36)
}

func ngrams(runes []rune, n int) (grams []string) {
	for i := n; i <= len(runes); i++ {
		grams = append(grams, string(runes[i-n:i]))
	}
	return grams
}
