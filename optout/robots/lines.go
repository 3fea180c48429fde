package robots

import (
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type key int

const (
	keyOther key = iota
	keyAgent
	keyAllow
	keyDisallow
	keyDelay
)

// A directive is one "key: value". Any other line that is not blank or a comment has keyOther.
type directive struct {
	key   key
	value string
}

// decode gives the text of a file, and whether that is all of it.
func decode(body []byte) (text string, whole bool) {
	whole = len(body) < MaxSize
	// These decoders replace what they cannot read, and never fail.
	body, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), body[:min(len(body), MaxSize)])
	// Without its zero bytes, UTF-16 that has no byte order mark reads as ASCII.
	text = strings.ReplaceAll(string(body), "\x00", "")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "\xEF"), "\xBB") // what is left of a broken mark
	if !whole {
		// "Disallow: /private" must not be cut to "Disallow: /".
		text = text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	return text, whole
}

func directives(text string) iter.Seq[directive] {
	return func(yield func(directive) bool) {
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
			for line = tidy(line); line != ""; {
				var d directive
				if d, line = cutDirective(line); !yield(d) {
					return
				}
			}
		}
	}
}

// tidy drops a line's comment and turns every run of blanks, of any kind, into one space.
func tidy(line string) string {
	line, _, _ = strings.Cut(line, "#")
	if !utf8.ValidString(line) {
		line = strings.ReplaceAll(line, "\xA0", " ") // Latin-1's no-break space
	}
	return strings.Join(strings.Fields(line), " ")
}

// cutDirective reads the first directive of a tidy line. rest is not empty when more follow on the same line.
func cutDirective(line string) (d directive, rest string) {
	k, value := cutKey(line)
	if k == keyOther {
		return withoutColon(line), ""
	}
	for i := range len(value) {
		if i > 0 && value[i-1] != ' ' {
			continue
		}
		if next, _ := cutKey(value[i:]); next != keyOther {
			return directive{k, strings.TrimSpace(value[:i])}, value[i:]
		}
	}
	return directive{k, value}, ""
}

// cutKey reads a known key and its colon from the start of s.
func cutKey(s string) (key, string) {
	const longestKey = 24
	i := strings.IndexAny(s[:min(len(s), longestKey)], ":：")
	if i < 0 {
		return keyOther, ""
	}
	_, colon := utf8.DecodeRuneInString(s[i:])
	return keyNamed(s[:i]), strings.TrimSpace(s[i+colon:])
}

// withoutColon accepts "Disallow /", but not prose such as "Allow cookies".
func withoutColon(line string) directive {
	name, value, _ := strings.Cut(line, " ")
	k := keyNamed(name)
	if value == "" || strings.Contains(value, " ") || (k == keyAllow || k == keyDisallow) && !startsPath(value) {
		return directive{}
	}
	return directive{k, value}
}

func keyNamed(name string) key {
	switch squeeze(name) {
	case "useragent", "useragents", "\uFEFFuseragent": // joining two files leaves a mark in the middle
		return keyAgent
	case "allow":
		return keyAllow
	case "disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw", "disallowed":
		return keyDisallow
	case "crawldelay":
		return keyDelay
	}
	return keyOther
}

// squeeze gives a name in lower case without its joining marks.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
