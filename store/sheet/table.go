package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// MaxRow is the longest row of a Table, in bytes.
	MaxRow = 256 << 10
	// maxPreamble is how many lines may come before the header.
	maxPreamble = 50
)

// ErrNoHeader means that none of the first lines is the header that was looked for.
var ErrNoHeader = errors.New("no header row")

// Table streams the rows under a header. It passes over title rows, empty rows and repeats of the header.
type Table struct {
	headings []string
	reader   *csv.Reader
	source   *rationed
	skipped  int // the lines up to the header
}

// rationed fails where one row takes too much, as the rest of a file does after a stray quotation mark.
type rationed struct {
	io.Reader
	left int
}

func (r *rationed) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, fmt.Errorf("the row is longer than %d KB; is a quotation mark not closed?", MaxRow>>10)
	}
	n, err := r.Reader.Read(p)
	r.left -= n
	return n, err
}

// OpenTable finds the first row of text whose headings isHeader accepts.
func OpenTable(text io.Reader, isHeader func(headings []string) bool) (*Table, error) {
	in := bufio.NewReaderSize(text, MaxRow)
	start, err := in.Peek(MaxRow)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.Contains(start, []byte("\n")) {
		in = bufio.NewReaderSize(macLines{in}, MaxRow)
	}
	for t := (&Table{}); t.skipped < maxPreamble; {
		line, err := in.ReadSlice('\n')
		t.skipped++
		separator := SeparatorOf(string(line))
		cells, _ := separator.Reader(string(line)).Read()
		t.headings = headings(cells)
		if isHeader(t.headings) {
			t.source = &rationed{Reader: in}
			t.reader = separator.reader(t.source)
			t.reader.ReuseRecord = true
			return t, nil
		}
		if err != nil {
			break
		}
	}
	return nil, ErrNoHeader
}

func headings(cells []string) (list []string) {
	for _, cell := range cells {
		list = append(list, Heading(cell))
	}
	return list
}

// macLines reads lines that end in CR alone.
type macLines struct{ io.Reader }

func (m macLines) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// Headings are the cells of the header, as by Heading.
func (t *Table) Headings() []string { return t.headings }

// Column is the place of the first of the headings that the table has, or -1.
func (t *Table) Column(headings ...string) int { return Column(t.headings, headings...) }

// Column is the place among have of the first of wanted that is there, or -1.
func Column(have []string, wanted ...string) int {
	for _, heading := range wanted {
		if i := slices.Index(have, heading); i >= 0 {
			return i
		}
	}
	return -1
}

// Next returns a row that the call after it overwrites, and its line. At the end the error is io.EOF.
func (t *Table) Next() (row []string, line int, err error) {
	for {
		t.source.left = MaxRow
		row, err = t.reader.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, t.skipped + fault.StartLine, fmt.Errorf("its quotation marks do not pair up (%w)", fault.Err)
		} else if len(row) > 0 {
			line, _ = t.reader.FieldPos(0)
		}
		filled := func(cell string) bool { return strings.TrimSpace(cell) != "" }
		switch line += t.skipped; {
		case err != nil:
			return nil, line, err
		case len(row) > len(t.headings) && slices.ContainsFunc(row[len(t.headings):], filled):
			return nil, line, fmt.Errorf("it has %d cells and the header %d; a cell with %q in it needs quotation marks", len(row), len(t.headings), t.reader.Comma)
		case !slices.ContainsFunc(row, filled):
		case len(row[0]) > 2*len(t.headings[0])+4 || !slices.Equal(headings(row), t.headings):
			return row, line, nil
		}
	}
}
