// Package reader finds titles in what servers send, one file a protocol. It parses and never dials.
package reader

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Answers that hold no title, and will not on the next try either.
var (
	ErrNoMetadata = errors.New("the stream carries no titles")
	ErrNotStream  = errors.New("the URL leads to a web page or other file, not to a stream")
)

// The methods of reading a stream itself.
const (
	methodICY = "icy"
	methodOgg = "ogg"
	methodHLS = "hls"
)

// maxAudio is the most that is passed over on the way to a title, in bytes.
const maxAudio = 256 << 10

// Reading is what one answer from a stream URL said.
type Reading struct {
	Method string   // "icy", "ogg" or "hls"; empty for a plain playlist
	Raw    string   // the title's bytes as published; empty when unknown
	Ad     bool     // the server marked this as an advert
	Next   []string // a playlist's entries as written, in order
	// Segment means that Next is an HLS segment, to be given to ReadSegment.
	Segment bool
}

// IsHLS reports whether the answer was a part of an HLS stream.
func (r Reading) IsHLS() bool { return r.Method == methodHLS }

// Stream reads a 2xx answer from a stream URL. The body must be de-chunked. Nothing is read ahead,
// because each byte taken lets the server send another.
func Stream(header http.Header, body io.Reader) (Reading, error) {
	if interval, ok := metaint(header); ok {
		return readICY(body, interval)
	}
	var magic [len(oggMagic)]byte
	n, err := io.ReadFull(body, magic[:])
	switch {
	case err != nil:
		return Reading{}, cutOff(err)
	case string(magic[:n]) == oggMagic:
		return readOgg(body)
	}
	return sniff(strings.ToLower(header.Get("Content-Type")), magic[:], body)
}

// cutOff explains a read that failed before the title.
func cutOff(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("the stream ended before its title: %w", err)
}

// discard passes over n bytes through a pooled buffer.
func discard(r io.Reader, n int64) error {
	_, err := io.CopyN(io.Discard, r, n)
	return err
}

// joinTitle gives separate fields the form that ICY would have.
func joinTitle(artist, title string) string {
	switch {
	case strings.TrimSpace(artist) == "" || strings.HasPrefix(title, artist+" - "):
		return title
	case strings.TrimSpace(title) == "":
		return artist
	}
	return artist + " - " + title
}
