package title

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const dashes = "-–—―‒−－"

// nextDash finds a run of dashes that stands alone, outside closed brackets.
func nextDash(text string) (start, end int) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '(' || c == '[':
			if n := strings.IndexAny(text[i+1:], "()[]"); n >= 0 && (text[i+1+n] == ')' || text[i+1+n] == ']') {
				i += n
			}
		case (c == '-' || c == 0xe2 || c == 0xef) && (i == 0 || text[i-1] == ' '):
			if rest := strings.TrimLeft(text[i:], dashes); len(rest) < len(text)-i && (rest == "" || rest[0] == ' ') {
				return i, len(text) - len(rest)
			}
		}
	}
	return -1, -1
}

func hasDash(text string) bool {
	start, _ := nextDash(text)
	return start >= 0
}

// split cuts text at its dashes.
func split(text string) []part {
	parts := make([]part, 0, 2)
	for text != "" {
		start, end := nextDash(text)
		if start < 0 {
			start, end = len(text), len(text)
		}
		side := strings.TrimSpace(text[:start])
		if strings.Count(side, "-") == 1 { // a pair stands for brackets in Japanese titles
			side = strings.TrimSuffix(side, "-")
		}
		if side != "" {
			parts = append(parts, newPart(side))
		}
		text = text[end:]
	}
	return parts
}

// quoted parts text that starts with a quotation from what follows it.
func quoted(text string) (inner, rest string, ok bool) {
	open, size := utf8.DecodeRuneInString(text)
	if !strings.ContainsRune(`"“„«「『`, open) {
		return "", "", false
	}
	end := strings.IndexAny(text[size:], `"”“»」』`)
	if end < 0 {
		return "", "", false
	}
	inner = strings.TrimSpace(text[size : size+end])
	_, closer := utf8.DecodeRuneInString(text[size+end:])
	return inner, strings.TrimSpace(text[size+end+closer:]), inner != ""
}

var (
	byWord = regexp.MustCompile(`(?i)^(?:by|von|van|de|par|di|por) (.+)`)
	// byHost is a "by" that names a programme's maker.
	byHost = regexp.MustCompile(`(?i)\b(?:presented|powered|hosted|mixed|you|made|provided|produced|compiled|selected|read|inspired|show|music|mix|set|live|pr[aä]sentiert|moderiert)$`)
	// looseDash lacks a space on one side, or is a long one without any.
	looseDash = regexp.MustCompile(`^(.*?[\pL\d.)!?'])(?:- | -|--+|[–—－])([\pL\d("].*)$`)
	slug      = regexp.MustCompile(`^([a-z][a-z.-]+)_([a-z][a-z.-]+)$`)
	// compound is a word that owns its hyphen.
	compound = regexp.MustCompile(`(?i)(?:^| )(?:\pL\pL?|non|hip|pre|top|all|mix|web|jean|anne?|marie|saint|hans|karl)-|-(?:\pL\pL?|show|mix|hits?|party|time|stream|news|info|charts?)(?: |$)`)
)

// splitProse reads `Song by Artist` and `Artist "Song"`, which say which side is which.
func splitProse(text string, st Station) (artist, name string, ok bool) {
	if inner, rest, ok := quoted(text); ok {
		if m := byWord.FindStringSubmatch(rest); m != nil {
			return m[1], inner, true
		}
		return "", "", false
	}
	if i := strings.IndexAny(text, `"“„«「『`); i > 0 {
		if _, rest, ok := quoted(text[i:]); ok && (rest == "" || rest[0] == '(' || rest[0] == '[') {
			return strings.TrimRight(text[:i], " :,"), text[i:], true
		}
	}
	if head, inner, ok := strings.Cut(text, " '"); ok && strings.HasSuffix(inner, "'") && startsLikeName(head) && startsLikeName(inner) && !startsWithDigit(inner) && !strings.HasPrefix(inner, "N'") {
		return head, strings.TrimSuffix(inner, "'"), true
	}
	by := " by "
	if !strings.Contains(text, by) && listed("DE AT CH", strings.ToUpper(st.Country)) {
		by = " von "
	}
	if i := strings.LastIndex(text, by); i > 0 && !byHost.MatchString(text[:i]) && startsLikeName(text[i+len(by):]) && !strings.EqualFold(text[i+len(by):], "me") {
		return text[i+len(by):], text[:i], true
	}
	return "", "", false
}

// splitLoosely finds two sides in a title that has no proper dash.
func splitLoosely(text string, file bool) (left, right string, ok bool) {
	if m := looseDash.FindStringSubmatch(text); m != nil {
		return m[1], m[2], true
	}
	for _, separator := range [...]string{" | ", " • ", " · ", " ~ ", " :: ", " // ", " / ", " * ", " # ", " _ ", " : ", ": ", "~"} {
		if left, right, ok = strings.Cut(text, separator); ok {
			if len(separator) > 2 && separator != " / " {
				right, _, _ = strings.Cut(right, separator) // an album follows
			}
			return left, right, !strings.Contains(right, separator)
		}
	}
	if m := slug.FindStringSubmatch(text); m != nil && strings.Contains(text, "-") {
		return strings.ReplaceAll(m[1], "-", " "), strings.ReplaceAll(m[2], "-", " "), true
	}
	left, right, _ = strings.Cut(text, "-")
	names := file || startsLikeName(left) && startsLikeName(right) && !startsWithDigit(right)
	return left, right, names && right != "" && strings.Contains(text, " ") && !strings.Contains(right, "-") && !compound.MatchString(text)
}

func startsLikeName(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.IsLower(r)
}
