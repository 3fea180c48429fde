package title

import (
	"regexp"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

const month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

var (
	phone     = regexp.MustCompile(`(\+)?\d(?:[ ./()-]{0,2}\d){8,}`)
	frequency = regexp.MustCompile(`(?:^|[^\d.])(?:8[7-9]|9\d|10[0-7])[.,]\d\b`)
	gluedFM   = regexp.MustCompile(`^\pL*\p{Ll}FM$`)
	// channel is what a scanner is tuned to.
	channel = regexp.MustCompile(`^\d{3}\.\d{3,5}\b`)
	// These match keys. A programme is named by the day it went out, and a clock by the time.
	dated = regexp.MustCompile(`^(?:mon|tues|wednes|thurs|fri|satur|sun)days? \d+ \d|` +
		`\b(?:[0-3]\d [0-3]\d 20\d\d|20\d\d ?[01]\d ?[0-3]\d|\d\d? ` + month + ` 20\d\d|` + month + ` \d\d?(?:st|nd|rd|th)? 20\d\d)\b`)
	clock = regexp.MustCompile(`^\d\d? \d\d (?:\d\d )?[ap]m$`)

	// These end the name of a library of recordings, in the artist's place.
	advertLibrary  = wordSet(`commercial commercials advertisement advertising werbung publicidad publicite`)
	messageLibrary = wordSet(`imaging promos idents ids liners psa psas`)
	// ownerless stands before "radio" in the name of a band.
	ownerless = wordSet(`the for my your a`)
)

// pair decides whether two sides are an artist and a song.
func pair(artist, name part, exact bool, station name) store.Title {
	both := part{cues: artist.cues | name.cues}
	ours := station.is(artist)
	switch {
	case both.has(advert), artist.has(advertWord), advertLibrary[lastWord(artist.key)], name.has(advertWord) && (ours || artist.has(radio|noArtist)):
		return sure(store.KindAd)
	case both.has(message), artist.has(messageWord), name.has(messageWord) && (ours || artist.has(radio)):
		return sure(store.KindStation)
	case isIdent(artist, name, ours, station):
		return store.Title{Kind: store.KindStation}
	case isProgramme(artist, name), isFiller(artist, name, ours):
		return store.Title{}
	}
	name.text = cutCounter(name.text, station)
	return song(artist, name, exact && artist.key != name.key && !ours)
}

// isIdent knows a station speaking of itself. ours says that the artist is named as the station is,
// which alone proves nothing: a station may be devoted to one artist.
func isIdent(artist, name part, ours bool, station name) bool {
	oursLast := station.is(name)
	switch {
	case station.surely(artist), station.surely(name), station.opens(artist), station.runsThrough(artist, name), hasSite(artist.text), isSite(name.text),
		messageLibrary[lastWord(artist.key)], givesPhone(artist), givesPhone(name), hasDigits(artist.key, 3) && frequency.MatchString(artist.text):
		return true
	case lastWord(artist.key) == "presents" && station.sharesWord(artist):
		return true
	case ours && (oursLast || name.has(pitch|programme) || station.in(name) || isExclaimed(name) || name.has(radio) && station.sharesWord(name)):
		return true
	case artist.has(radio) && !strings.Contains(artist.text, ", ") && (name.has(pitch|praise) || oursLast || isBroadcaster(artist, station)):
		return true
	}
	return oursLast && artist.has(pitch) || station.in(name) && (name.has(radio) && name.has(pitch|praise) || hasSite(name.text))
}

func isExclaimed(p part) bool {
	return strings.IndexByte(p.text, '!') == len(p.text)-1 && wordCount(p.key) > 1
}

// isBroadcaster tells "Quay Radio Network" from the bands "Radio Tern", "All Tern Radio" and "Terns on the Radio".
func isBroadcaster(p part, station name) bool {
	if strings.ContainsAny(p.text, ",&(") || p.has(version) {
		return false
	}
	head, _, _ := strings.Cut(p.key, " radio")
	if head != p.key && ownerless[lastWord(head)] {
		return false
	}
	inside := wordCount(p.key) == 3 && isRadio(lastWord(strings.TrimSuffix(p.key, " "+lastWord(p.key))))
	return p.key == "radio" || inside || gluedFM.MatchString(p.text) || wordCount(p.key) > 3 || station.sharesWord(p)
}

// isProgramme knows a show by its words or its date. The date of a concert is marked as live, or stands in brackets.
func isProgramme(artist, name part) bool {
	return artist.has(programme) || name.has(programme) || isDated(artist) || isDated(name)
}

func isDated(p part) bool {
	if !hasDigits(p.key, 3) || strings.Contains(p.key, "live") || strings.Contains(p.key, "session") {
		return false
	}
	head, _, _ := strings.Cut(p.text, " (")
	return dated.MatchString(fold.Key(head))
}

// isFiller knows what software publishes for want of a song.
func isFiller(artist, name part, ours bool) bool {
	// A cart number or a slogan in both fields. Other names may be a band's own song.
	doubled := artist.key == name.key && (hasDigits(name.key, 1) || wordCount(name.key) >= 3 && name.has(pitch|praise|radio))
	return doubled || artist.text == "" || name.text == "" || isCode(artist) && isCode(name) ||
		startsWithDigit(artist.key) && clock.MatchString(artist.key) || startsWithDigit(name.text) && channel.MatchString(name.text) ||
		(name.key == "offline" || name.key == "stream") && (ours || name.text == name.key)
}

func isCode(p part) bool {
	return hasDigits(p.key, 4) && !strings.Contains(p.text, " ") && !isNumber(p.key)
}

// givesPhone asks for more than a number, since songs are named after those.
func givesPhone(p part) bool {
	if !hasDigits(p.key, 9) {
		return false
	}
	m := phone.FindStringSubmatch(p.text)
	return m != nil && (m[1] != "" || p.has(contact))
}
