package optout

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/tuneping/tuneping/store/sheet"
)

// MaxFileBytes is the largest file of targets, with room for an e-mail's attachments.
const MaxFileBytes = 32 << 20

// File is what ReadFile found.
type File struct {
	Mentions []Mention  `json:"mentions"`
	Skipped  []NotTaken `json:"skipped,omitempty"`
	// Mail is set for an e-mail, in which not every link is a target.
	Mail     bool   `json:"mail,omitempty"`
	Evidence string `json:"evidence,omitempty"`
}

// Mention is one target in a file.
type Mention struct {
	Text      string `json:"text"`
	Line      int    `json:"line,omitempty"`
	Note      string `json:"note,omitempty"`
	Signature bool   `json:"signature,omitempty"`
}

func (m Mention) locate(err error) error {
	if m.Line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", m.Line, err)
}

// NotTaken is something in a file that was not opted out, and why.
type NotTaken struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// ReadFile finds the targets in a list or a saved e-mail.
func ReadFile(r io.Reader) (File, error) {
	data, err := io.ReadAll(io.LimitReader(sheet.Text(r), MaxFileBytes+1))
	switch {
	case err != nil:
		return File{}, err
	case len(data) > MaxFileBytes:
		return File{}, refusef(ErrTooLong, "the file is larger than the limit of %d MB", MaxFileBytes>>20)
	}
	if mail := asMail(data); mail != nil {
		return readMail(mail)
	}
	if err := sheet.OtherFormat(string(data)); err != nil {
		return File{}, refusef(ErrBadHost, "%v", err)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return File{}, refusef(ErrBadHost, "the file is not text; save it as UTF-8 text, CSV or .eml")
	}
	return readList(string(data))
}

// plausible tells a target from the words and file names around it, such as "e.g." and "robots.txt".
func plausible(word string) (Target, bool) {
	if !strings.ContainsAny(word, ".:-。") {
		return Target{}, false
	}
	t, err := ParseTarget(word)
	if err != nil {
		return t, false
	}
	if t.ID != "" || strings.Contains(word, "://") || isAddress(t.Host) && t.Host != "::" {
		return t, true
	}
	dot := strings.LastIndexByte(t.Host, '.')
	if dot < 0 {
		return t, false
	}
	switch t.Host[dot+1:] {
	case "example", "test", "invalid", "localhost", "local", "internal", "lan":
		return t, true
	}
	suffix, icann := publicsuffix.PublicSuffix(t.Host)
	return t, icann || strings.Contains(suffix, ".")
}

func isTarget(cell string) bool {
	_, ok := plausible(cell)
	return ok
}

// words splits a line at spaces and separators, but leaves a URL's query and SHOUTcast's "/;" whole.
func words(line string) (list []string) {
	const separators = `,;|"<>，、`
	until := func(text, stops string) int {
		if i := strings.IndexAny(text, stops); i >= 0 {
			return i
		}
		return len(text)
	}
	for field := range strings.FieldsSeq(line) {
		lastURL := len(field) - strings.LastIndex(field, "://") // from the end, which stays where it is
		for field != "" {
			end := until(field, separators)
			word, rest := field[:end], field[end:]
			inQuery := strings.Contains(word, "/") && strings.Contains(word, "?")
			if (inQuery || strings.HasSuffix(word, "/") && strings.HasPrefix(rest, ";")) && lastURL > len(rest) {
				end = until(field, `"<>`)
			}
			if end > 0 {
				list = append(list, field[:end])
			}
			field = strings.TrimLeft(field[end:], separators)
		}
	}
	return list
}
