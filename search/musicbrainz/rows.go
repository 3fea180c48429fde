package musicbrainz

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/tuneping/tuneping/store/sheet"
)

const (
	// headerWithin so many bytes the header must be.
	headerWithin = 64 << 10
	// maxRow stops a quote that is never closed from filling memory.
	maxRow = 1 << 20
)

// row is a line of the dump.
type row struct {
	mbid, credit, title string
	score               uint32 // its release's place in MusicBrainz's order of preference
}

// columns are the places of a row's cells.
type columns struct{ mbid, credit, title, score, count int }

func columnsOf(header []string) (c columns, ok bool) {
	for i, cell := range header {
		if header[i] = sheet.Heading(cell); header[i] != "" {
			c.count = i + 1
		}
	}
	c.mbid, c.credit = slices.Index(header, "recordingmbid"), slices.Index(header, "artistcreditname")
	c.title, c.score = slices.Index(header, "recordingname"), slices.Index(header, "score")
	return c, min(c.mbid, c.credit, c.title) >= 0
}

func (c columns) read(cells []string) (row, error) {
	r := row{mbid: sheet.Cell(cells, c.mbid), credit: sheet.Cell(cells, c.credit), title: sheet.Cell(cells, c.title)}
	score, err := strconv.ParseUint(cmp.Or(sheet.Cell(cells, c.score), "0"), 10, 32)
	switch r.score = uint32(score); {
	case len(cells) < c.count:
		return r, fmt.Errorf("%w: the row has %d of %d cells", errDamaged, len(cells), c.count)
	case !isUUID(r.mbid):
		return r, fmt.Errorf("%.50q is no recording_mbid", r.mbid)
	case err != nil:
		return r, fmt.Errorf("%.50q is no score", sheet.Cell(cells, c.score))
	case !utf8.ValidString(r.credit) || !utf8.ValidString(r.title):
		return r, errors.New("the text is not UTF-8")
	}
	return r, nil
}

// table is a CSV file from after its header.
type table struct {
	columns
	separator sheet.Separator
	rest      io.Reader
	skipped   int // lines
}

func openTable(file io.Reader) (table, error) {
	in := bufio.NewReaderSize(sheet.Text(file), headerWithin)
	start, err := in.Peek(headerWithin)
	if err != nil && !errors.Is(err, io.EOF) {
		return table{}, err
	}
	rest := string(start)
	for i, line := range sheet.Lines(rest) {
		rest = strings.TrimLeft(rest, "\r\n")[len(line):]
		t := table{separator: sheet.SeparatorOf(line), rest: in, skipped: i}
		header, _ := t.separator.Reader(line).Read()
		var ok bool
		if t.columns, ok = columnsOf(header); !ok {
			continue
		}
		if strings.HasPrefix(rest, "\r") && !strings.HasPrefix(rest, "\r\n") {
			t.rest = transform.NewReader(in, runes.Map(returnAsNewline))
		}
		_, err := in.Discard(len(start) - len(rest))
		return t, err
	}
	return table{}, errors.New("this is not the canonical dump: no header names artist_credit_name, recording_name and recording_mbid")
}

func returnAsNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func eachRow(file io.Reader, visit func(row) error) error {
	t, err := openTable(file)
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: t.rest}
	in := csv.NewReader(limited)
	in.Comma, in.FieldsPerRecord, in.TrimLeadingSpace, in.ReuseRecord = rune(t.separator), -1, t.separator != '\t', true
	for line := 0; ; {
		limited.N = maxRow
		cells, err := in.Read()
		syntax, _ := errors.AsType[*csv.ParseError](err)
		switch {
		case limited.N <= 0:
			return fmt.Errorf("after line %d: %w: a row is over %d MB", t.skipped+max(line, 1), errDamaged, maxRow>>20)
		case syntax != nil:
			return fmt.Errorf("line %d: %w", t.skipped+syntax.StartLine, damaged(syntax.Err))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		line, _ = in.FieldPos(0)
		if !slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsFunc(cell, sheet.IsWordy) }) {
			continue
		}
		r, err := t.read(cells)
		if err != nil {
			return fmt.Errorf("line %d: %w", t.skipped+line, err)
		}
		if err := visit(r); err != nil {
			return err
		}
	}
}
