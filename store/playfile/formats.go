package playfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tuneping/tuneping/store/sheet"
)

// place is where a row is in its file.
type place struct {
	unit string
	n    int
}

func (p place) String() string { return fmt.Sprint(p.unit, " ", p.n) }

// rows returns the next row, or io.EOF.
type rows func() (cells, place, error)

func openCSV(text io.Reader) (rows, error) {
	needed := []string{"stationid", "observedat", "rawtitle"}
	t, err := sheet.OpenTable(text, func(headings []string) bool { return sheet.Column(headings, needed...) >= 0 })
	if errors.Is(err, sheet.ErrNoHeader) {
		return nil, errors.New("it has no header row with station_id, observed_at and raw_title")
	} else if err != nil {
		return nil, err
	}
	for i, name := range []string{"station_id", "observed_at", "raw_title"} {
		if t.Column(needed[i]) < 0 {
			return nil, fmt.Errorf("its header has no column %s", name)
		}
	}
	station, observed, title := t.Column(needed[0]), t.Column(needed[1]), t.Column(needed[2])
	confirmed, base64, class := t.Column("confirmedat"), t.Column("rawtitlebase64"), t.Column("classification")
	return func() (cells, place, error) {
		row, line, err := t.Next()
		if err == nil && len(row) <= max(station, observed, title) {
			err = errors.New("it has fewer cells than the header, as in a file that is cut short")
		}
		text := func(i int) string { return sheet.FromText(sheet.Cell(row, i)) }
		return cells{text(station), text(observed), text(confirmed), text(title), text(base64), text(class)}, place{"line", line}, err
	}, nil
}

// object is a line of an export, or a row of the API.
type object struct {
	StationID      string         `json:"station_id"`
	Station        jsontext.Value `json:"station"`
	ObservedAt     scalar         `json:"observed_at"`
	ConfirmedAt    scalar         `json:"confirmed_at"`
	RawTitle       *scalar        `json:"raw_title"`
	Base64         string         `json:"raw_title_base64"`
	Classification string         `json:"classification"`
}

// scalar is a string, or a number as it was written.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	if strings.ContainsAny(string(text[:1]), "-0123456789") {
		*s = scalar(text)
		return nil
	}
	if !utf8.Valid(text) { // the decoder would replace the bytes for good
		return errors.New("its text is not UTF-8; save the file as UTF-8")
	}
	return json.Unmarshal(text, (*string)(s), sheet.LenientJSON())
}

func (o *object) cells(decoding error) (cells, error) {
	var station struct{ ID string }
	if o.StationID == "" {
		_ = json.Unmarshal(o.Station, &station, sheet.LenientJSON()) // without an id the row is refused
	}
	switch {
	case errors.Is(decoding, io.ErrUnexpectedEOF), errors.Is(decoding, io.EOF):
		return cells{}, errors.New("its JSON does not end, as in a file that is cut short")
	case decoding != nil:
		return cells{}, fmt.Errorf("it is not a play in JSON: %w", decoding)
	case o.RawTitle == nil:
		return cells{}, errors.New("it has no raw_title")
	}
	return cells{cmp.Or(o.StationID, station.ID), string(o.ObservedAt), string(o.ConfirmedAt), string(*o.RawTitle), o.Base64, o.Classification}, nil
}

func openJSONLines(text io.Reader) (rows, error) {
	lines, at := bufio.NewScanner(sheet.UnixLines(text)), place{unit: "line"}
	lines.Buffer(nil, sheet.MaxRow)
	return func() (cells, place, error) {
		for at.n++; lines.Scan(); at.n++ {
			if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
				var o object
				row, err := o.cells(json.Unmarshal(line, &o, sheet.LenientJSON()))
				return row, at, cmp.Or(lines.Err(), err)
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return cells{}, at, fmt.Errorf("it is longer than %d KB", sheet.MaxRow>>10)
		}
		return cells{}, at, cmp.Or(lines.Err(), io.EOF)
	}, nil
}

func openJSONArray(text io.Reader) (rows, error) {
	limited := &io.LimitedReader{R: text, N: sheet.MaxRow}
	decoder, at := jsontext.NewDecoder(limited, sheet.LenientJSON()), place{unit: "record"}
	_, err := decoder.ReadToken()
	return func() (cells, place, error) {
		at.n, limited.N = at.n+1, sheet.MaxRow
		if decoder.PeekKind() == jsontext.KindEndArray {
			_, _ = decoder.ReadToken() // the bracket just seen
			if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
				return cells{}, at, errors.New("there is more after the array")
			}
			return cells{}, at, io.EOF
		}
		var o object
		row, err := o.cells(json.UnmarshalDecode(decoder, &o))
		return row, at, err
	}, err
}
