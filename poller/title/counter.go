package title

import (
	"regexp"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// closingNote can only end a name, so a number after it is no part of the song.
var closingNote = regexp.MustCompile(`(?i)[(\[](?:(?:feat|ft|featuring)\b[^()]*|` + versionNote + `)[)\]]$`)

// WithoutCounter gives a name without the number at its end, unless the word before says that it belongs there.
func WithoutCounter(name string) (head string, ok bool) {
	at := strings.LastIndexByte(name, ' ')
	if number := name[at+1:]; at <= 0 || !isNumber(number) || len(number) > 3 || number[0] == '0' {
		return name, false
	}
	head = name[:at]
	if strings.ContainsAny(head[at-1:], "-#.,:/&") {
		return name, false
	}
	key := fold.Key(head)
	if last := lastWord(key); head[at-1] != ')' && (isNumber(last) || takesNumber[last]) {
		return name, false
	}
	return head, true
}

var takesNumber = wordSet(`no n nr num number numero part pt parte partie teil deel vol volume op opus bwv kv k rv hwv sonnet psalm psaume salmo hymn chapter page act take track
	mix remix edit version session sessions set show radio room route highway channel apartment flight line level stage area club studio size
	of in on at to since from and or the a my de del du des en el la le les im von am e y et und`)

// cutCounter removes a playlist's counter. Numbered series such as "Quay Beats 212" must stay apart, so without
// the habit it asks for a name that is a phrase, and a number too high for a sequel.
func cutCounter(name string, station name) string {
	head, ok := WithoutCounter(name)
	if !ok {
		return name
	}
	number := name[len(head)+1:]
	// Two digits may be the year of a remix. The hosts that count also allow no spaces in a station's name.
	high := len(number) == 3 && number < "300" && number != "100" && number != "101" || len(number) == 2 && number >= "60" && station.unspaced
	if station.counts || len(number) > 1 && closingNote.MatchString(head) || high && strings.Contains(head, " ") && isPhrase(head) {
		return head
	}
	return name
}

var phraseWords = wordSet(`got get un une una la le les mes mon ma ton il el mein dein ein`)

func isPhrase(text string) bool {
	return ReadsAsSong(text) || strings.ContainsAny(text, "'’") || phraseWords.inKey(fold.Key(text))
}
