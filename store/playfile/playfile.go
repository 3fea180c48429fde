// Package playfile reads files of plays: CSV, JSON Lines or a JSON array, gzipped or not.
package playfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/tuneping/tuneping/store/sheet"
)

const (
	maxTitle = 8 << 10
	// clockSlack allows for the clock of the machine that wrote the file.
	clockSlack = 5 * time.Minute
)

// A title row may begin with a bracket too.
var startsObject, startsArray = regexp.MustCompile(`^\{\s*["}]`), regexp.MustCompile(`^\[\s*[{\]]`)

// Play is one row.
type Play struct {
	StationID   string
	First, Last time.Time // Last is First where the file does not say
	Raw         string    // may be empty
	Ad          bool
}

// cells is a row as it was written.
type cells struct {
	station, observed, confirmed, title, base64, classification string
}

// File is a file in which every row was found sound.
type File struct {
	source io.ReadSeeker
	dates  dates
	now    time.Time
}

// Check reads the whole file. The error names the first line that is wrong, and why.
func Check(source io.ReadSeeker) (*File, error) {
	f := &File{source: source, now: time.Now()}
	if err := f.Each(func(Play) bool { return true }); err != nil {
		return nil, err
	}
	switch {
	case f.dates.undecided == "":
		return f, nil
	case f.dates.order == eitherOrder:
		return nil, fmt.Errorf("in dates such as %q the day cannot be told from the month; write them like 2027-01-31 18:30:00", f.dates.undecided)
	}
	return f, f.Each(func(Play) bool { return true }) // those dates are only now known
}

// Each visits the rows until visit returns false.
func (f *File) Each(visit func(Play) bool) error {
	next, err := f.open()
	for err == nil {
		var p Play
		row, where, fault := next()
		if errors.Is(fault, io.EOF) {
			return nil
		} else if fault == nil {
			p, fault = f.play(row)
		}
		if fault != nil {
			return fmt.Errorf("%s: %w", where, fault)
		}
		if !visit(p) {
			break
		}
	}
	return err
}

// open goes by the content, from its start.
func (f *File) open() (rows, error) {
	if _, err := f.source.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	in := bufio.NewReader(f.source)
	if magic, _ := in.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, damaged(err)
		}
		in = bufio.NewReader(zipped{unzipped})
	}
	text := bufio.NewReader(sheet.Text(in))
	start, err := text.Peek(text.Size())
	switch first := bytes.TrimSpace(start); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case err != nil && len(first) == 0, startsObject.Match(first): // an export of no plays is empty
		return openJSONLines(text)
	case startsArray.Match(first):
		return openJSONArray(text)
	}
	if err := sheet.OtherFormat(string(start)); err != nil {
		return nil, err
	}
	return openCSV(text)
}

// zipped says what a fault of the compression means.
type zipped struct{ io.Reader }

func (z zipped) Read(p []byte) (int, error) {
	n, err := z.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error { return fmt.Errorf("its compression is damaged or cut short: %w", err) }

func (f *File) play(c cells) (p Play, err error) {
	p = Play{StationID: strings.TrimSpace(c.station), Raw: c.title, Ad: strings.EqualFold(strings.TrimSpace(c.classification), "ad")}
	if encoded := strings.TrimSpace(c.base64); encoded != "" {
		raw, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return p, errors.New("raw_title_base64 is not base64; empty the cell to use raw_title")
		}
		p.Raw = string(raw)
	}
	switch {
	case p.StationID == "":
		return p, errors.New("station_id is empty")
	case len(p.Raw) > maxTitle:
		return p, fmt.Errorf("raw_title is longer than %d bytes", maxTitle)
	}
	if p.First, err = f.time("observed_at", c.observed); err != nil {
		return p, err
	}
	p.Last, err = f.time("confirmed_at", cmp.Or(strings.TrimSpace(c.confirmed), c.observed))
	return p, err
}

func (f *File) time(column, text string) (time.Time, error) {
	t, sure, err := f.dates.parse(strings.TrimSpace(text))
	switch {
	case err != nil:
		return t, fmt.Errorf("%s %q %w", column, text, err)
	case sure && t.After(f.now.Add(clockSlack)):
		return t, fmt.Errorf("%s %q is in the future; a time without a zone is read as UTC", column, text)
	case sure && t.Year() < 1990:
		return t, fmt.Errorf("%s %q is before there was internet radio", column, text)
	}
	return t, nil
}
