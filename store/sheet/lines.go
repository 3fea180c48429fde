package sheet

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
)

// maxCellLines is the most lines that a cell may have where no header shows that the file is a table.
const maxCellLines = 20

// Lines splits text at LF, CRLF and CR.
func Lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// Rows gives a row for each of lines. One whose quoted cell goes on takes in the next lines, and leaves those empty.
// Decoration is empty too.
func Rows(lines []string) []string {
	rows := slices.Clone(lines)
	unpaired := func(line string) bool { return strings.Count(line, `"`)%2 == 1 }
	for i, row := range rows {
		if isDecoration(row) {
			rows[i] = ""
		}
		if !unpaired(row) {
			continue
		}
		n := 2 + slices.IndexFunc(rows[i+1:min(i+maxCellLines, len(rows))], unpaired)
		joined := strings.Join(rows[i:i+n], " ")
		if cells, err := SeparatorOf(joined).Reader(joined).Read(); err == nil && len(cells) > 1 {
			clear(rows[i : i+n])
			rows[i] = joined
		}
	}
	return rows
}

// decoration is Excel's hint at the separator, a code fence, or a rule.
var decoration = regexp.MustCompile("^\\s*(?:\"?(?i:sep)=.\"?|```\\w*|[|+: ]*[-=]{3}[-=|+: ]*)\\s*$")

func isDecoration(line string) bool { return decoration.MatchString(line) }

// IsComment tells a line that begins with "#" from the row of a name such as "#1 Hits", which has its value in a later cell.
func IsComment(line string, isValue func(cell string) bool) bool {
	rest, marked := strings.CutPrefix(strings.TrimSpace(line), "#")
	return marked && (strings.IndexFunc(rest, IsWordy) != 0 || slices.IndexFunc(Cells(rest), isValue) < 1)
}

// UnixLines reads text with LF for each CRLF and CR.
func UnixLines(text io.Reader) io.Reader { return &unixLines{Reader: text} }

type unixLines struct {
	io.Reader
	afterReturn bool
}

func (u *unixLines) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if !u.afterReturn && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	out := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			out = append(out, '\n')
		} else if c != '\n' || !u.afterReturn {
			out = append(out, c)
		}
		u.afterReturn = c == '\r'
	}
	return len(out), err
}
