package optout

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tuneping/tuneping/store/sheet"
)

// readList reads one target a line, or a table whose header names a column of targets.
func readList(text string) (f File, err error) {
	lines := sheet.Lines(text)
	bare := false // a line of targets alone has been seen, so no header follows
	for i, line := range sheet.Rows(lines) {
		line, note := cutComment(line)
		if !bare {
			if c, ok := asHeader(line); ok {
				lines[i] = line
				return c.read(sheet.TableUnder(lines, i), f.Mentions)
			}
		}
		var targets, others []string
		for _, word := range words(line) {
			if isTarget(word) {
				targets = append(targets, word)
			} else if strings.ContainsFunc(word, sheet.IsWordy) {
				others = append(others, word)
			}
		}
		at := Mention{Line: i + 1}
		switch {
		case len(targets) > 1 && len(others) > 0:
			// A header further down would make this line a title, so the error waits.
			err = cmp.Or(err, at.locate(refusef(ErrBadHost,
				"both %s and %s could be the target; put one on a line, or add a header row that names the host column", targets[0], targets[1])))
		case len(targets) > 0 || len(others) == 0:
		case len(f.Mentions) == 0 && (len(others) > 1 || !strings.ContainsAny(others[0], "./@")) && !slices.ContainsFunc(others, isMisencoded):
			f.Skipped = append(f.Skipped, NotTaken{strings.TrimSpace(line), fmt.Sprintf("line %d was read as a title", i+1)})
		default:
			// What it means, or what is wrong with it, is for Import to say.
			targets, others = []string{strings.TrimSpace(line)}, nil
		}
		if err != nil && bare || len(f.Mentions) > MaxTargets {
			break
		}
		bare = bare || len(targets) > 0 && len(others) == 0
		for _, target := range targets {
			f.Mentions = append(f.Mentions, Mention{Text: target, Line: i + 1, Note: note})
		}
	}
	if err != nil {
		return File{}, err
	}
	return f, f.check()
}

func (f *File) check() error {
	for _, m := range f.Mentions {
		if !f.Mail && (!utf8.ValidString(m.Text) || !utf8.ValidString(m.Note)) {
			return m.locate(refusef(ErrBadHost, "its text is not UTF-8; save the file as UTF-8"))
		}
	}
	switch {
	case len(f.Mentions) == 0:
		return refusef(ErrBadHost, "the file names no target; give one host, address, URL or station id a line, or a saved e-mail")
	case len(f.Mentions) > MaxTargets:
		return refusef(ErrTooMany, "the file has more than %d targets; split it", MaxTargets)
	}
	return nil
}

// isMisencoded spots an international host name in a file that is not UTF-8.
func isMisencoded(word string) bool {
	return !utf8.ValidString(word) && isTarget(strings.ToValidUTF8(word, "x"))
}

// cutComment leaves a name such as "Radio #1" alone, where the target is in a cell after it.
func cutComment(line string) (rest, comment string) {
	padded := " " + strings.ReplaceAll(line, "\t", " ")
	for _, mark := range []string{" #", " // "} {
		i := strings.Index(padded, mark)
		if i >= 0 && (mark != " #" || sheet.IsComment(line[i:], isTarget) || slices.ContainsFunc(words(line[:i]), isTarget)) {
			return line[:i], strings.TrimSpace(padded[i+len(mark):])
		}
	}
	return line, ""
}

// columns is where a header puts the targets and the notes.
type columns struct {
	targets []int // the first of these cells that is not empty is the row's target
	note    int
}

func asHeader(line string) (columns, bool) {
	c, cells := columns{note: -1}, sheet.Cells(line)
	var ids []int
	for i, cell := range cells {
		if isTarget(cell) {
			return c, false
		}
		switch sheet.Heading(cell) {
		case "target", "targets", "host", "hosts", "hostname", "domain", "domains", "url", "urls", "streamurl", "stream",
			"server", "address", "ip", "ipaddress", "stationid", "stationuuid", "uuid":
			c.targets = append(c.targets, i)
		case "id":
			ids = append(ids, i) // often only a row number
		case "note", "notes", "comment", "comments", "reason":
			c.note = i
		}
	}
	if len(c.targets) == 0 && len(cells) == 1 {
		c.targets = ids
	}
	return c, len(c.targets) > 0
}

// read reports what is named above the header, which may be a title's or a row of its own.
func (c columns) read(table *sheet.Table, above []Mention) (f File, err error) {
	for _, m := range above {
		f.Skipped = append(f.Skipped, NotTaken{m.Text, fmt.Sprintf("line %d stands above the header", m.Line)})
	}
	table.Skip(func(line string) bool { return sheet.IsComment(line, isTarget) })
	for len(f.Mentions) <= MaxTargets {
		row, line, err := table.Next()
		cell := func(i int) string { return sheet.Cell(row, i) }
		m := Mention{Line: line, Note: cell(c.note)}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return File{}, m.locate(refusef(ErrBadHost, "%v", err))
		}
		if i := slices.IndexFunc(c.targets, func(i int) bool { return cell(i) != "" }); i >= 0 {
			m.Text, _ = cutComment(cell(c.targets[i]))
			f.Mentions = append(f.Mentions, m)
		} else if text := strings.Join(row, " "); strings.ContainsFunc(text, sheet.IsWordy) {
			f.Skipped = append(f.Skipped, NotTaken{strings.TrimSpace(text), fmt.Sprintf("line %d has no target", line)})
		}
	}
	return f, f.check()
}
