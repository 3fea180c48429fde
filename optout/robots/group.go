package robots

import (
	"strings"
	"time"
)

// A group gathers the lines of every group in a file that names one agent.
type group struct {
	agent  string
	named  bool // some group names the agent
	inside bool // the current group does
	ruled  bool // the current group has a rule, so the next User-agent line starts another
	rules  []rule
	size   int
	delay  time.Duration
}

// maxRuleBytes leaves room in MaxSize for the other lines of Rules.Text.
const maxRuleBytes = MaxSize - 1024

// read takes the next directive. names says that it is a User-agent line for this agent.
func (g *group) read(d directive, names bool) {
	switch d.key {
	case keyAgent:
		g.inside = names || g.inside && !g.ruled
		g.named = g.named || names
		g.ruled = false
	case keyAllow, keyDisallow:
		g.ruled = true
		if g.inside {
			g.add(d)
		}
	case keyDelay:
		if g.inside {
			g.delay = max(g.delay, parseDelay(d.value))
		}
	}
}

func (g *group) add(d directive) {
	for _, path := range paths(d.value) {
		r := newRule(d.key == keyAllow, path)
		if size := g.size + len(r.stored()); size <= maxRuleBytes {
			g.rules, g.size = append(g.rules, r), size
		}
	}
}

// NamesBot finds token, or token without its "Bot", among the words that an operator wrote to name a bot.
// They may be a list, carry a version or be a whole User-Agent header.
func NamesBot(value, token string) bool {
	token = squeeze(token)
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" ,;|()<>[]*\"'“”‘’", r) }) {
		rest := strings.TrimLeft(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_")
		if name := squeeze(word[:len(word)-len(rest)]); name != "" && (name == token || name+"bot" == token) {
			return true
		}
	}
	return false
}

func namesEveryone(value string) bool {
	for item := range strings.SplitSeq(value, ",") {
		if first, _, _ := strings.Cut(strings.TrimSpace(item), " "); strings.Trim(first, quotes+";") == "*" {
			return true
		}
	}
	return false
}
