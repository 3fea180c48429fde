package reader

import (
	"bytes"
	"encoding/binary"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

const (
	id3Magic  = "ID3"
	id3Header = 10
)

// findID3 gives the title of the first tag that has one. A tag that is cut off counts only once no more will come:
// cover art can make it far longer than we read, which is also why tag libraries will not do.
func findID3(data []byte, ended bool) string {
	for {
		_, rest, found := bytes.Cut(data, []byte(id3Magic))
		if data = rest; !found || len(rest) < id3Header-len(id3Magic) {
			return ""
		}
		version, flags, frames := rest[0], rest[2], rest[7:]
		size, ok := syncsafe(rest[3:7])
		if !ok || version != 3 && version != 4 || rest[1] != 0 {
			continue
		}
		artist, title := id3Frames(frames[:min(size, len(frames))], version, flags)
		if title != "" && (artist != "" || size <= len(frames) || ended) {
			return joinTitle(artist, title)
		}
		data = frames[min(size, len(frames)):] // looking for tags within tags would take seconds
	}
}

func syncsafe(b []byte) (n int, ok bool) {
	for _, c := range b[:4] {
		n = n<<7 | int(c)
	}
	return n, (b[0]|b[1]|b[2]|b[3])&0x80 == 0
}

func id3Frames(frames []byte, version, flags byte) (artist, title string) {
	length := func(b []byte) int {
		if version == 3 {
			return int(binary.BigEndian.Uint32(b) &^ (1 << 31))
		}
		n, _ := syncsafe(b)
		return n
	}
	if unsynchronised := flags&0x80 != 0; unsynchronised && version == 3 {
		frames = bytes.ReplaceAll(frames, []byte{0xff, 0}, []byte{0xff})
	}
	if extended := flags&0x40 != 0; extended && len(frames) >= 4 {
		frames = frames[min(length(frames), len(frames)):]
		if version == 3 { // its length leaves itself out
			frames = frames[min(4, len(frames)):]
		}
	}
	for len(frames) > id3Header && length(frames[4:]) <= len(frames)-id3Header {
		end := id3Header + length(frames[4:])
		if plain := frames[9] == 0; plain && end > id3Header {
			switch string(frames[:4]) {
			case "TPE1":
				artist = id3Text(frames[id3Header:end])
			case "TIT2":
				title = id3Text(frames[id3Header:end])
			}
		}
		frames = frames[end:]
	}
	return artist, title
}

// id3Text leaves Latin-1 as bytes, since it is as often a local code page.
func id3Text(frame []byte) string {
	content := frame[1:]
	if encoding := frame[0]; encoding == 1 || encoding == 2 {
		content, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(content)
	}
	first, _, _ := strings.Cut(string(content), "\x00")
	return strings.TrimSpace(first)
}
