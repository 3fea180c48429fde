// Package sheet reads text tables as people and spreadsheets save them.
package sheet

import (
	"io"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes a file by its byte-order mark, and leaves one without a mark as it is.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
}

// Heading is a header cell without case, spaces and punctuation: "Stream URL" and "stream_url" are "streamurl".
func Heading(cell string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return !IsWordy(r) }), ""))
}

// IsWordy reports whether r is a letter or a digit. A row without one is empty.
func IsWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Cell is the trimmed cell at i, or "" where the row has none.
func Cell(row []string, i int) string {
	if i < 0 || i >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[i])
}
