package title

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

var (
	duration = regexp.MustCompile(`^\d\d?:\d\d(?::\d\d)?$`)
	// songNote ends the name of a song, and not that of an album.
	songNote = regexp.MustCompile(`(?i)[(\[](?:clean|[^()]*\b(?:remix|edit|(?:original|club|extended|radio) mix))[)\]]$`)
	// movement starts a part of a longer work, which nothing else tells from the other parts.
	movement = regexp.MustCompile(`^(?:[ivx]+|\d+|no|nr|act|akt|acte|atto|scene|mov|movement|satz)\b|` +
		`\b(?:allegr|adagi|andant|largo|larghetto|lento|presto|vivace|moderato|scherzo|rondo|finale|m[ei]nuet|overture|ouverture|prelude|fugue|aria\b)`)
	years = regexp.MustCompile(`\b(?:19|20)\d\d (?:19|20)\d\d\b`)
)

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
	if n := len(parts); n > 2 && isNumberedSong(parts[n-1]) {
		parts = append(parts[:1], parts[n-1])
	}
	if n := len(parts); n > 2 && parts[n-1].has(label) && !parts[n-1].has(version) {
		parts = parts[:max(2, n-2)]
	}
	drop(func(i int, p part) bool {
		return i > 0 && slices.ContainsFunc(parts[:i], func(before part) bool { return sameWords(before, p) })
	})
	drop(func(i int, p part) bool {
		return i > 1 && (duration.MatchString(p.text) || isNumber(p.text) && (len(p.text) > 4 || p.text == "0"))
	})
	drop(func(i int, p part) bool {
		if i == 0 { // a compilation or a playlist
			return p.has(album) || lastWord(p.key) == "hits" || lastWord(p.key) == "mp3"
		}
		return isAlbum(p) && (i > 1 || !p.has(version)) || i > 1 && i == len(parts)-1 && standsAlone(p) && endsSong(parts[i-1], p)
	})
	if len(parts) == 3 && !st.TitleFirst && standsAlone(parts[2]) {
		switch {
		case slices.Contains(st.Suffixes, Album):
			return parts[:2]
		case slices.Contains(st.Prefixes, Album):
			return slices.Delete(parts, 1, 2)
		}
	}
	return parts
}

func isNumberedSong(p part) bool {
	bare := cutTrackNumber(p.text)
	return bare != p.text && p.text[0] == '0' && standsAlone(newPart(bare))
}

// isAlbum knows an album by its words. A bare "Vol. 2" belongs to the name before it.
func isAlbum(p part) bool {
	switch {
	case strings.HasPrefix(p.key, "vol "), strings.HasPrefix(p.key, "volume "):
		return false
	case p.has(version):
		return p.has(album) && strings.Contains(p.key, " deluxe ")
	}
	last := lastWord(p.key)
	return p.has(album) || last != p.key && albumEnds[last] || hasDigits(p.key, 8) && years.MatchString(p.key)
}

var albumEnds = wordSet(`ep lp album hits soundtrack classics essentials anthems exitos sucessos successi erfolge`)

// standsAlone rules out what belongs to the part before: a note on the recording, a movement or a volume.
func standsAlone(p part) bool {
	return !p.has(version) && !movement.MatchString(p.key) && !strings.HasPrefix(p.key, "vol")
}

// endsSong reports whether the song is complete without the last part: its name closes with a note, or the last part
// is the single named after it. A last part that names the artist or follows a guest is too often a version.
func endsSong(name, last part) bool {
	head, _, noted := strings.Cut(name.text, " (")
	return songNote.MatchString(name.text) && lastWord(last.key) != "edition" || noted && fold.Key(head) == last.key
}

// isNote reports whether p reads as a note on the recording, not as a song's name.
func isNote(p part) bool {
	if !p.has(version) {
		return false
	}
	head, _, _ := strings.Cut(p.text, " (")
	first, _, _ := strings.Cut(p.key, " ")
	key := strings.TrimRight(fold.Key(head), "0123456789 ")
	return cuesIn(lastWord(key))&version != 0 || first == "live" && strings.Contains(p.key, " at ") || first == "from" && strings.Contains(p.text, `"`)
}

func sameWords(a, b part) bool {
	plain := func(p part) string {
		return strings.ReplaceAll(strings.TrimPrefix(fold.Key(cutTrackNumber(p.text)), "the "), " and ", " ")
	}
	return a.key == b.key || plain(a) == plain(b)
}
