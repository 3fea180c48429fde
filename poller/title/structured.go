package title

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tuneping/tuneping/store"
)

var (
	// iHeart nests quotes without escaping them, so a value ends only where the next key starts.
	iHeartText   = regexp.MustCompile(`^(.*?) ?-? ?\btext="(.*?)"(?: \w+=|$)`)
	iHeartFields = regexp.MustCompile(`^title="(.*?)", ?artist="?(.*?)(?:"?, ?\w+=|"?$)`)
	iHeartSpot   = regexp.MustCompile(`song_spot=\\?"(\w)`)

	markup    = regexp.MustCompile(`(?i)^(?:<\?xml|<!doctype|<html|<\w+>.*</)`)
	xmlArtist = xmlField(`DB_DALET_ARTIST_NAME|DB_LEAD_ARTIST_NAME|artist(?:_?name)?`)
	xmlName   = xmlField(`DB_DALET_TITLE_NAME|DB_SONG_NAME|(?:song_?)?title`)

	artistThenName = regexp.MustCompile(`(?i)^artist ?[:=] ?(.*?)[ ,;&|-]+(?:title|song|track) ?[:=] ?(.*?)(?:[ ,;&|-]+(?:album|year|duration) ?[:=].*)?$`)
	nameThenArtist = regexp.MustCompile(`(?i)^(?:title|song|track) ?[:=] ?(.*?)[ ,;&|-]+artist ?[:=] ?(.*?)(?:[ ,;&|-]+(?:album|year|duration) ?[:=].*)?$`)
)

func xmlField(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:` + names + `)> ?(?:<!\[CDATA\[(.*?)\]\]>|([^<]+)</)`)
}

// structured reads titles that are records, and so must not be split at a dash.
func structured(text string, st Station, station name) (store.Title, bool) {
	field := func(s string) part { return newPart(station.trim(st.Bare(OneLine(s)))) }
	record := func(artist, name string) (store.Title, bool) {
		return pair(field(artist), field(name), true, station), true
	}
	switch {
	case text[0] == '<' && markup.MatchString(text):
		artist, name := firstGroup(xmlArtist, text), firstGroup(xmlName, text)
		if artist == "" && strings.Contains(text, "<RadioInfo") { // Dalet's slogan
			return store.Title{Kind: store.KindStation}, true
		}
		return record(artist, name)
	case strings.HasPrefix(text, `{"`), strings.HasPrefix(text, `{ "`):
		var fields struct{ Artist, Title, Song string }
		if json.Unmarshal([]byte(text), &fields) != nil {
			return store.Title{}, true
		}
		return record(fields.Artist, cmp.Or(fields.Title, fields.Song))
	case strings.Contains(text, `="`):
		if artist, name, ok := iHeart(text); ok {
			spot := firstGroup(iHeartSpot, text)
			t, _ := record(artist, name)
			switch {
			case t.Kind == store.KindAd, strings.TrimSpace(artist) == "" && newPart(text).has(advert):
				t = sure(store.KindAd)
			case spot == "T" && t.Kind != store.KindStation: // an advert or talk
				t = store.Title{Kind: store.KindAd}
			}
			return t, true
		}
	case isTilde(text):
		fields := strings.Split(text, "~")
		sides := []part{field(fields[0]), field(fields[1])}
		if sides[0].text == "" || sides[1].text == "" {
			return undivided(newPart(fields[0]+fields[1]), false, false, st, station), true
		}
		return divided(sides, false, st, station), true
	case strings.Count(text, "*") >= 3:
		switch fields := strings.Split(text, "*"); strings.ToLower(fields[0]) {
		case "song":
			return record(fields[2], fields[1])
		case "spot", "commercial":
			return sure(store.KindAd), true
		case "jingle", "link", "news", "promo":
			return sure(store.KindStation), true
		}
	}
	if strings.ContainsAny(text, ":=") {
		if m := artistThenName.FindStringSubmatch(text); m != nil {
			return record(strings.Trim(m[1], `"`), m[2])
		}
		if m := nameThenArtist.FindStringSubmatch(text); m != nil {
			return record(strings.Trim(m[2], `"`), m[1])
		}
	}
	return store.Title{}, false
}

func iHeart(text string) (artist, name string, ok bool) {
	if m := iHeartFields.FindStringSubmatch(text); m != nil {
		return m[2], m[1], true
	}
	if m := iHeartText.FindStringSubmatch(text); m != nil {
		return m[1], m[2], true
	}
	return "", "", false
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return strings.TrimSpace(cmp.Or(m[1:]...))
	}
	return ""
}

// isTilde tells the record "A~B~album~year~..." from a title decorated with tildes.
func isTilde(text string) bool {
	first, _, _ := strings.Cut(text, "~")
	return strings.Count(text, "~") >= 3 && !strings.Contains(text, " ~ ") && !strings.Contains(text, "~ ~") &&
		(strings.Count(text, "~") >= 8 || first != "" && !hasDash(first))
}

// withoutClock cuts a tilde record after its song, since the times in it change while the song plays.
func withoutClock(raw string) string {
	if !isTilde(raw) {
		return raw
	}
	fields := strings.SplitN(raw, "~", 3)
	return fields[0] + "~" + fields[1]
}
