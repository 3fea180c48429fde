package optout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxSignatureLines may follow "-- ". Beyond that it was a rule inside the message.
	maxSignatureLines = 15
	// sharedAbove is the number of stations beyond which a host is taken for a platform.
	sharedAbove = 10
)

var (
	// label is a word run into a target, as in "Host:radio.example".
	label = regexp.MustCompile(`^\pL+[:=]([^/\d:]|\d+\.)`)
	// runIn is ASCII with no space around it, as Japanese and Korean are written.
	runIn = regexp.MustCompile(`[!-~]+`)
)

// mentionsIn finds the hosts and URLs in the texts of one e-mail, each once.
func mentionsIn(texts []string) (list []Mention) {
	index := map[Target]int{}
	for _, text := range texts {
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
		signature, inBody := false, map[Target]bool{}
		for i, line := range lines {
			signature = signature || strings.TrimSpace(line) == "--" && len(lines)-i <= maxSignatureLines
			signature = signature && !strings.Contains(line, "Forwarded message")
			for _, word := range proseWords(line) {
				t, ok := plausible(word)
				if !ok || len(list) > MaxTargets {
					continue
				}
				at, known := index[t]
				if !known {
					at, index[t], list = len(list), len(list), append(list, Mention{Text: unwrap(word), Signature: signature})
				}
				if inBody[t] = inBody[t] || !signature; inBody[t] {
					list[at].Signature = false
				}
			}
		}
	}
	return list
}

func proseWords(line string) (list []string) {
	for _, word := range words(line) {
		for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("()'’“”«»（）「」：。", r) }) {
			if label.MatchString(piece) && !strings.Contains(piece, "@") {
				if _, ok := plausible(piece); !ok {
					piece = piece[strings.IndexAny(piece, ":=")+1:]
				}
			}
			list = append(list, unspace(piece)...)
		}
	}
	return list
}

// unspace frees targets from the words that they are run into.
func unspace(piece string) []string {
	if !strings.ContainsFunc(piece, unspaced) || strings.Contains(piece, "@") {
		return []string{piece}
	}
	runs := slices.DeleteFunc(runIn.FindAllString(piece, -1), func(run string) bool {
		_, ok := plausible(run)
		// A run that starts with a dot is the end of an international name, and would cover far more.
		return !ok || run[0] == '.'
	})
	if len(runs) == 0 {
		return []string{piece}
	}
	return runs
}

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// whyNotFromMail is empty for a mention that is to be opted out. An e-mail also holds links that nobody
// meant, so it takes only what covers a station that we list, and never guesses at a platform.
func (l *List) whyNotFromMail(mention Mention, m meaning, err error) string {
	if err != nil {
		return err.Error()
	}
	covers := len(l.covered(&m.exclusion))
	offer := fmt.Sprintf("; to remove its %s: tuneping optout add %s", countStations(covers), m.exclusion.Target)
	switch {
	case m.target.URL.Path() == "/bot":
		return "it is the bot's own page"
	case covers == 0:
		return "it covers no station that we list"
	case mention.Signature:
		return "it is in the signature" + offer
	case m.widened && (covers > sharedAbove || len(l.onHost(m.target.Host)) == 0):
		return "it is no stream that we list, and " + m.target.Host + " may be shared" + offer
	}
	return ""
}
