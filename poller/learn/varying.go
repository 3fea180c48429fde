package learn

import (
	"slices"
	"strings"

	"github.com/tuneping/tuneping/poller/title"
)

// leastArtists keeps one artist's numbered or subtitled works from passing for a habit.
const leastArtists = 12

// counts reports whether a playlist's counter follows nearly every song. Numbered shows do the same,
// but their names are seldom phrases, and they return with other numbers.
func counts(songs []*heard) bool {
	var numbered, phrases int
	artists, heads := map[string]bool{}, map[string]bool{}
	for _, h := range songs {
		if head, ok := title.WithoutCounter(h.text); ok {
			numbered++
			artists[h.title.ArtistKey], heads[head] = true, true
			if title.ReadsAsSong(h.title.Name) {
				phrases++
			}
		}
	}
	return len(artists) >= leastArtists && numbered >= len(songs)*3/4 && len(heads) >= numbered*9/10 && phrases >= max(4, numbered/5)
}

// album finds the end of the name at which most songs have their album.
func (r *Reader) album(songs []*heard, plain title.Station) (e end, found bool) {
	long := slices.DeleteFunc(slices.Clone(songs), func(h *heard) bool { return h.title.Confident || !strings.Contains(h.title.Name, " - ") })
	if len(long) < max(leastArtists, len(songs)*3/5) {
		return e, false
	}
	first, last := r.without(long, atStart.added(plain, title.Album)), r.without(long, atEnd.added(plain, title.Album))
	switch few := len(long) / 16; {
	case last.leavesKnown(first, len(long)) && last.merged <= few:
		return atEnd, true
	case first.leavesKnown(last, len(long)) && first.merged <= few:
		return atStart, true
	default:
		// Songs that share their last part are from one album. Sharing the first proves nothing: so do the parts of a work.
		return atEnd, last.artists >= leastArtists && first.merged >= max(4, len(long)/8) && last.merged == 0 && first.known <= last.known
	}
}

// outcome is what becomes of a station's songs when a part of their names is cut.
type outcome struct {
	artists int
	known   int // songs that are then tracks already played
	merged  int // songs that are then the same as another
}

func (o outcome) leavesKnown(other outcome, songs int) bool {
	return o.artists >= leastArtists && o.known >= max(5, songs/4, 4*other.known)
}

func (r *Reader) without(songs []*heard, cut title.Station) outcome {
	var o outcome
	artists, tracks := map[string]bool{}, map[[2]string]bool{}
	for _, h := range songs {
		t := title.Parse(h.title.Raw, false, cut)
		switch key := [2]string{t.ArtistKey, t.NameKey}; {
		case t.NameKey == "" || t.NameKey == h.title.NameKey:
		case tracks[key]:
			o.merged++
		default:
			artists[t.ArtistKey], tracks[key] = true, true
			if r.store.SongPlays(t.ArtistKey, t.NameKey) > 0 {
				o.known++
			}
		}
	}
	o.artists = len(artists)
	return o
}
