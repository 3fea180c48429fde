package title

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// adMarker is what advert systems write in place of a title.
var adMarker = regexp.MustCompile(`(?i)\b(?:adbreak|adwtag|adswizz|targetspot|adcontext=|spot block|advert:)`)

// These match a whole key.
var (
	adWord = regexp.MustCompile(`^(?:ads?|advert(?:s|isements?|ising)?|commercials?|(?:ad|commercial) break|werbung|werbespot|` +
		`publicite|publicidade?|pubblicita|reclame|reklama?|реклама)(?: \d+)?$`)
	identWord     = regexp.MustCompile(`^(?:jingles?|sweepers?|(?:station|legal) id|id psa|vinheta|джингл)(?: no)? ?\d*$`)
	unnamedArtist = regexp.MustCompile(`^(?:\?|unknown|(?:unknown|no) artist|artist|artiste? (?:inconnu|desconocido|desconhecido)|` +
		`inconnu|desconocido|desconhecido|unbekannt(?:er interpret)?|onbekend|неизвест(?:ен|ный исполнитель)|null|undefined|n a|airtime|libretime|\d\d? \d\d [ap]m)$`)
	unnamedSong = regexp.MustCompile(`^(?:unknown (?:title|track)|(?:audio ?)?(?:track|pista|piste|faixa|traccia|дорожка) ?\d+)$`)
)

// identMention makes an ident of a title whose artist sounds like a station.
var identMention = regexp.MustCompile(`\b(?:jingle|sweeper|promo|station id)(?: \d+)?$`)

func classify(text string, station name) store.Title {
	if t, ok := structured(text); ok {
		return t
	}
	switch {
	case adMarker.MatchString(text):
		return sure(store.KindAd)
	case station.is(text):
		return sure(store.KindStation)
	}
	text, file := strip(text)
	parts, exact := split(station.trim(text))
	before := len(parts)
	parts = slices.DeleteFunc(parts, func(part string) bool { return onlySite.MatchString(part) || station.surely(part) })
	if len(parts) < before && len(parts) < 2 || before == 0 && text != "" {
		return store.Title{Kind: store.KindStation, Confident: len(parts) == 0}
	}
	parts = dropExtras(parts, file, station)
	if len(parts) == 0 {
		return store.Title{}
	}
	first, last := fold.Key(parts[0]), fold.Key(parts[len(parts)-1])
	switch {
	case adWord.MatchString(first):
		return sure(store.KindAd)
	case identWord.MatchString(first), identWord.MatchString(last), radioWord.MatchString(first) && identMention.MatchString(last),
		len(parts) == 1 && station.is(parts[0]):
		return sure(store.KindStation)
	case len(parts) == 1, first == last && strings.ContainsAny(first, "0123456789"): // a cart number in both fields
		return store.Title{}
	}
	plain := len(parts) == 2 || len(parts) == 3 && version.MatchString(parts[2])
	return song(parts[0], strings.Join(parts[1:], " - "), exact && plain && first != last && !station.is(parts[0]))
}

// dropExtras removes track numbers, repeats and the station's name, where an artist and a title remain without them.
func dropExtras(parts []string, file bool, station name) []string {
	for i := 0; i < len(parts); {
		part, last := parts[i], i == len(parts)-1
		spare := len(parts) > 3 || len(parts) == 3 && !version.MatchString(parts[2])
		number := isNumber(part) && len(part) <= 3 && !last && (spare || part[0] == '0' || file && len(part) <= 2)
		if number || spare && (station.is(part) || i > 0 && strings.EqualFold(part, parts[i-1])) {
			parts = slices.Delete(parts, i, i+1)
		} else {
			i++
		}
	}
	return parts
}
