// Package directory reads lists of stations: radio-browser's, and the files that people keep.
package directory

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"

	"github.com/tuneping/tuneping/poller/reader/playlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/sheet"
)

// Limits on a file. The whole directory has about 60,000 stations in 70 MB of JSON.
const (
	MaxStations  = 250_000
	MaxFileBytes = 512 << 20 // unpacked
	maxTextBytes = 128 << 20
)

// File is a list of stations, cleaned.
type File struct {
	Format   string
	Stations []store.Details
	Skipped  []Skipped
	places   []int // of each station, counted in units
	unit     string
}

// Skipped is a record that was left out.
type Skipped struct {
	Where  string `json:"where"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Where names the line or record of the station at index i.
func (f *File) Where(i int) string { return f.place(f.places[i]) }

func (f *File) place(n int) string { return fmt.Sprint(f.unit, " ", n) }

func (f *File) add(place int, r *record) error {
	if len(f.Stations)+len(f.Skipped) == MaxStations {
		return fmt.Errorf("the file has more than %d stations; split it", MaxStations)
	}
	if d, err := r.details(); err != nil {
		f.Skipped = append(f.Skipped, Skipped{f.place(place), r.label(), err.Error()})
	} else {
		f.Stations, f.places = append(f.Stations, d), append(f.places, place)
	}
	return nil
}

var startsJSON = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[{\]])`)

// Read reads radio-browser JSON, a playlist or a table, gzipped or not. It goes by content, not by name.
// A file that is cut off or damaged gives an error and no stations.
func Read(r io.Reader) (*File, error) {
	f, err := read(r)
	if err == nil && f.empty() {
		return nil, errors.New("the file lists no station; give radio-browser JSON, M3U, PLS, or CSV with a url column")
	}
	return f, err
}

func (f *File) empty() bool { return len(f.Stations)+len(f.Skipped) == 0 }

func read(r io.Reader) (*File, error) {
	in := bufio.NewReader(r)
	if magic, _ := in.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, damaged(err)
		}
		in = bufio.NewReader(unzipped)
	}
	in = bufio.NewReaderSize(&capped{sheet.Text(in), MaxFileBytes}, 64<<10)
	start, err := in.Peek(4 << 10)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, damaged(err)
	}
	f := &File{unit: "line"}
	switch {
	case bytes.IndexByte(start, 0) >= 0:
		return nil, cmp.Or(sheet.OtherFormat(string(start)), errors.New("the file is not text; from a spreadsheet, save it as CSV"))
	case startsJSON.Match(start):
		err = f.readJSON(in)
	default:
		err = f.readText(in)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) readText(r io.Reader) error {
	data, err := io.ReadAll(&capped{r, maxTextBytes})
	if err != nil {
		return damaged(err)
	}
	text := string(data)
	format := playlist.Detect(text)
	switch format {
	case playlist.HLS:
		return errors.New("this is one HLS stream's playlist, not a list of stations; give its URL to `tuneping station add`")
	case playlist.Unknown:
		if err := sheet.OtherFormat(text); err != nil {
			return err
		}
		return f.readTable(sheet.Lines(text))
	}
	f.Format = string(format)
	for i, e := range playlist.Entries(format, text) {
		if e.Line == 0 {
			f.unit, e.Line = "entry", i+1
		}
		r := record{URL: value(e.URL), Name: value(e.Name), ID: value(e.ID), Country: value(e.Attributes["tvg-country"]), Tags: value(e.Attributes["group-title"])}
		if err := f.add(e.Line, &r); err != nil {
			return err
		}
	}
	return nil
}

type tooLargeError struct{}

func (tooLargeError) Error() string {
	return fmt.Sprintf("the file is over the limit of %d MB for JSON or %d MB for other text; split it", MaxFileBytes>>20, maxTextBytes>>20)
}

// capped fails where io.LimitReader would pass off a part as the whole.
type capped struct {
	io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if c.left -= n; c.left < 0 {
		return 0, tooLargeError{}
	}
	return n, err
}

func damaged(err error) error {
	switch {
	case errors.Is(err, tooLargeError{}):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errors.New("the file is cut off; fetch or save it again")
	}
	return fmt.Errorf("the file is damaged: %w", err)
}
