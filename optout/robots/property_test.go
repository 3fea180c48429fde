package robots

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

func draw(rng *rand.Rand, most int, pieces ...string) string {
	var b strings.Builder
	for range rng.IntN(most + 1) {
		b.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return b.String()
}

// covers is RFC 9309's matching, for patterns that need no escaping.
func covers(pattern, target string) bool {
	switch {
	case pattern == "":
		return true
	case pattern == "$":
		return target == ""
	case pattern[0] == '*':
		return covers(pattern[1:], target) || target != "" && covers(pattern, target[1:])
	}
	return target != "" && pattern[0] == target[0] && covers(pattern[1:], target[1:])
}

func TestLongestMatchDecides(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		file, target := all, "/"+draw(rng, 6, "a", "b", "/", ".", "?")
		want, longest := true, 0
		for range rng.IntN(6) {
			pattern, allow := "/"+draw(rng, 4, "a", "b", "/", ".", "?", "*", "*")+draw(rng, 1, "$"), rng.IntN(2) == 0
			file += map[bool]string{true: "Allow: ", false: "Disallow: "}[allow] + pattern + "\n"
			if covers(pattern, target) && (len(pattern) > longest || len(pattern) == longest && allow) {
				want, longest = allow, len(pattern)
			}
		}
		if allowed, rule := parse(file).Check(target); allowed != want {
			t.Fatalf("%q, %s: allowed %v by %q", file, target, allowed, rule)
		}
	}
}

func TestAnyFileSurvivesStorage(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		file := draw(rng, 1, all, us) + draw(rng, 24, all, us, "User-agent: x", "\n", "\r", "\nDisallow: /", "\nAllow:", "Disallow:",
			"Crawl-delay: ", " ", "/", "/", "*", "$", "a", "1", ",", "%", "%61", "%2", "#", "?", "\"", "è", "\xff", "\xa0", "\x00", "\x7f",
			"\uFEFF", "http://", "^", "\\")
		checkSurvivesStorage(t, file, "/"+draw(rng, 3, "a", "/", "%61", "%C3%A8", "?", "1"))
	}
}

func checkSurvivesStorage(t *testing.T, file, target string) {
	t.Helper()
	r := parse(file)
	stored := parse(r.Text())
	if !utf8.ValidString(r.Text()) || stored.Text() != r.Text() || stored.BareDefault() != r.BareDefault() || stored.CrawlDelay() != r.CrawlDelay() {
		t.Fatalf("%q is stored as %q, which reads as %q", file, r.Text(), stored.Text())
	}
	if r.CrawlDelay() < 0 || r.CrawlDelay() > Forever {
		t.Fatalf("%q asks for a delay of %v", file, r.CrawlDelay())
	}
	allowed, rule := r.Check(target)
	fuzztest.OneLine(t, rule)
	if again, sameRule := stored.Check(target); again != allowed || sameRule != rule {
		t.Fatalf("%q, %s: decided by %q, but by %q once stored", file, target, rule, sameRule)
	}
}
