// Package refusal says what a server's answer means for the bot: go away, come back later, or neither.
//
// An opt-out is permanent, so each verdict rests on a closed list of signs and comes with its evidence:
// one short printable line.
package refusal

import (
	"fmt"
	"net/http"
	"strings"
	"unicode"
)

// BodyLimit is how much of a body is looked at.
const BodyLimit = 32 << 10

// Answer is a server's response.
type Answer struct {
	Proto  string // "HTTP/1.0", "HTTP/1.1" or "ICY"
	Status int
	Reason string // the words after the status code
	Header http.Header
	Body   []byte // at most BodyLimit bytes; nil when WantsBody is false
}

// WantsBody reports whether an answer cannot be judged without its body: an error, or an HTML page.
func WantsBody(status int, header http.Header) bool {
	return status >= http.StatusBadRequest || isHTML(header.Get("Content-Type"))
}

// Refused reports a 401 or 403 that is not Busy.
func Refused(a Answer) (evidence string, ok bool) {
	if a.Status != http.StatusUnauthorized && a.Status != http.StatusForbidden {
		return "", false
	}
	if _, busy := Busy(a); busy {
		return "", false
	}
	if text := oneLine(string(a.body())); text != "" && mediaType(a.Header.Get("Content-Type")) == "text/plain" {
		return a.evidence(text), true
	}
	return oneLine(a.statusLine()), true
}

func (a Answer) body() []byte { return a.Body[:min(len(a.Body), BodyLimit)] }

func (a Answer) statusLine() string { return fmt.Sprintf("%s %d %.40s", a.Proto, a.Status, a.Reason) }

func (a Answer) evidence(sign string) string {
	return oneLine(strings.TrimSpace(a.statusLine()) + ": " + sign)
}

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func isHTML(contentType string) bool {
	name := mediaType(contentType)
	return name == "text/html" || name == "application/xhtml+xml"
}

// oneLine makes a server's text safe to store and print.
func oneLine(s string) string {
	const longest = 160
	words := strings.FieldsFunc(strings.ToValidUTF8(s, "?"), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	if s = strings.Join(words, " "); len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return s
}
