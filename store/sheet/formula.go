package sheet

import (
	"strings"
	"unicode"
)

// AsText puts an apostrophe before a sign that would begin a formula. That is also after a semicolon or a tab,
// where spreadsheets in many countries split the line instead.
func AsText(cell string) string {
	var out []byte
	done := 0
	for at := range formulaStarts(cell) {
		out, done = append(append(out, cell[done:at]...), '\''), at
	}
	if out == nil {
		return cell
	}
	return string(out) + cell[done:]
}

// FromText takes away the apostrophes that AsText adds.
func FromText(cell string) string {
	var out []byte
	done := 0
	for at := range formulaStarts(cell) {
		if at > 0 && cell[at-1] == '\'' {
			out, done = append(out, cell[done:at-1]...), at
		}
	}
	return string(out) + cell[done:]
}

// formulaStarts yields where a formula would begin. It looks past apostrophes, so that a text's own get one more and come back.
func formulaStarts(cell string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		atStart := true
		for i, r := range cell {
			if atStart && strings.ContainsRune("=+-@＝＋－＠", r) && !yield(i) {
				return
			}
			atStart = r == ';' || r == '\t' || r == '\r' || r == '\n' ||
				atStart && (r == '"' || r == '\'' || unicode.IsSpace(r) || !unicode.IsGraphic(r))
		}
	}
}
