package title

import (
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// Same reports whether two raw titles are one title, as a status page and its stream would each show it.
func Same(a, b string) bool {
	if a == b || sameText(withoutClock(a), withoutClock(b)) {
		return true
	}
	// A status page cuts a title at its first `';`.
	shortA, _, cutA := strings.Cut(a, "';")
	shortB, _, cutB := strings.Cut(b, "';")
	return cutA && !cutB && sameText(shortA, b) || cutB && !cutA && sameText(a, shortB)
}

// Alike is Same for two sources that each write the title in their own case and punctuation.
func Alike(a, b string) bool {
	return Same(a, b) || fold.Key(Repair(a, Station{})) == fold.Key(Repair(b, Station{}))
}

func sameText(a, b string) bool {
	a, legacyA := unwrap(a, true)
	b, legacyB := unwrap(b, true)
	switch {
	case legacyA && legacyB:
		return tidy(western(a)) == tidy(western(b))
	case legacyA:
		return readsAs(a, tidy(b))
	case legacyB:
		return readsAs(b, tidy(a))
	}
	a, b = tidy(a), tidy(b)
	// A status page writes these two as JSON booleans.
	return a == b || strings.EqualFold(a, b) && (strings.EqualFold(a, "true") || strings.EqualFold(a, "false"))
}

// readsAs allows any code page, because a mount that knows its own decodes it for the status page alone.
func readsAs(bytes, text string) bool {
	return tidy(western(bytes)) == text || slices.ContainsFunc(codePages, func(page codePage) bool {
		decoded, ok := page.decode(bytes)
		return ok && tidy(decoded) == text
	})
}
