package musicbrainz

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// named is a recording as MusicBrainz names it.
type named struct {
	mbid, title string
	song        fold.Song
}

func newNamed(mbid, credit, title string) named {
	return named{mbid, title, fold.Identify(credit, title)}
}

// flaws are the ways in which a recording is less surely the track. Fewer and lower bits are better.
type flaws uint8

const (
	flawNote   flaws = 1 << iota // such as "Radio Edit" in its title
	flawCredit                   // "A & B" for "A feat. B"
	flawGuests                   // one of the two names guests that the other does not
)

// compare decides whether a recording is the track. Only what a track's identity ignores may differ.
func compare(t *store.Track, r named) (m store.Match, f flaws, same bool) {
	track := fold.Identify(t.Artist, t.Name)
	if track.NameKey != r.song.NameKey || track.NameKey == "" || track.ArtistKey == "" {
		return m, 0, false
	}
	if r.song.Name != strings.TrimSpace(r.title) {
		f |= flawNote
	}
	m = store.Match{Track: t.Num, MBID: r.mbid}
	if track.ArtistKey != r.song.ArtistKey {
		return m, f | flawCredit, everyone(track) == everyone(r.song)
	}
	ours, theirs := guests(track), guests(r.song)
	missing, extra := lacking(theirs, ours), lacking(ours, theirs)
	if missing > 0 && missing == len(ours) && len(theirs) > 0 {
		return m, 0, false // another recording, with other guests
	}
	if missing+extra > 0 {
		f |= flawGuests
	}
	// A spelling without a guest would hide the track from those who look for the guest.
	if missing == 0 && isPrintable(r.song.Artist+r.song.Name) {
		m.Artist, m.Name, m.Lead = r.song.Artist, r.song.Name, r.song.Lead
	}
	return m, f, true
}

func guestCredit(s fold.Song) string { return strings.TrimPrefix(s.Artist[len(s.Lead):], " feat. ") }

func guests(s fold.Song) []string { return fold.Artists(guestCredit(s)) }

// everyone is the key of a credit whose guests are taken for leads.
func everyone(s fold.Song) string { return fold.Identify(s.Lead+", "+guestCredit(s), "").ArtistKey }

func lacking(have, wanted []string) (n int) {
	for _, key := range wanted {
		if !slices.Contains(have, key) {
			n++
		}
	}
	return n
}

func isPrintable(s string) bool {
	const longest = 1000
	return len(s) <= longest && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsGraphic(r) })
}
