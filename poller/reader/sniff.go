package reader

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tuneping/tuneping/poller/reader/playlist"
)

const (
	maxPlaylist    = 64 << 10
	maxHLSPlaylist = 128 << 10
	// maxProlog is how far into markup a playlist's root element may stand.
	maxProlog = 1 << 10
)

// sniff tells audio from text, reading in doubling steps from the first bytes, which are in data.
func sniff(mediaType string, data []byte, body io.Reader) (Reading, error) {
	wide := data[0] == 0xff && data[1] == 0xfe && data[3] == 0 || data[0] == 0xfe && data[1] == 0xff && data[2] == 0
	if !wide && startsAudio(data) {
		return Reading{}, ErrNoMetadata
	}
	for ended := false; ; {
		decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		// Some servers end a playlist with a NUL or a DOS end-of-file mark.
		text := strings.TrimSpace(strings.TrimRight(string(decoded), "\x00\x1a"))
		format := playlist.Detect(text)
		limit := maxPlaylist
		if format == playlist.HLS {
			limit = maxHLSPlaylist
		}
		switch {
		case strings.ContainsFunc(text, isBinary), bytes.HasSuffix(data, make([]byte, 16)):
			return Reading{}, binaryKind(mediaType)
		case format == playlist.HLS && ended:
			return readHLS(text)
		case format == playlist.Unknown && isDocument(text, ended || len(data) >= maxProlog):
			return Reading{}, ErrNotStream
		case ended:
			return readPlaylist(format, mediaType, text)
		case len(data) > limit && format == playlist.HLS:
			return Reading{Method: methodHLS}, fmt.Errorf("%w within reach: its playlist is over %d KB", ErrNoMetadata, limit>>10)
		case len(data) > limit:
			return Reading{}, fmt.Errorf("%w: it is text of more than %d KB", ErrNotStream, limit>>10)
		}
		more, err := io.ReadAll(io.LimitReader(body, int64(min(len(data), limit+1-len(data)))))
		if err != nil {
			return Reading{}, cutOff(err)
		}
		data, ended = append(data, more...), len(more) == 0
	}
}

func startsAudio(data []byte) bool {
	frameSync := data[0] == 0xff && data[1]&0xe0 == 0xe0
	return frameSync || slices.ContainsFunc([]string{"ID3", "fLaC", "RIFF", "ADIF", "FLV\x01"}, func(magic string) bool {
		return bytes.HasPrefix(data, []byte(magic))
	})
}

func isBinary(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

// binaryKind takes unlabelled bytes for audio, since a stream may start in the middle of a frame.
func binaryKind(mediaType string) error {
	for _, other := range []string{"image/", "font/", "text/html", "application/pdf", "application/zip", "application/json"} {
		if strings.HasPrefix(mediaType, other) {
			return ErrNotStream
		}
	}
	return ErrNoMetadata
}

// isDocument spots a web page at once, and other markup or JSON once it is past being a playlist.
func isDocument(text string, pastProlog bool) bool {
	start := strings.ToLower(text[:min(len(text), 16)])
	return strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<!doctype html") ||
		pastProlog && strings.IndexAny(start, "<{[") == 0
}

func readPlaylist(format playlist.Format, mediaType, text string) (Reading, error) {
	// Without a header, only whole URLs tell a playlist from a message such as "Stream offline".
	declared := format != playlist.Unknown
	var next []string
	for _, entry := range playlist.Entries(format, text) {
		scheme, _, absolute := strings.Cut(entry.URL, "://")
		relative := strings.Contains(mediaType, "mpegurl") && strings.ContainsAny(entry.URL, "/.") && !strings.Contains(entry.URL, " ")
		if declared || relative || absolute && !strings.ContainsAny(scheme, " \t\"<") {
			next = append(next, entry.URL)
		}
	}
	// Old playlists put mms:// and rtsp:// first.
	if web := slices.DeleteFunc(slices.Clone(next), isOtherProtocol); len(web) > 0 {
		next = web
	}
	switch {
	case len(next) > 0:
		return Reading{Next: next}, nil
	case declared:
		return Reading{}, errors.New("the playlist has no entries")
	}
	return Reading{}, ErrNotStream
}

func isOtherProtocol(url string) bool {
	scheme, _, absolute := strings.Cut(url, "://")
	return absolute && !strings.ContainsAny(scheme, "/?") && !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https")
}
