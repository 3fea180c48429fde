package title

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store"
)

// maxSong is the longest text, in bytes, that may name a song. It bounds the work that one title can cause.
const maxSong = 600

// versionNote is the inside of a bracket that ends a song's name, and never an artist's.
const versionNote = `[^()]*\b(?:remix|mix|edit|version|remaster(?:ed)?(?: \d+)?)`

var recordingNote = regexp.MustCompile(`(?i)[(\[]` + versionNote + `[)\]]$`)

func classify(text string, st Station) store.Title {
	if st.isSlogan(text) {
		return sure(store.KindStation)
	}
	station := newName(st)
	if t, ok := structured(text, st, station); ok {
		return t
	}
	if len(text) > maxSong {
		return store.Title{}
	}
	if strings.Contains(text, ":") {
		if strings.Contains(text, "Advert:") || strings.Contains(text, "[ADV]:") {
			return sure(store.KindAd)
		}
		if upNext.MatchString(text) {
			return sure(store.KindStation)
		}
	}
	bare, file := st.bare(text)
	if bare == "" || bare != text && (st.isSlogan(bare) || len(st.Slogans) > 0 && st.isSlogan(Station{}.Bare(text))) {
		return sure(store.KindStation)
	}
	core := station.trim(bare)
	if core != bare { // ids and numbers may lie inside the station's words
		core, _ = strip(core)
	}
	parts := split(core)
	if len(parts) == 0 {
		if strings.Trim(bare, Setters) != "" {
			return sure(store.KindStation)
		}
		return store.Title{}
	}
	if len(parts) == 1 {
		return undivided(parts[0], parts[0].text == core, file, st, station)
	}
	if slices.ContainsFunc(parts, func(p part) bool { return p.has(advert) }) {
		return sure(store.KindAd)
	}
	switch named := station.leads(parts); {
	case named > 1 && len(parts)-named >= 2:
		parts = parts[named:]
	case named > 2 || named == len(parts) || named == 2 && !parts[0].has(radio) && squeeze(parts[0].key+parts[1].key) == station.whole:
		return sure(store.KindStation) // the name, dashes and all
	}
	signed := station.is(parts[0]) || station.surely(parts[0]) || isSite(parts[len(parts)-1].text)
	all := len(parts)
	switch parts = dropExtras(parts, file, st, station); {
	case len(parts) == 1:
		return undivided(parts[0], false, file, st, station)
	case signed && len(parts) < all && parts[0].has(pitch|radio) && !st.TitleFirst: // a slogan with a dash in it
		return store.Title{Kind: store.KindStation}
	}
	return divided(parts, true, st, station)
}

// undivided reads a title with no dash. Only a whole one may still hold a song.
func undivided(p part, whole, file bool, st Station, station name) store.Title {
	switch {
	case p.has(advert | advertWord):
		return sure(store.KindAd)
	case p.has(message | messageWord), station.is(p), station.surely(p), isSite(p.text):
		return sure(store.KindStation)
	case station.in(p), station.opens(p), hasSite(p.text), p.has(dial), p.has(radio) && p.has(pitch|praise), givesPhone(p):
		return store.Title{Kind: store.KindStation}
	case !whole, p.has(programme), strings.Count(p.key, " ") > 16:
		return store.Title{}
	}
	if artist, name, ok := splitProse(p.text, st); ok && !isNumber(artist) {
		return pair(newPart(artist), newPart(name), false, station)
	}
	if left, right, ok := splitLoosely(p.text, file); ok {
		if sides := []part{newPart(left), newPart(right)}; !isNumber(squeeze(sides[0].key)) && !sides[0].has(radio|pitch) {
			return divided(sides, false, st, station)
		}
	}
	return store.Title{}
}

// divided takes the artist from one end of parts, and the name from the rest.
func divided(parts []part, exact bool, st Station, station name) store.Title {
	first, last := parts[0], parts[len(parts)-1]
	artist, rest := first, parts[1:]
	if st.TitleFirst || len(parts) == 2 && first.has(version) && !last.has(version) && !strings.HasSuffix(last.text, ")") && recordingNote.MatchString(first.text) {
		artist, rest, exact = last, parts[:len(parts)-1], exact && st.TitleFirst
		// A message keeps its order on a station whose songs do not.
		if t := pair(first, last, false, station); t.Kind == store.KindAd || t.Kind == store.KindStation {
			return t
		}
	}
	name := rest[0]
	for _, p := range rest[1:] {
		name, exact = newPart(name.text+" - "+p.text), exact && p.has(version)
	}
	return pair(artist, name, exact, station)
}

func hasDigits(s string, least int) bool {
	for i := range len(s) {
		if '0' <= s[i] && s[i] <= '9' {
			least--
		}
	}
	return least <= 0
}
