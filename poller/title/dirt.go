package title

import (
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// A bare host name needs a common ending, or "will.i.am" and "R.E.M." would be sites.
	site = `(?:(?:https?://|www\.)[^\s()\[\]]+|[\pL\d][\pL\d.-]*\.(?:com|net|org|info|biz|fm|ru|ua|de|fr|nl|ch|pl|gr|uk|br|eu|cz|hu|ro|kz|cc|bz|lv|tv|au|nz|mx|sk|bg)\b(?:/[^\s()\[\]]*)?)`
	// ornament sets a station's own words apart from the song.
	ornament = `(?:\*+|\|+|:+|/+|[<>]{2,}|-+>|[•●►·★@~])`
)

var (
	announcement = regexp.MustCompile(`(?i)^\W*(?:(?:now (?:playing|on air)|(?:currently )?playing(?: now)?|on ?air(?: now)?|np|now|auto ?dj|current (?:song|track)|\w*request(?:ed)?|` +
		`en ce moment|[aà] l'antenne|es l[aä]uft|jetzt(?: l[aä]uft)?|(?:ora )?in onda|ahora(?: suena)?|sonando|al aire|tocando(?: agora)?|no ar|nu op de radio|` +
		`dj auto|you(?:'re| are) listening to|vous [eé]coutez|sie h[oö]ren|(?:u|je) luistert naar|est[aá]s escuchando|stai ascoltando|вы слушаете|` +
		`teraz(?: gramy)?|сейчас(?: играет| в эфире)?|в эфире) ?:|(?:now playing|now on air|in onda)(?: [->|]+)? ) ?`)
	upNext = regexp.MustCompile(`(?i)^(?:up next|next(?: up| song)?|coming up(?: next)?|[aà] suivre|gleich|als n[aä]chstes|straks|a continuaci[oó]n|a seguir|далее) ?:`)
	// automationID is a database key in base 62, so a fourth digit is a small one.
	automationID = regexp.MustCompile(`^(?:\d?[0-9A-Za-z]{1,3}|\d{5,}|-|(?i:id[ :=#]*\d+))$`)
	notAnID      = regexp.MustCompile(`(?i)^(?:mix|dub|vip|rmx|ep|lp|i{2,3}|iv|(?-i:I)|pt\d|(?:19|20)\d\d)$`)
	// fileNote tells of the file, not of the song.
	fileNote = regexp.MustCompile(`(?i)^ ?(?:\d\d?:\d\d(?::\d\d)?|\d{2,3} ?k|\d{2,3} ?k(?:bps|bits?|b/s)\b.*|cdq|jamendo|\d{2,3} ?bpm|mp3(?:[ _]\d+k?)?|flac|free download|out now|` +
		`\w+ release|no copyright(?: music)?|(?:cc[ -])?by-(?:nc|sa|nd)[\w .-]*|album ?:.*|automation|replay|rerun|rediffusion|wiederholung|herhaling|requested(?: by .*)?|request) ?$`)
	extension = regexp.MustCompile(`(?i)\.(?:mp[234]|m4a|aac|ogg|opus|flac|wav|wma|aiff?|webm|vob|flv|avi|mkv)$`)
	// trackNumber needs a leading zero or a dot, to spare "50 Cent".
	trackNumber = regexp.MustCompile(`^(?:0\d{0,3}[1-9] ?[._)-][ ._-]*|0[1-9] |0[1-9]\d |00[1-6] |\d{1,3}[.)] |[0-9a-f]{12,}[-_])([\pL"'(].*)`)
	// fileNumber is a track number on a file, unless it counts something, as in "16 Herons".
	fileNumber = regexp.MustCompile(`^(?:1[1-9] (\pL*[^\PLs] .*)|10 (\pL*[^\PLs] \pL.*)|\d{2,3}[._-](\pL.*))`)
	anySite    = regexp.MustCompile(`(?i)` + site)
	onlySite   = regexp.MustCompile(`(?i)^\W*(?:(?:visit|via|from) )?` + site + `\W*$`)
	siteSuffix = regexp.MustCompile(`(?i)(?: (?:https?://|www\.)\S+|(?:_|\) ?)` + site + `)$`)
	ornaments  = regexp.MustCompile(`^(?:[*|>•●►★~]+ |[*+>]{2,})| ` + ornament + `(?: |$)|: | /| ---+|\|+`)
	ripSuffix  = regexp.MustCompile(`(?i) (?:official (?:music |lyrics? )?(?:video|audio)(?: hd)?|(?:video|audio) oficial|clip officiel|(?:with |w/ ?)lyrics|lyrics? video|` +
		`\d{2,3} ?k(?:bps|bit)(?: aac| mp3)?|§ ?\d+)$`)
	// ordinalWork follows a number that is part of its name, as in "5. Sinfonie".
	ordinalWork  = regexp.MustCompile(`(?i)^\pL*(?:s[iy][nm](?:f|ph)oni|konzert|sonat|quartett|suite|satz|akt\b|szimf|rhapsodie)`)
	doubledQuote = regexp.MustCompile(`(\pL)''(\pL)`)
)

// strip removes what playout software puts round a song, and says whether that was a file's name.
// Cheap tests keep clean titles away from the patterns.
func strip(text string) (clean string, file bool) {
	text = unescape(text)
	if strings.Contains(text, ":") || len(text) > 4 && (strings.EqualFold(text[:4], "now ") || strings.EqualFold(text[:4], "in o")) {
		text = announcement.ReplaceAllString(text, "")
	}
	for before := ""; before != text; {
		before = text
		text = cutFileNote(cutTags(text))
		if n := len(text); n > 5 && (text[n-4] == '.' || text[n-5] == '.') && extension.MatchString(text) {
			text, file = text[:strings.LastIndexByte(text, '.')], true
		}
		if n := len(text) - len("-aB3dE6fG7hI"); n > 0 && text[n] == '-' && text[n-1] != ' ' && isVideoID(text[n+1:]) {
			text = text[:n]
		}
		if hasSite(text) {
			if at := siteSuffix.FindStringIndex(text); at != nil && hasDash(strings.Trim(text[:at[0]], "- ")) {
				if text[at[0]] == ')' {
					at[0]++
				}
				text = text[:at[0]]
			}
		}
		if endsLikeRip(text) && !strings.HasSuffix(strings.TrimSuffix(text, ripSuffix.FindString(text)), " -") {
			text = ripSuffix.ReplaceAllString(text, "")
		}
	}
	if strings.Contains(text, "_-_") || strings.Contains(text, "--") && !strings.Contains(text, " ") || strings.Count(text, "_") > 1 && strings.Count(text, " ") <= 2*strings.Count(text, " - ") && (file || hasDash(text)) {
		text = OneLine(strings.ReplaceAll(text, "_", " "))
	}
	if startsWithDigit(text) {
		if file {
			text = fileNumber.ReplaceAllString(text, "$1$2$3")
		}
		text = cutTrackNumber(text)
	}
	if file { // a compilation's file
		text = strings.TrimPrefix(text, "va-")
	}
	return strings.TrimSpace(text), file
}

// unescape undoes the quoting of URLs and databases.
func unescape(text string) string {
	if strings.Contains(text, "%20") {
		if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
			text = OneLine(plain)
		}
	}
	if strings.Contains(text, "''") {
		text = doubledQuote.ReplaceAllString(text, "$1'$2")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, `\'`, "'"), `\"`, `"`)
}

// cutTags removes an empty last field, and the marks of whoever shared the file: "@handle" and "**name**".
func cutTags(text string) string {
	last := lastWord(text)
	head := strings.TrimSuffix(text, " "+last)
	tag := last == "-" || len(last) > 4 && (last[0] == '@' || strings.HasPrefix(last, "**") && strings.HasSuffix(last, "**") && strings.Trim(last, "*") != "")
	if tag && hasDash(strings.TrimRight(head, dashes)) && !NamesVersion(last) && !NamesVersion(lastWord(head)) {
		return head
	}
	return text
}

func cutFileNote(text string) string {
	head, note, ok := lastBracket(text)
	if !ok || head == "" || strings.HasSuffix(head, " -") && !hasDash(strings.TrimSuffix(head, " -")) {
		return text
	}
	if _, before, ok := lastBracket(head); ok && strings.EqualFold(before, note) {
		return head
	}
	if text[len(text)-1] != ')' && (automationID.MatchString(note) && !notAnID.MatchString(note) || isVideoID(note)) || !newPart(note).has(version) && fileNote.MatchString(note) {
		return head
	}
	return text
}

// isVideoID knows the eleven random characters that downloaders add to a name.
func isVideoID(s string) bool {
	if len(s) != 11 || strings.ContainsFunc(s, func(r rune) bool { return !isASCIILetter(r) && !strings.ContainsRune("0123456789-_", r) }) {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		if s[i] >= 'a' != (s[i-1] >= 'a') && s[i-1] != '-' && s[i] != '-' {
			changes++
		}
	}
	return changes >= 4 && (changes >= 6 || hasDigits(s, 1))
}

func endsLikeRip(text string) bool {
	word := lastWord(text)
	for _, end := range [...]string{"video", "audio", "hd", "oficial", "officiel", "lyrics", "kbps", "kbit", "aac", "mp3"} {
		if len(word) >= len(end) && strings.EqualFold(word[len(word)-len(end):], end) {
			return true
		}
	}
	return strings.Contains(text, "§")
}

func hasSite(text string) bool {
	for i := 1; i < len(text)-2; i++ {
		if text[i] == '.' && isASCIILetter(rune(text[i+1])) && isASCIILetter(rune(text[i+2])) || text[i] == '/' && text[i-1] == ':' {
			return anySite.MatchString(text)
		}
	}
	return false
}

func isSite(text string) bool { return hasSite(text) && onlySite.MatchString(text) }

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func cutTrackNumber(text string) string {
	if !startsWithDigit(text) || strings.HasPrefix(text, "070 ") || strings.HasPrefix(text, "03 Greedo") { // artists
		return text
	}
	return trackNumber.ReplaceAllString(text, "$1")
}

func bareArtist(artist string) string {
	if channel, ok := strings.CutSuffix(artist, "VEVO"); ok && strings.TrimSpace(channel) != "" {
		return channel
	}
	if i := strings.LastIndex(artist, " @"); i > 0 && i+2 < len(artist) && !strings.ContainsAny(artist[i+1:], " )") { // a social media handle
		artist = artist[:i]
	}
	return cutTrackNumber(artist)
}

func bareName(name string) string {
	if bare := cutTrackNumber(name); bare != name && (name[0] == '0' || !ordinalWork.MatchString(bare)) {
		name = bare
	}
	if inner, rest, ok := quoted(name); ok && (rest == "" || rest[0] == '(' || rest[0] == '[') {
		return inner + " " + rest
	}
	return name
}
