package directory

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tuneping/tuneping/store/sheet"
)

const formatJSON = "JSON"

// readJSON takes an array of records, records one after another, or {"data": [...]} as the API gives it.
// It holds one record of an array at a time.
func (f *File) readJSON(in *bufio.Reader) error {
	f.Format, f.unit = formatJSON, "record"
	start, _ := in.Peek(4 << 10)
	array := bytes.HasPrefix(bytes.TrimSpace(start), []byte("["))
	decoder, count := jsontext.NewDecoder(in, sheet.LenientJSON()), 0
	fail := func(err error) error { return fmt.Errorf("at record %d, %w", count+1, damaged(err)) }
	if array {
		_, _ = decoder.ReadToken() // the bracket just seen
	}
	for kind := decoder.PeekKind(); kind != jsontext.KindInvalid && kind != jsontext.KindEndArray; kind = decoder.PeekKind() {
		var item struct {
			record
			Data     []record `json:"data"`
			Stations []record `json:"stations"`
		}
		if err := json.UnmarshalDecode(decoder, &item); err != nil {
			if _, wrong := errors.AsType[*json.SemanticError](err); wrong {
				return fmt.Errorf("record %d is not a station; give an array of objects, each with a url", count+1)
			}
			return fail(err)
		}
		records := append(item.Data, item.Stations...) //nolint:gocritic // only one of the two is ever set
		if item.Data == nil && item.Stations == nil {
			records = []record{item.record}
		}
		for i := range records {
			count++
			if err := f.add(count, &records[i]); err != nil {
				return err
			}
		}
	}
	if array {
		if _, err := decoder.ReadToken(); err != nil {
			return fail(err)
		}
	}
	// Reading to the end also checks the gzip checksum.
	if _, err := decoder.ReadToken(); err == nil {
		return fail(errors.New("more follows the end of the list"))
	} else if !errors.Is(err, io.EOF) {
		return fail(err)
	}
	return nil
}

// value is a field as text, whatever JSON type an export gave it. A list is joined with commas.
type value string

func (v *value) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		if bytes.IndexByte(data, '\\') >= 0 {
			return json.Unmarshal(data, (*string)(v), sheet.LenientJSON())
		}
		*v = value(data[1 : len(data)-1])
	case '[':
		var items []value
		if err := json.Unmarshal(data, &items, sheet.LenientJSON()); err != nil {
			return err
		}
		var joined strings.Builder
		for _, item := range items {
			joined.WriteString(string(item) + ",")
		}
		*v = value(joined.String())
	case 'n', '{':
	default:
		*v = value(data)
	}
	return nil
}
