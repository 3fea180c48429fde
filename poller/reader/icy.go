package reader

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// metaint is the number of audio bytes between metadata blocks, where the server announced one.
func metaint(header http.Header) (int64, bool) {
	first, _, _ := strings.Cut(header.Get("Icy-Metaint"), ",")
	n, err := strconv.ParseInt(strings.TrimSpace(first), 10, 64)
	return n, n > 0 && (err == nil || errors.Is(err, strconv.ErrRange))
}

func readICY(body io.Reader, interval int64) (Reading, error) {
	if interval > maxAudio {
		return Reading{}, fmt.Errorf("%w within reach: they are %d bytes apart and the limit is %d", ErrNoMetadata, interval, maxAudio)
	}
	// A block of length zero means "unchanged", so it earns one more.
	for range 2 {
		block, err := nextBlock(body, interval)
		if err != nil {
			return Reading{}, cutOff(err)
		}
		if len(block) > 0 {
			return parseBlock(string(block))
		}
	}
	return Reading{Method: methodICY}, nil
}

func nextBlock(body io.Reader, interval int64) ([]byte, error) {
	if err := discard(body, interval); err != nil {
		return nil, err
	}
	var length [1]byte
	if _, err := io.ReadFull(body, length[:]); err != nil {
		return nil, err
	}
	block := make([]byte, int(length[0])*16)
	_, err := io.ReadFull(body, block)
	return block, err
}

// parseBlock reads `key='value';key='value';`, in which nothing is escaped.
func parseBlock(block string) (Reading, error) {
	// Some servers leave old bytes behind the first NUL.
	block, _, _ = strings.Cut(block, "\x00")
	key, rest, ok := cutKey(block)
	if !ok && strings.TrimSpace(block) != "" {
		return Reading{}, fmt.Errorf("%w: there is no metadata where icy-metaint puts it", ErrNoMetadata)
	}
	reading := Reading{Method: methodICY}
	for ; ok; key, rest, ok = cutKey(rest) {
		var value string
		value, rest = cutValue(rest)
		switch {
		case strings.EqualFold(key, "StreamTitle") && reading.Raw == "":
			reading.Raw = value
		case strings.EqualFold(key, "adw_ad"):
			reading.Ad = strings.EqualFold(value, "true")
		}
	}
	return reading, nil
}

// cutKey takes `key='` from the start of s.
func cutKey(s string) (key, rest string, ok bool) {
	s = strings.TrimLeft(s, " \t\r\n")
	rest = strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.")
	key = s[:len(s)-len(rest)]
	rest, ok = strings.CutPrefix(rest, "='")
	return key, rest, ok && key != ""
}

// cutValue ends a value at the first `';` that a key follows, or else at the last.
func cutValue(s string) (value, rest string) {
	end := -1
	for from := 0; ; from = end + 2 {
		i := strings.Index(s[from:], "';")
		if i < 0 {
			break
		}
		end = from + i
		if _, _, ok := cutKey(s[end+2:]); ok {
			return s[:end], s[end+2:]
		}
	}
	if value, closed := strings.CutSuffix(strings.TrimRight(s, " \r\n"), "'"); closed || end < 0 {
		return value, ""
	}
	return s[:end], ""
}
