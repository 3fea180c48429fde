// Package title turns the bytes that a station published into text, and the text into an artist, a song and a kind.
package title

import (
	"strings"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// Station is what helps to read a station's titles.
type Station struct {
	Name     string
	Country  string // ISO 3166-1 alpha-2
	Language string // ISO 639 codes, comma-separated

	// TitleFirst applies where a title does not itself say which side is the artist.
	TitleFirst bool
	// Prefixes and Suffixes are cut off, with the signs that set them apart. Slogans are station messages.
	Prefixes, Suffixes, Slogans []string
}

// Parse reads one title. ad says that the server marked it as an advert, which then may have no text.
// Text is empty when there is no title at all.
func Parse(raw string, ad bool, st Station) store.Title {
	raw = raw[:min(len(raw), maxRaw)] // the rest is never read, and an export with it would not import
	text := Repair(raw, st)
	var t store.Title
	switch {
	case ad:
		t = sure(store.KindAd)
	case text != "":
		t = classify(text, st)
	}
	t.Raw, t.Text, t.Marked = raw, text, ad
	return t
}

func sure(kind store.Kind) store.Title { return store.Title{Kind: kind, Confident: true} }

// part is a stretch of a title between separators.
type part struct {
	text, key string
	cues      cue
}

func newPart(text string) part {
	text = strings.TrimSpace(text)
	key := fold.Key(text)
	return part{text, key, cuesIn(key)}
}

func (p part) has(c cue) bool { return p.cues&c != 0 }

// lost reports whether nothing readable is left: question marks stand for the letters of a script that the encoder lacked,
// and "ÿþ" for UTF-16 cut at its first zero.
func (p part) lost() bool {
	return strings.Trim(p.key, "?\ufffd'-.,:_ ") == "" && p.key != "?" && p.key != "..." || strings.HasPrefix(p.text, "ÿþ") ||
		strings.Count(p.text, "?") > 3 && strings.Count(p.text, "?") > 2*len(p.key)
}

func song(artist, name part, confident bool) store.Title {
	if artist.lost() || name.lost() || artist.has(noArtist) || name.has(noName) {
		return store.Title{}
	}
	if rest, ok := strings.CutPrefix(name.text, artist.text); ok && len(rest) > 3 && strings.HasPrefix(rest, " / ") {
		name.text = rest[3:]
	}
	s := fold.Identify(bareArtist(artist.text), bareName(name.text))
	if s.ArtistKey == "" || s.NameKey == "" {
		return store.Title{}
	}
	return store.Title{
		Kind: store.KindSong, Confident: confident,
		Artist: s.Artist, Name: s.Name, Lead: s.Lead, ArtistKey: s.ArtistKey, NameKey: s.NameKey,
	}
}
