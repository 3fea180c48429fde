package title

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxRaw is how much of a title is read, in bytes: a full ICY block, encoded twice.
	maxRaw = 8 << 10
	// maxLayers is how many times over a title may have been encoded or escaped.
	maxLayers = 3
)

// entity needs its semicolon, or "Salt&notes" would gain a "¬".
var entity = regexp.MustCompile(`&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,10});`)

// Repair gives valid UTF-8 on one line, or nothing for a blank title.
func Repair(raw string, st Station) string {
	if isPlain(raw) {
		return raw
	}
	text, legacy := unwrap(raw, false)
	if legacy {
		return tidy(decodeLegacy(text, st))
	}
	return tidy(unwrapEastern(text))
}

// isPlain reports whether s is tidy ASCII, as most titles are.
func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == ';' || c == ' ' && (i == 0 || i == len(s)-1 || s[i-1] == ' ') {
			return false
		}
	}
	return len(s) <= maxRaw && strings.Trim(s, "-_ ") != ""
}

// misread matches UTF-8 that was read as Windows-1251 or -1250. Correct words have no such pairs.
var misread = map[*charmap.Charmap]*regexp.Regexp{
	charmap.Windows1251: regexp.MustCompile(`(?:[РС][^\x00-\x7fА-я]){3}|[a-zA-Z]Г[^\x00-\x7fА-я]|вЂ`),
	charmap.Windows1250: regexp.MustCompile(`[a-z][ĂĹÄ][^\x00-\x7f]|[ĂĹÄ][^\x00-\x7f][a-z]`),
}

// unwrapEastern undoes a reading of UTF-8 in the code pages that unwrap does not cover.
func unwrapEastern(text string) string {
	if !strings.ContainsAny(text, "РСГЂĂĹÄ") {
		return text
	}
	for page, telltale := range misread {
		if bytes, err := page.NewEncoder().String(text); err == nil && utf8.ValidString(bytes) && telltale.MatchString(text) {
			return bytes
		}
	}
	return text
}

// unwrap undoes each reading of UTF-8 as Latin-1. Where what is left could be in a legacy code page,
// it gives those bytes. Unless eager, it spares text such as "CAFÉ…" that is valid UTF-8 by chance.
func unwrap(raw string, eager bool) (text string, legacy bool) {
	text, ok := wholeUTF8(raw[:min(len(raw), maxRaw)])
	for layer := 0; ok && layer < maxLayers; layer++ {
		bytes, narrow := latin1Bytes(text)
		if !narrow || bytes == text {
			return text, false
		}
		if text, ok = wholeUTF8(bytes); ok && !eager && byChance(text) {
			return bytes, true
		}
	}
	return text, !ok
}

// wholeUTF8 reports whether s is UTF-8, and drops a last character that a length limit cut in two.
func wholeUTF8(s string) (string, bool) {
	if utf8.ValidString(s) {
		return s, true
	}
	for cut := len(s) - 1; cut >= max(0, len(s)-3); cut-- {
		head := s[:cut]
		if !utf8.FullRuneInString(s[cut:]) && utf8.ValidString(head) && len(head) > utf8.RuneCountInString(head) && !byChance(head) {
			return head, true
		}
	}
	return s, false
}

// latin1Bytes gives the bytes that read as s in Latin-1 or Windows-1252.
func latin1Bytes(s string) (string, bool) {
	out := make([]byte, 0, len(s))
	for _, r := range s {
		b, ok := byte(r), r <= 0xff
		if !ok {
			if b, ok = charmap.Windows1252.EncodeRune(r); !ok {
				return "", false
			}
		}
		out = append(out, b)
	}
	return string(out), true
}

// byChance reports whether all that is not ASCII in s is lone, unlikely letters on the ends of Latin words,
// as an accent followed by a quotation mark decodes.
func byChance(s string) bool {
	var before rune
	for _, r := range s {
		likely := r < 0x180 || 0x300 <= r && r < 0x370 || 0x1e00 <= r && r < 0x3040 || r >= 0xfe00 || strings.ContainsRune("ơưƠƯșțȘȚəƏʻʼ", r)
		if r >= utf8.RuneSelf && (likely || !isASCIILetter(before)) {
			return false
		}
		before = r
	}
	return true
}

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// tidy decodes entities and leaves one line with nothing in it that could steer a terminal or reorder a page.
func tidy(text string) string {
	for layer := 0; layer < maxLayers && strings.Contains(text, "&"); layer++ {
		text = entity.ReplaceAllStringFunc(text, func(match string) string {
			// What is left of "&notes;" shows that only its start was an entity.
			if decoded := html.UnescapeString(match); decoded == ";" || !strings.HasSuffix(decoded, ";") {
				return decoded
			}
			return match
		})
	}
	if text = OneLine(text); strings.Trim(text, "-–—_ ") == "" {
		return ""
	}
	return norm.NFC.String(text)
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// OneLine gives valid UTF-8 with single spaces and no control, byte-order or text-direction characters.
func OneLine(text string) string {
	if strings.Contains(text, "\x1b[") {
		text = colourCode.ReplaceAllString(text, "")
	}
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case r > 0xff && (r == '\ufeff' || r == '\u200b' || unicode.Is(unicode.Bidi_Control, r)):
			return -1
		}
		return r
	}, text)), " ")
}
