package radiosim

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

const maxHeadBytes = 16 << 10

// readHead reads up to the blank line. It fails if the client leaves first or says too much.
func readHead(r io.Reader) (Head, bool) {
	buf := make([]byte, 0, 384)
	for len(buf) < maxHeadBytes {
		buf = slices.Grow(buf, 1)
		n, err := r.Read(buf[len(buf):cap(buf)])
		buf = buf[:len(buf)+n]
		if text, _, complete := bytes.Cut(buf, []byte("\r\n\r\n")); complete {
			return parseHead(string(text)), true
		}
		if err != nil {
			break
		}
	}
	return Head{}, false
}

func parseHead(text string) Head {
	var h Head
	first, headers, _ := strings.Cut(text, "\r\n")
	h.Method, first, _ = strings.Cut(first, " ")
	h.Target, h.Proto, _ = strings.Cut(first, " ")
	for line := range strings.SplitSeq(headers, "\r\n") {
		name, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch {
		case strings.EqualFold(name, "Host"):
			h.Host = value
		case strings.EqualFold(name, "User-Agent"):
			h.UserAgent = value
		case strings.EqualFold(name, "Connection"):
			h.Connection = value
		case strings.EqualFold(name, "Icy-MetaData"):
			h.IcyMetaData = value
		case strings.EqualFold(name, "Range"):
			h.Range = value
		}
	}
	return h
}
