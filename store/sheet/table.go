package sheet

import (
	"bufio"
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
	source   *rowSource
}

// rowSource gives a line at a time, so that it knows the text and the place of the row being read.
type rowSource struct {
	in          *bufio.Reader
	skips       func(line string) bool
	row         []byte
	given       int // of row
	line, first int
}

func (s *rowSource) Read(p []byte) (int, error) {
	for s.given == len(s.row) {
		line, err := s.in.ReadSlice('\n')
		if s.line++; len(s.row) == 0 {
			s.first = s.line
		}
		switch {
		case len(s.row)+len(line) >= MaxRow:
			return 0, fmt.Errorf("the row is longer than %d KB; a quotation mark may not be closed", MaxRow>>10)
		case err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)):
			return 0, err
		case len(s.row) > 0 || line[0] != '\n' && !s.skips(string(line)):
			s.row = append(s.row, line...)
		}
	}
	n := copy(p, s.row[s.given:])
	s.given += n
	return n, nil
}

// OpenTable finds the first row of text whose headings isHeader accepts.
func OpenTable(text io.Reader, isHeader func(headings []string) bool) (*Table, error) {
	in := bufio.NewReaderSize(UnixLines(text), MaxRow)
	for number := 1; number <= maxPreamble; number++ {
		line, err := in.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, ErrNoHeader
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case isHeader(Headings(string(line))):
			return newTable(string(line), number, in), nil
		}
	}
	return nil, ErrNoHeader
}

// TableUnder is the table whose header is lines[header].
func TableUnder(lines []string, header int) *Table {
	return newTable(lines[header], header+1, bufio.NewReaderSize(strings.NewReader(strings.Join(lines[header+1:], "\n")), MaxRow))
}

func newTable(header string, line int, rest *bufio.Reader) *Table {
	t := &Table{headings: Headings(header), source: &rowSource{in: rest, skips: isDecoration, line: line}}
	separator := SeparatorOf(header)
	if len(t.headings) == 1 { // a spreadsheet quotes only its own separator, and this file does not show which that is
		separator = none
	}
	t.reader = separator.reader(t.source)
	t.reader.ReuseRecord = true
	return t
}

// Skip makes the table pass over comments.
func (t *Table) Skip(isComment func(line string) bool) {
	t.source.skips = func(line string) bool { return isDecoration(line) || isComment(line) }
}

// Headings are the cells of a line, as by Heading.
func Headings(line string) []string { return headings(Cells(line)) }

func headings(cells []string) (list []string) {
	for _, cell := range cells {
		list = append(list, Heading(cell))
	}
	return list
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
		row, err = t.read()
		filled := func(cell string) bool { return strings.TrimSpace(cell) != "" }
		switch line = t.source.first; {
		case err != nil:
			return nil, line, err
		case len(row) > len(t.headings) && slices.ContainsFunc(row[len(t.headings):], filled):
			return nil, line, fmt.Errorf("it has %d cells and the header %d; a cell with %q in it needs quotation marks", len(row), len(t.headings), t.reader.Comma)
		case !slices.ContainsFunc(row, filled):
		case len(row[0]) > 2*len(t.headings[0])+8 || !slices.Equal(headings(row), t.headings):
			return row, line, nil
		}
	}
}

func (t *Table) read() ([]string, error) {
	t.source.row, t.source.given = t.source.row[:0], 0
	row, err := t.reader.Read()
	if errors.Is(err, csv.ErrBareQuote) {
		// A cell such as 12" Mix is plain enough. An open quote is not: it would swallow the rows after it.
		if row = Separator(t.reader.Comma).cells(string(t.source.row)); !strings.HasSuffix(row[len(row)-1], "\n") {
			return row, nil
		}
	}
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fmt.Errorf("its quotation marks do not pair up (%w)", fault.Err)
	}
	return row, err
}
