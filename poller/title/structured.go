package title

import (
	"regexp"
	"strings"

	"github.com/tuneping/tuneping/store"
)

// iHeart nests quotes without escaping them, so a value ends only where the next key starts.
var (
	iHeartText   = regexp.MustCompile(`^(.*?) ?- text="(.*?)"(?: \w+=|$)`)
	iHeartFields = regexp.MustCompile(`^title="(.*?)", ?artist="(.*?)"(?:,|$)`)
	iHeartSpot   = regexp.MustCompile(`song_spot=\\?"(\w)`)
	markup       = regexp.MustCompile(`(?i)^(?:<\?xml|<!doctype|<html|\{")`)
)

// structured reads titles that are records, and so must not be split at a dash.
func structured(text string) (store.Title, bool) {
	if markup.MatchString(text) {
		return store.Title{}, true
	}
	if !strings.Contains(text, `="`) {
		return store.Title{}, false
	}
	var artist, name string
	if m := iHeartFields.FindStringSubmatch(text); m != nil {
		artist, name = m[2], m[1]
	} else if m := iHeartText.FindStringSubmatch(text); m != nil {
		artist, name = m[1], m[2]
	} else {
		return store.Title{}, false
	}
	spot := iHeartSpot.FindStringSubmatch(text)
	switch {
	case adMarker.MatchString(artist + " " + name), strings.TrimSpace(artist) == "" && adMarker.MatchString(text):
		return sure(store.KindAd), true
	case spot != nil && spot[1] == "T": // an advert or talk
		return store.Title{Kind: store.KindAd}, true
	}
	return song(artist, name, true), true
}
