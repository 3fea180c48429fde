package title

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

var duration = regexp.MustCompile(`^\d\d?:\d\d(?::\d\d)?$`)

// dropExtras removes numbers, repeats, albums and the station's words, while an artist and a title remain without them.
func dropExtras(parts []part, file bool, st Station, station name) []part {
	isTrackNumber := func(p part) bool { return isNumber(p.text) && len(p.text) <= 3 }
	if first := parts[0]; len(parts) == 2 && isTrackNumber(first) && (first.text[0] == '0' || file && len(first.text) <= 2) {
		return parts[1:]
	}
	if len(parts) == 2 {
		return parts
	}
	drop := func(extra func(i int, p part) bool) {
		for i := len(parts) - 1; i >= 0 && len(parts) > 2; i-- {
			// In "311 - Amber - Live" nothing is spare.
			if spare := len(parts) > 3 || i == 2 || !isNote(parts[2]); spare && extra(i, parts[i]) {
				parts = slices.Delete(parts, i, i+1)
			}
		}
	}
	drop(func(i int, p part) bool {
		last := i == len(parts)-1
		return isSite(p.text) || station.surely(p) || st.isSlogan(p.text) || (i == 0 || last) && (station.is(p) || p.has(radio) && !p.has(version) && !strings.Contains(p.text, ",")) ||
			i == 0 && p.has(noArtist) || i > 0 && (p.key == "topic" || p.key == "youtube" || p.key == "winamp" || p.key == "unknown" || p.key == "unknown album")
	})
	// A track number divides an album from its song.
	if i := slices.IndexFunc(parts[:len(parts)-1], isTrackNumber); i >= 0 && len(parts) > 2 {
		if after := parts[i+1:]; len(after) > 2 || len(after) == 2 && !isNote(after[1]) {
			parts = after
		} else if i > 0 && !isNote(after[0]) && (len(parts[i].text) == 2 || parts[i].text[0] == '0' || file) {
			parts = append(parts[:1], after...)
		}
	}
	if n := len(parts); n > 2 && parts[n-1].has(label) && !parts[n-1].has(version) {
		parts = parts[:max(2, n-2)]
	}
	drop(func(i int, p part) bool {
		return i > 0 && slices.ContainsFunc(parts[:i], func(before part) bool { return sameWords(before, p) })
	})
	drop(func(i int, p part) bool {
		return i > 1 && duration.MatchString(p.text) || p.has(album) && (!p.has(version) || i > 1 && strings.Contains(p.key, " deluxe ")) && !strings.HasPrefix(p.key, "vol") && (i > 0 || p.has(pitch)) || i > 1 && isNumber(p.text) && (len(p.text) > 4 || p.text == "0")
	})
	return parts
}

// isNote reports whether p reads as a note on the recording, not as a song's name.
func isNote(p part) bool {
	if !p.has(version) {
		return false
	}
	head, _, _ := strings.Cut(p.text, " (")
	first, _, _ := strings.Cut(p.key, " ")
	key := strings.TrimRight(fold.Key(head), "0123456789 ")
	return cuesIn(key[strings.LastIndexByte(key, ' ')+1:])&version != 0 || first == "live" && strings.Contains(p.key, " at ") || first == "from" && strings.Contains(p.text, `"`)
}

func sameWords(a, b part) bool {
	plain := func(p part) string {
		return strings.ReplaceAll(strings.TrimPrefix(fold.Key(cutTrackNumber(p.text)), "the "), " and ", " ")
	}
	return a.key == b.key || plain(a) == plain(b)
}
