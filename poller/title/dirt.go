package title

import (
	"regexp"
	"strings"
)

const (
	// A bare host name needs a common ending, or "will.i.am" and "R.E.M." would be sites.
	site = `(?:(?:https?://|www\.)[^\s()\[\]]+|[\pL\d][\pL\d.-]*\.(?:com|net|org|info|fm|ru|de|fr|nl|ch|pl|gr|uk|br|eu)(?:/[^\s()\[\]]*)?)`
	// ornament sets a station's own words apart from the song.
	ornament = `(?:\*+|\|+|::+|//+|[<>]{2,}|[•●►@~])`
)

var (
	announcement = regexp.MustCompile(`(?i)^(?:(?:now (?:playing|on air)|(?:currently )?playing(?: now)?|on air(?: now)?|np|auto ?dj|` +
		`en ce moment|es l[aä]uft|jetzt l[aä]uft|in onda|ahora suena|sonando|tocando agora|сейчас (?:играет|в эфире)) ?:|now playing -) ?`)
	// automationID is a database key in base 62, so a fourth digit is a small one.
	automationID = regexp.MustCompile(` ?\[(\d?[0-9A-Za-z]{1,3})\]$`)
	notAnID      = regexp.MustCompile(`(?i)^(?:mix|dub|vip|rmx|ep|lp|i+|iv|pt\d|(?:19|20)\d\d)$`)
	extension    = regexp.MustCompile(`(?i)\.(?:mp[234]|m4a|aac|ogg|opus|flac|wav|wma|aiff?)$`)
	// trackNumber needs a leading zero or a dot, to spare "50 Cent".
	trackNumber = regexp.MustCompile(`^(?:0[1-9][ ._)-]+|\d{1,3}[.)] )(\pL)`)
	onlySite    = regexp.MustCompile(`(?i)^\W*` + site + `\W*$`)
	siteSuffix  = regexp.MustCompile(`(?i)(?: ?[(\[] ?(?:via )?` + site + ` ?[)\]]| ` + ornament + ` ?` + site + `| (?:https?://|www\.)\S+)(?: ?` + ornament + `)?$`)
	ornaments   = regexp.MustCompile(`^` + ornament + ` | ` + ornament + `(?: |$)`)
	separator   = regexp.MustCompile(`(?:^| )(?:(?:--?|[–—―‒−－])(?: |$))+`)
	// looseSeparator lacks a space on one side.
	looseSeparator = regexp.MustCompile(`^(.*?[\pL\d.)])(?:- | -)(\pL.*)$`)
	version        = regexp.MustCompile(`(?i)^(?:live|mono|stereo|single|acoustic|instrumental)\b|\b(?:remaster(?:ed)?|version|edit|(?:re)?mix)\b`)
)

// strip removes what playout software puts round "Artist - Title", and says whether that was a file's name.
func strip(text string) (clean string, file bool) {
	text = announcement.ReplaceAllString(text, "")
	if strings.HasSuffix(text, "]") {
		if id := automationID.FindStringSubmatch(text); id != nil && !notAnID.MatchString(id[1]) && !strings.HasSuffix(text, " - "+id[0][1:]) {
			text = strings.TrimSuffix(text, id[0])
		}
	}
	if strings.Contains(text, ".") {
		if bare := siteSuffix.ReplaceAllString(text, ""); strings.Contains(strings.Trim(bare, "- "), " - ") {
			text = bare
		}
		file = extension.MatchString(text)
		text = extension.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "_-_") {
		text = OneLine(strings.ReplaceAll(text, "_", " "))
	}
	return trackNumber.ReplaceAllString(text, "$1"), file
}

// split cuts text at its dashes. exact is false where it took a dash that may be part of a name.
func split(text string) (parts []string, exact bool) {
	for _, part := range separator.Split(text, -1) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	if len(parts) == 1 && parts[0] == text {
		if m := looseSeparator.FindStringSubmatch(text); m != nil {
			return m[1:], false
		}
	}
	return parts, true
}

func isNumber(part string) bool { return strings.Trim(part, "0123456789") == "" }
