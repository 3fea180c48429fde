package robots

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const quotes = `"'“”‘’`

func startsPath(s string) bool { return strings.HasPrefix(s, "/") || strings.HasPrefix(s, "*") }

// paths gives the paths that the value of an Allow or Disallow line means, each printable and without blanks.
func paths(value string) []string {
	if !startsPath(value) {
		value = strings.Trim(value, quotes)
	}
	words := strings.Fields(value)
	switch {
	case len(words) == 0:
		return nil
	case !slices.ContainsFunc(words, func(w string) bool { return !startsPath(w) }):
		// One path, or a list of them.
		for i := range words[1:] {
			words[i] = strings.TrimSuffix(words[i], ",")
		}
	case words[0] == "/" || words[0] == "*":
		words = words[:1] // the rest is a remark
	default:
		words = []string{rooted(value)}
	}
	for i, w := range words {
		words[i] = printable(w)
	}
	return words
}

// rooted mends a path that lacks its slash or is written as a whole URL.
func rooted(path string) string {
	if scheme, rest, _ := strings.Cut(path, "://"); strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https") {
		_, path, _ = strings.Cut(rest, "/")
	} else if startsPath(path) {
		return path
	}
	return "/" + path
}

func printable(path string) string {
	var b strings.Builder
	for path != "" {
		r, n := utf8.DecodeRuneInString(path)
		if r == ' ' || r == utf8.RuneError || !unicode.IsPrint(r) {
			b.WriteString(url.PathEscape(path[:n]))
		} else {
			b.WriteString(path[:n])
		}
		path = path[n:]
	}
	return b.String()
}

// A form is how far normal goes in making two spellings of a path the same.
type form struct {
	pattern bool // "*" and a final "$" are operators
	loose   bool // escaped letters and digits are decoded, and so are "/" and ":" in a query
}

// normal spells a path in one way, so that bytes can be compared. It never leaves a "^" in it.
func normal(path string, f form) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, 256)
	query := false
	for i := 0; i < len(path); i++ {
		c, escaped := path[i], false
		if c == '%' && i+2 < len(path) {
			if n, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				c, escaped, i = byte(n), true, i+2
			}
		}
		var plain bool
		switch {
		case c == '-' || c == '.' || c == '_' || c == '~':
			plain = true
		case '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z':
			plain = !escaped || f.loose
		case escaped:
			plain = f.loose && query && (c == '/' || c == ':')
		case c == '*' || c == '$':
			plain = f.pattern && (c == '*' || i == len(path)-1)
		case c >= utf8.RuneSelf:
			plain = !f.pattern && !f.loose
		default:
			plain = strings.IndexByte(":/?[]@!&'()+,;=", c) >= 0
			query = query || c == '?'
		}
		if plain {
			out = append(out, c)
		} else {
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
	}
	if string(out) == path {
		return path
	}
	return string(out)
}
