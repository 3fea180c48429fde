package title

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store"
)

const month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

var (
	phone = regexp.MustCompile(`(\+)?\d(?:[ ./()-]{0,2}\d){8,}`)
	// These match keys. A programme is named by the day it went out, and a clock by the time.
	dated = regexp.MustCompile(`^(?:\S+ )?(?:\d\d \d\d 20\d\d|20\d\d \d\d \d\d)(?: \d\d \d\d)*$|(?:^|day )` + month + ` \d\d?(?:st|nd|rd|th)? 20\d\d|` +
		`^(?:mon|tues|wednes|thurs|fri|satur|sun)days? \d+ \d`)
	clock = regexp.MustCompile(`^\d\d? \d\d (?:\d\d )?[ap]m$`)
	// recordingNote ends a song's name, and never an artist's.
	recordingNote = regexp.MustCompile(`(?i)[(\[][^()]*\b(?:remix|mix|edit|version|remaster(?:ed)?(?: \d+)?)[)\]]$`)
)

func classify(text string, st Station) store.Title {
	if st.isSlogan(text) {
		return sure(store.KindStation)
	}
	station := newName(st)
	if t, ok := structured(text, st, station); ok {
		return t
	}
	if strings.Contains(text, ":") {
		if strings.Contains(text, "Advert:") {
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
	if len(station.whole) > 8 && strings.Contains(station.whole, squeeze(parts[0].key+parts[len(parts)-1].key)) {
		return sure(store.KindStation) // the name, dash and all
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

// pair decides whether two sides are an artist and a song.
func pair(artist, name part, exact bool, station name) store.Title {
	both := part{cues: artist.cues | name.cues}
	ours, oursLast := station.is(artist), station.is(name)
	switch {
	case both.has(advert), artist.has(advertWord), name.has(advertWord) && (ours || artist.has(radio|noArtist)):
		return sure(store.KindAd)
	case both.has(message), artist.has(messageWord), name.has(messageWord) && (ours || artist.has(radio)):
		return sure(store.KindStation)
	case station.surely(artist), station.surely(name), station.opens(artist), isSite(artist.text), strings.Contains(artist.text, "www."), isSite(name.text), ours && oursLast,
		ours && name.has(pitch|programme), artist.has(radio) && name.has(pitch|praise), oursLast && artist.has(pitch),
		name.has(radio) && (ours || name.has(pitch|praise)) && station.in(name), strings.Contains(name.text, ".") && station.in(name) && hasSite(name.text),
		givesPhone(artist), givesPhone(name):
		return store.Title{Kind: store.KindStation}
	case both.has(programme), hasDigits(name.key, 3) && dated.MatchString(name.key), startsWithDigit(artist.key) && clock.MatchString(artist.key),
		artist.key == name.key && hasDigits(name.key, 1), // a cart number in both fields
		isCode(artist) && isCode(name),
		name.key == "offline" && (ours || name.text == name.key), artist.text == "" || name.text == "":
		return store.Title{}
	}
	return song(artist, name, exact && artist.key != name.key && !ours)
}

func isCode(p part) bool {
	return hasDigits(p.key, 4) && !strings.Contains(p.text, " ") && !isNumber(p.key)
}

func hasDigits(s string, least int) bool {
	for i := range len(s) {
		if '0' <= s[i] && s[i] <= '9' {
			least--
		}
	}
	return least <= 0
}

// givesPhone asks for more than a number, since songs are named after those.
func givesPhone(p part) bool {
	if !hasDigits(p.key, 9) {
		return false
	}
	m := phone.FindStringSubmatch(p.text)
	return m != nil && (m[1] != "" || p.has(contact))
}
