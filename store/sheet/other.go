package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// jsonMember is a line that begins with `"name": "`, and the brackets before it. No table has one.
var jsonMember = regexp.MustCompile(`(?m)^[\s\[{]*"[\w-]+"\s*:\s*["\[{]`)

// OtherFormat says what to do with a file that its start shows to be neither a list nor a table, and is nil for any other.
// Read as lines, such a file could pass for one.
func OtherFormat(start string) error {
	start = start[:min(len(start), 4<<10)]
	lower := strings.ToLower(strings.TrimSpace(start))
	begins := func(text string, marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(text, mark) })
	}
	switch member := jsonMember.FindStringIndex(start); {
	case begins(start, "PK\x03\x04", "\xd0\xcf\x11\xe0", "\x1f\x8b"):
		return errors.New("this is a workbook or an archive, not text; unpack it, or save it as CSV")
	case strings.Contains(start[:min(len(start), 8)], "\x00"):
		return errors.New("this is not text, or is UTF-16 without a byte order mark; save it as CSV in UTF-8")
	case begins(lower, `{\rtf`, "%pdf-"):
		return errors.New("this is RTF or PDF; save it as plain text or CSV")
	case begins(lower, "<?xml", "<!doctype", "<html>", "<html ", "<table>", "<table "):
		return errors.New("this is a web page or XML; save it as plain text or CSV")
	case member == nil:
		return nil
	case member[0] == 0:
		return errors.New("this is JSON; give plain text or CSV")
	default:
		return fmt.Errorf("line %d is JSON, but the file does not begin as JSON; remove what stands above it", len(Lines(start[:member[0]])))
	}
}
