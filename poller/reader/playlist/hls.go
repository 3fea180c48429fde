package playlist

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Live is what an HLS playlist offers. Strict parsers refuse too many that stations serve.
type Live struct {
	// Variant is a master playlist's audio, or else its variant of least bandwidth.
	Variant string
	// Segment is the newest one. It is empty where its start cannot be read: encrypted, or a part of a file.
	Segment string
	// Infos has the text of each #EXTINF, oldest first.
	Infos []string
}

var (
	bandwidth = regexp.MustCompile(`[:,]\s*BANDWIDTH=(\d+)`)
	uri       = regexp.MustCompile(`[:,]\s*URI="([^"]+)"`)
)

// ReadHLS reads a master or a media playlist.
func ReadHLS(text string) (l Live) {
	least, next, encrypted, ranged := math.MaxInt, -1, false, false
	for line := range lines(text) {
		switch {
		case hasPrefix(line, "#EXT-X-STREAM-INF"):
			next = math.MaxInt - 1
			if m := bandwidth.FindStringSubmatch(line); m != nil {
				next, _ = strconv.Atoi(m[1])
			}
		case hasPrefix(line, "#EXT-X-MEDIA:") && strings.Contains(line, "TYPE=AUDIO"):
			if m := uri.FindStringSubmatch(line); m != nil && least >= 0 {
				l.Variant, least = m[1], -1
			}
		case hasPrefix(line, "#EXT-X-KEY"):
			encrypted = strings.Contains(line, "METHOD=AES")
		case hasPrefix(line, "#EXT-X-BYTERANGE"):
			ranged = true
		case hasPrefix(line, "#EXTINF:"):
			_, info, _ := strings.Cut(line, ",")
			l.Infos = append(l.Infos, strings.TrimSpace(info))
		case line[0] == '#':
		case next >= 0:
			if next < least {
				l.Variant, least = line, next
			}
			next = -1
		case encrypted || ranged:
			l.Segment, ranged = "", false
		default:
			l.Segment = line
		}
	}
	return l
}
