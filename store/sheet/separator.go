package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"unicode"
)

// Separator is what parts the cells of a row.
type Separator rune

const (
	separators = ",;\t|"
	// none reads each row as one cell.
	none Separator = 0x1f
)

// SeparatorOf picks the separator that a row has most of outside quotes. A tab between cells wins outright.
// Signs that read as text, as in "Salt, Wren", "94,3" and SHOUTcast's "/;", count only where there are no others.
func SeparatorOf(line string) Separator {
	var sure, all [len(separators)]int
	quoted, atStart := false, true
	first, last := strings.IndexFunc(line, isInk), strings.LastIndexFunc(line, isInk)
	for i := range len(line) {
		c := line[i]
		kind := strings.IndexByte(separators, c)
		switch {
		case c == '"' && (quoted || atStart):
			quoted, atStart = !quoted, true // a doubled quote opens again
		case quoted || c == ' ':
		case kind < 0:
			atStart = false
		default:
			if all[kind]++; !readsAsText(line[:i], c, line[i+1:]) {
				sure[kind]++
			}
			if atStart = true; c == '\t' && first < i && i < last {
				return '\t'
			}
		}
	}
	best := 0
	for kind := range separators {
		if sure[kind] > sure[best] || sure[kind] == sure[best] && all[kind] > all[best] {
			best = kind
		}
	}
	return Separator(separators[best])
}

func readsAsText(before string, sign byte, after string) bool {
	if before == "" || after == "" {
		return sign == ';' && strings.HasSuffix(before, "/")
	}
	last, next := before[len(before)-1], after[0]
	return next == ' ' && !strings.HasPrefix(after, " http") || sign == ';' && last == '/' || sign == ',' && isDigit(last) && isDigit(next)
}

func isInk(r rune) bool { return !unicode.IsSpace(r) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Reader reads rows of any length.
func (s Separator) Reader(text string) *csv.Reader { return s.reader(strings.NewReader(text)) }

func (s Separator) reader(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = rune(s), -1, s != '\t'
	return r
}

// cells reads one row, in which a quotation mark inside a cell is text, as in 12" Mix.
func (s Separator) cells(row string) []string {
	r := s.Reader(row)
	r.LazyQuotes = true
	cells, _ := r.Read()
	return cells
}

// Cells splits a line by its own separator. A line whose quotes are not a table's is one cell.
func Cells(line string) []string {
	separator := SeparatorOf(line)
	if !strings.Contains(line, `"`) { // spares the 4 KB of a reader for each line
		cells := strings.Split(line, string(separator))
		for i, cell := range cells {
			cells[i] = strings.TrimLeftFunc(cell, unicode.IsSpace)
		}
		return cells
	}
	if _, err := separator.Reader(line).Read(); errors.Is(err, csv.ErrQuote) {
		return []string{line}
	}
	return separator.cells(line)
}
