package optout

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store/sheet"
)

// readList reads one target a line, or a table whose header names a column of targets.
func readList(text string) (f File, err error) {
	lines := sheet.Lines(text)
	bare := false // a line of targets alone has been seen, so no header follows
	for i, line := range lines {
		line, note := cutComment(line)
		if !bare {
			if table, ok := asHeader(line); ok {
				if f, err = table.read(strings.Join(lines[i+1:], "\n"), i+1); err != nil {
					return File{}, err
				}
				return f, f.nonEmpty()
			}
		}
		var targets, others []string
		for _, word := range words(line) {
			if _, ok := plausible(word); ok {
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
		case len(f.Mentions) == 0 && (len(others) > 1 || !strings.ContainsAny(others[0], "./@")):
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
	return f, f.nonEmpty()
}

func (f *File) nonEmpty() error {
	switch {
	case len(f.Mentions) == 0:
		return refusef(ErrBadHost, "the file names no target; give one host, address, URL or station id a line, or a saved e-mail")
	case len(f.Mentions) > MaxTargets:
		return refusef(ErrTooMany, "the file has more than %d targets; split it", MaxTargets)
	}
	return nil
}

func cutComment(line string) (rest, comment string) {
	padded := " " + strings.ReplaceAll(line, "\t", " ")
	for _, mark := range []string{" #", " // "} {
		if i := strings.Index(padded, mark); i >= 0 {
			return line[:i], strings.TrimSpace(padded[i+len(mark):])
		}
	}
	return line, ""
}

// table is where a header puts the targets and the notes.
type table struct {
	separator sheet.Separator
	targets   []int // the first of these cells that is not empty is the row's target
	note      int
}

func asHeader(line string) (table, bool) {
	t := table{separator: sheet.SeparatorOf(line), note: -1}
	cells, _ := t.reader(line).Read()
	var ids []int
	for i, cell := range cells {
		if _, ok := plausible(cell); ok {
			return t, false
		}
		switch sheet.Heading(cell) {
		case "target", "targets", "host", "hosts", "hostname", "domain", "domains", "url", "urls", "streamurl", "stream",
			"server", "address", "ip", "ipaddress", "stationid", "stationuuid", "uuid":
			t.targets = append(t.targets, i)
		case "id":
			ids = append(ids, i) // often only a row number
		case "note", "notes", "comment", "comments", "reason":
			t.note = i
		}
	}
	if len(t.targets) == 0 && len(cells) == 1 {
		t.targets = ids
	}
	return t, len(t.targets) > 0
}

func (t table) reader(text string) *csv.Reader {
	r := t.separator.Reader(text)
	r.Comment = '#'
	return r
}

func (t table) read(text string, linesBefore int) (f File, err error) {
	for r := t.reader(text); len(f.Mentions) <= MaxTargets; {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return File{}, Mention{Line: linesBefore + bad.StartLine}.locate(refusef(ErrBadHost, "%v; correct the quotes", bad.Err))
		}
		cell := func(i int) string { return sheet.Cell(row, i) }
		line, _ := r.FieldPos(0)
		m := Mention{Line: linesBefore + line, Note: cell(t.note)}
		if i := slices.IndexFunc(t.targets, func(i int) bool { return cell(i) != "" }); i >= 0 {
			m.Text, _ = cutComment(cell(t.targets[i]))
			f.Mentions = append(f.Mentions, m)
		} else if strings.ContainsFunc(strings.Join(row, ""), sheet.IsWordy) {
			f.Skipped = append(f.Skipped, NotTaken{strings.Join(row, string(t.separator)), fmt.Sprintf("line %d has no target", m.Line)})
		}
	}
	return f, nil
}
