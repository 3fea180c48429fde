package reader

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// scanner reads the near-JSON of status pages: bare values such as `-` and `.5`, raw control bytes in strings,
// and stray commas. After its first error it finds nothing more.
type scanner struct {
	data []byte
	pos  int
	err  error
}

func (s *scanner) fail() {
	switch {
	case s.err != nil:
	case s.pos >= len(s.data):
		s.err = fmt.Errorf("the status page is cut off after %d bytes: %w", len(s.data), io.ErrUnexpectedEOF)
	default:
		s.err = fmt.Errorf("the status page is damaged at byte %d", s.pos)
	}
	s.pos = len(s.data)
}

// peek gives the next byte that is not white space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.fail()
	}
}

// more reports whether another member comes before the closing bracket.
func (s *scanner) more(closing byte) bool {
	for s.accept(',') {
	}
	if s.peek() == 0 {
		s.fail()
	}
	return s.err == nil && !s.accept(closing)
}

// key reads `"name":`.
func (s *scanner) key() []byte {
	quoted := s.quoted()
	s.expect(':')
	if s.err != nil {
		return nil
	}
	return quoted[1 : len(quoted)-1]
}

func (s *scanner) quoted() token {
	s.expect('"')
	start := s.pos - 1
	for s.err == nil {
		i := bytes.IndexByte(s.data[s.pos:], '"')
		if i < 0 {
			s.pos = len(s.data)
			break
		}
		s.pos += i + 1
		escaped := false
		for j := s.pos - 2; s.data[j] == '\\'; j-- {
			escaped = !escaped
		}
		if !escaped {
			return s.data[start:s.pos]
		}
	}
	s.fail()
	return nil
}

// value reads a string or a bare value. It passes over an object or array, and gives nil for it.
func (s *scanner) value() token {
	var value token
	switch s.peek() {
	case '"':
		value = s.quoted()
	case '{', '[':
		s.skipNested()
	default:
		start := s.pos
		for s.pos < len(s.data) && !isStructural(s.data[s.pos]) {
			s.pos++
		}
		value = bytes.TrimSpace(s.data[start:s.pos])
		if len(value) == 0 {
			s.fail()
		}
	}
	// Anything else here means a quote that was not escaped, and so a title that is not whole.
	if c := s.peek(); c != ',' && c != '}' && c != ']' {
		s.fail()
	}
	return value
}

func isStructural(c byte) bool {
	return c == ',' || c == '}' || c == ']' || c == '"' || c == '{' || c == '['
}

func (s *scanner) skipNested() {
	for depth := 0; s.pos < len(s.data); {
		switch s.data[s.pos] {
		case '"':
			s.quoted()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if s.pos++; depth == 0 {
			return
		}
	}
}

// token is a value as written, with its quotes if it has any.
type token []byte

// text keeps a bare value as it stands, because a number would lose the zero of "3.10". Bytes that are
// not UTF-8 stay too, for the title's repair.
func (t token) text() string {
	if len(t) == 0 || string(t) == "null" {
		return ""
	}
	if t[0] != '"' {
		return string(t)
	}
	rest := t[1 : len(t)-1]
	var out []byte
	for {
		before, after, found := bytes.Cut(rest, []byte{'\\'})
		if !found {
			return string(out) + string(rest)
		}
		out, rest = append(out, before...), after[1:]
		if r, size := unicodeEscape(after); size > 0 {
			out, rest = utf8.AppendRune(out, r), after[size:]
		} else if i := strings.IndexByte(`"\/bfnrt`, after[0]); i >= 0 {
			out = append(out, "\"\\/\b\f\n\r\t"[i])
		} else {
			out = append(out, '\\', after[0])
		}
	}
}

// unicodeEscape reads `u00e9` or `ud83c\udfb5`. Its size is 0 for anything else.
func unicodeEscape(b []byte) (r rune, size int) {
	r, ok := codeUnit(b, "u")
	if !ok {
		return 0, 0
	}
	if low, ok := codeUnit(b[5:], `\u`); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf16.DecodeRune(r, low), 11
	}
	return r, 5
}

func codeUnit(b []byte, prefix string) (rune, bool) {
	b, ok := bytes.CutPrefix(b, []byte(prefix))
	if !ok || len(b) < 4 {
		return 0, false
	}
	n, err := strconv.ParseUint(string(b[:4]), 16, 16)
	return rune(n), err == nil
}
