// Package robots reads robots.txt as RFC 9309 does, and also where the grammar is off but the intent is plain.
// It reads the lines, picks the group and ranks the rules; github.com/temoto/robotstxt matches them.
package robots

import (
	"fmt"
	"strings"
	"time"
)

// MaxSize is how much of a file is read.
const MaxSize = 512 << 10

// Rules is what one robots.txt asks of one bot. It is immutable, and the zero value allows everything.
type Rules struct {
	agent string // the bot's token, or "*"
	rules []rule // strongest first
	delay time.Duration
	bare  bool
}

// Parse reads the part of body that applies to the bot named token. Lines that make no sense are skipped.
// A body of MaxSize bytes or more is taken to be cut short, and its unfinished last line is dropped.
func Parse(body []byte, token string) Rules {
	text, whole := decode(body)
	own, everyone := group{agent: token}, group{agent: "*"}
	count, asShipped := 0, whole
	for d := range directives(text) {
		own.read(d, d.key == keyAgent && NamesBot(d.value, token))
		everyone.read(d, d.key == keyAgent && namesEveryone(d.value))
		count++
		asShipped = asShipped && (count == 1 && d == directive{keyAgent, "*"} || count == 2 && d == directive{keyDisallow, "/"})
	}
	chosen := everyone
	if own.named {
		chosen = own
	}
	return Rules{agent: chosen.agent, rules: rank(chosen.rules), delay: chosen.delay, bare: asShipped && count == 2}
}

// Check reports whether target, a path and query as sent in a request, may be fetched.
// rule is the line that decided it, short and printable, or empty when none did.
func (r Rules) Check(target string) (allowed bool, rule string) {
	if len(r.rules) == 0 || target == "/robots.txt" {
		return true, ""
	}
	s := newSearch(target)
	for i := range r.rules {
		if candidate := &r.rules[i]; s.matches(candidate) {
			return candidate.allow, candidate.evidence()
		}
	}
	return true, ""
}

// CrawlDelay is the longest wait between requests that the file asks of the bot, at most Forever.
func (r Rules) CrawlDelay() time.Duration { return r.delay }

// BareDefault reports whether the file, comments aside, says "User-agent: *", "Disallow: /" and nothing else, as
// several servers ship it. Any other line, a Sitemap or another bot's group included, shows an operator's hand.
// Check obeys such a file like any other: the exception is the caller's to make.
func (r Rules) BareDefault() bool { return r.bare }

// Text is a minimal robots.txt, in valid UTF-8, that parses to the same Rules. It is empty when nothing applies.
func (r Rules) Text() string {
	if len(r.rules) == 0 && r.delay == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("User-agent: " + r.agent + "\n")
	if ms := r.delay.Milliseconds(); ms > 0 {
		fmt.Fprintf(&b, "Crawl-delay: %d.%03d\n", ms/1000, ms%1000)
	}
	for _, rule := range r.rules {
		b.WriteString(rule.stored())
	}
	if !r.bare && b.String() == "User-agent: *\nDisallow:/\n" {
		// An empty rule changes no answer, and keeps the text from passing for the bare default.
		b.WriteString("Allow:\n")
	}
	return b.String()
}
