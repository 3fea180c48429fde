package reader

import (
	"bytes"
	"encoding/xml"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// decodeXML forgives a bare "&". Bytes that are not UTF-8 are read as Latin-1, which the title's repair undoes.
func decodeXML[T any](body []byte) (v T, err error) {
	if !utf8.Valid(body) {
		body, _ = charmap.ISO8859_1.NewDecoder().Bytes(body) // every byte is defined
	}
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if decoder.Decode(&v) != nil {
		return v, ErrNotStatus
	}
	return v, nil
}
