package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// end is one end of a title.
type end bool

const atStart, atEnd end = false, true

// take gives n bytes from this end of text.
func (e end) take(text string, n int) string {
	if n = min(n, len(text)); e == atEnd {
		return text[len(text)-n:]
	}
	return text[:n]
}

// inner gives the byte of an affix that is nearest to the song.
func (e end) inner(affix string) byte { return (!e).take(affix, 1)[0] }

func (e end) added(st title.Station, affix string) title.Station {
	if e == atEnd {
		st.Suffixes = append(slices.Clip(st.Suffixes), affix)
	} else {
		st.Prefixes = append(slices.Clip(st.Prefixes), affix)
	}
	return st
}

// affix finds the longest text that most songs have at one end and that is no part of them, or "".
func (r *Reader) affix(songs []*heard, plain title.Station, e end) string {
	const leastSongs, longest = 8, 120
	least := max(leastSongs, len(songs)*3/5)
	counts := map[string]int{}
	for _, h := range songs {
		counts[e.take(h.text, 2)]++
	}
	if len(songs) < least || slices.Max(slices.Collect(maps.Values(counts))) < least {
		return ""
	}
	clear(counts)
	for _, h := range songs {
		for n := 3; n < min(len(h.text), longest); n++ {
			if some := e.take(h.text, n); strings.IndexByte(" |:", e.inner(some)) >= 0 {
				counts[some]++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < least })
	for _, some := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		affix := strings.Trim(some, title.Setters)
		if affix == "" {
			continue
		}
		// What sets it apart lies between it and the song.
		before, sign, _ := strings.Cut(some, affix)
		if e == atEnd {
			sign = before
		}
		sign = strings.TrimSpace(sign)
		bracketed := strings.IndexByte("()[]{}", e.inner(affix)) >= 0
		// With no sign it may be "The" or "DJ", unless it is a phrase on nearly every title.
		if sign == "" && !bracketed && (!strings.Contains(affix, " ") || counts[some] < len(songs)*9/10 || strings.ContainsAny(affix, "([|") || strings.Contains(affix, " - ")) ||
			strings.Count(affix, "(") != strings.Count(affix, ")") || strings.Count(affix, "[") != strings.Count(affix, "]") ||
			e == atEnd && namesVersion(affix) {
			continue
		}
		mayBeArtist := e == atStart && !bracketed && strings.Trim(sign, "-–—:/") == "" && !title.SoundsLikeStation(affix)
		if r.leavesSongs(songs, e.added(plain, affix), affix, least, mayBeArtist) {
			return affix
		}
	}
	return ""
}

// namesVersion reports whether a suffix holds a note such as "(Live)". A slogan may have the same words.
func namesVersion(suffix string) bool {
	const longestNote = 3 // words
	first := suffix
	if i := strings.IndexAny(suffix, ")]|"); i >= 0 {
		first = suffix[:i]
	}
	first, _, _ = strings.Cut(first, " - ")
	words := strings.Fields(first)
	return len(words) > 0 && title.NamesVersion(first) && !title.SoundsLikeStation(first) && (len(words) <= longestNote || title.NamesVersion(words[0]) || title.NamesVersion(words[len(words)-1]))
}

// leavesSongs reports whether cutting an affix changes most songs, and leaves them songs.
func (r *Reader) leavesSongs(songs []*heard, cut title.Station, affix string, least int, mayBeArtist bool) bool {
	var changed, broken, known, byAffix int
	lefts, rights := map[string]bool{}, map[string]bool{}
	for _, h := range songs {
		t := title.Parse(h.title.Raw, false, cut)
		switch {
		case t.ArtistKey == h.title.ArtistKey && t.NameKey == h.title.NameKey:
			continue
		case t.Kind != store.KindSong, h.title.Confident && !t.Confident:
			broken++
			continue
		}
		changed++
		lefts[t.ArtistKey], rights[t.NameKey] = true, true
		if r.store.SongPlays(t.ArtistKey, t.NameKey) > 0 || r.tracksBy(t.ArtistKey) > 1 {
			known++
		}
		for _, name := range []string{t.Artist, t.Name} {
			if s := fold.Identify(affix, name); mayBeArtist && r.store.SongPlays(s.ArtistKey, s.NameKey) > 0 {
				byAffix++
			}
		}
	}
	if changed < least || broken > changed/8 || max(len(lefts), len(rights)) < changed*3/4 {
		return false
	}
	// "Artist - Album - Song" also leaves two sides, but no known songs, and few albums.
	varied := min(len(lefts), len(rights))
	return !mayBeArtist || byAffix < 2 && (known >= max(3, changed/4) && varied >= 5 || varied >= 16 && varied == changed || varied >= max(30, changed*4/5) || varied >= max(40, changed/2))
}

func (r *Reader) tracksBy(artistKey string) int {
	_, tracks := r.store.ArtistPlays(artistKey)
	return tracks
}
