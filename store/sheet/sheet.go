// Package sheet reads text tables as people and spreadsheets save them.
package sheet

import (
	"encoding/csv"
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

// Lines splits text at LF, CRLF and CR.
func Lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// Separator is what parts the cells of a row.
type Separator rune

// SeparatorOf picks the separator that a row has most of. A tab wins outright, since cells hold none.
func SeparatorOf(line string) Separator {
	if strings.Contains(strings.TrimSpace(line), "\t") {
		return '\t'
	}
	best := ','
	for _, candidate := range ";\t|" {
		if strings.Count(line, string(candidate)) > strings.Count(line, string(best)) {
			best = candidate
		}
	}
	return Separator(best)
}

// Reader reads rows of any length.
func (s Separator) Reader(text string) *csv.Reader { return s.reader(strings.NewReader(text)) }

func (s Separator) reader(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = rune(s), -1, s != '\t'
	return r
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
