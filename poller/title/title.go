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
}

// Parse reads one title. ad says that the server marked it as an advert, which then may have no text.
// Text is empty when there is no title at all.
func Parse(raw string, ad bool, st Station) store.Title {
	text := Repair(raw, st)
	var t store.Title
	switch {
	case ad:
		t = sure(store.KindAd)
	case text != "":
		t = classify(text, newName(st))
	}
	t.Raw, t.Text, t.Marked = raw, text, ad
	return t
}

func sure(kind store.Kind) store.Title { return store.Title{Kind: kind, Confident: true} }

func song(artist, name string, confident bool) store.Title {
	s := fold.Identify(artist, name)
	t := store.Title{
		Kind: store.KindSong, Confident: confident,
		Artist: s.Artist, Name: s.Name, Lead: s.Lead, ArtistKey: s.ArtistKey, NameKey: s.NameKey,
	}
	// Question marks stand for the letters of a script that the encoder lacked.
	lost := func(key string) bool { return strings.Trim(key, "?\ufffd ") == "" && key != "?" }
	if lost(t.ArtistKey) || lost(t.NameKey) || unnamedArtist.MatchString(fold.Key(artist)) || unnamedSong.MatchString(fold.Key(name)) {
		return store.Title{}
	}
	return t
}
