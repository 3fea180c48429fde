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
	for at := range formulaStarts(cell, false) {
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
	for at := range formulaStarts(cell, true) {
		if at > 0 && cell[at-1] == '\'' {
			out, done = append(out, cell[done:at-1]...), at
		}
	}
	return string(out) + cell[done:]
}

// formulaStarts yields where a formula would begin. With guarded, it looks past an apostrophe.
func formulaStarts(cell string, guarded bool) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		atStart := true
		for i, r := range cell {
			if atStart && strings.ContainsRune("=+-@＝＋－＠", r) && !yield(i) {
				return
			}
			atStart = r == ';' || r == '\t' || r == '\r' || r == '\n' ||
				atStart && (r == '"' || guarded && r == '\'' || unicode.IsSpace(r) || !unicode.IsGraphic(r))
		}
	}
}
