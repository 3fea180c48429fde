package robots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/temoto/robotstxt"
)

// A rule is one Allow or Disallow of one path.
type rule struct {
	allow   bool
	weight  int              // the heaviest rule that matches decides
	line    string           // "Disallow: /live"
	pattern string           // the path in normal form
	matcher *robotstxt.Group // nil when it is built on demand
}

// newRule makes a Disallow cover every spelling of its path. An Allow that escapes letters or digits opens that
// spelling alone: RFC 9309 would decode them and Google's reference tests do not, so the stricter reading holds.
func newRule(allow bool, path string) rule {
	loose := normal(path, form{pattern: true, loose: true})
	if allow {
		return rule{allow: true, weight: 2*len(loose) + 1, line: "Allow: " + path, pattern: normal(path, form{pattern: true})}
	}
	return rule{weight: 2 * len(loose), line: "Disallow: " + path, pattern: loose}
}

// stored is the rule's line in Rules.Text. It has no blank, so that the text is no longer than the file was.
func (r *rule) stored() string { return strings.Replace(r.line, " ", "", 1) + "\n" }

func (r *rule) evidence() string {
	const longest = 200
	if len(r.line) <= longest {
		return r.line
	}
	return strings.ToValidUTF8(r.line[:longest], "") + "…"
}

// rank puts the strongest rule first, in a slice of its own size, and builds the matchers that are worth keeping.
func rank(rules []rule) []rule {
	slices.SortFunc(rules, func(a, b rule) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.line, b.line))
	})
	rules = slices.Clone(slices.CompactFunc(rules, func(a, b rule) bool { return a.line == b.line }))
	// A matcher with wildcards takes kilobytes. Short patterns match most often, so they get theirs first.
	room := 2048
	for i := len(rules) - 1; i >= 0; i-- {
		if room -= 16 + len(rules[i].pattern); room < 0 {
			break
		}
		rules[i].matcher = newMatcher(rules[i].pattern)
	}
	return rules
}

// anchor goes before every pattern and every target. temoto lets a pattern match anywhere in a target,
// but a normal target has no other "^".
const anchor = "/^"

// newMatcher gives temoto one pattern alone, which takes its own ranking out of play and tells which rule matched.
// It is nil for a pattern too large to compile.
func newMatcher(pattern string) *robotstxt.Group {
	file, err := robotstxt.FromString("User-agent: *\nDisallow: " + anchor + pattern + "\n")
	if err != nil {
		return nil
	}
	return file.FindGroup("*")
}
