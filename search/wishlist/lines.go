package wishlist

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store/sheet"
)

// Last.fm exporters write these columns without a header.
const (
	scrobbleArtist, scrobbleTitle, scrobbleWhen = 0, 2, 3
	scrobbleCells                               = 4
)

var (
	numbering = regexp.MustCompile(`^(?:\d{1,4}[.)]\s+|[-*•]\s+)`)
	emptyRow  = regexp.MustCompile(`^[,;\t]+$`)
	// scrobbleTime has a date before the clock, unlike the length of a song.
	scrobbleTime = regexp.MustCompile(`\d[ T,]+\d\d?:\d\d`)
)

// textLine is a line that is not empty, with the cells that it would have in a table.
type textLine struct {
	number int
	text   string
	cells  []string
}

func (l textLine) isScrobble() bool {
	return len(l.cells) == scrobbleCells && scrobbleTime.MatchString(l.cells[scrobbleWhen])
}

// isPair leaves out a comma and a space, which are as likely in one name. The line matches as it is either way.
func (l textLine) isPair() bool {
	return len(l.cells) == 2 && !strings.HasPrefix(l.text, l.cells[0]+", ")
}

// listHeadings stand over a list of one column.
var listHeadings = []string{"title", "titles", "song", "songs", "track", "tracks", "wish", "wishes", "artisttitle", "artistsong"}

// withoutTitle drops a first row of one cell that is a heading, or that an empty row of the spreadsheet sets apart from the table.
func withoutTitle(filled []textLine, lines []string) []textLine {
	if len(filled) < 2 || len(filled[0].cells) != 1 {
		return filled
	}
	setApart := len(filled[1].cells) > 1 && !dash.MatchString(filled[0].text) && emptyRow.MatchString(lines[filled[0].number])
	if setApart || slices.Contains(listHeadings, sheet.Heading(filled[0].text)) {
		return filled[1:]
	}
	return filled
}

func filledLines(lines []string) (filled []textLine) {
	for i, line := range sheet.Rows(lines) {
		if strings.Trim(line, " \t,;") == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		cells := sheet.Cells(line)
		for len(cells) > 0 && sheet.Cell(cells, len(cells)-1) == "" {
			cells = cells[:len(cells)-1]
		}
		filled = append(filled, textLine{i + 1, line, slices.Clone(cells)})
	}
	return filled
}

// readLines takes a line for a wish, unless the lines are a table without a header.
func readLines(lines []string, add func(NewWish) error) error {
	filled, scrobbles, wide, pairs, columns := withoutTitle(filledLines(lines), lines), 0, 0, 0, map[int]int{}
	for _, l := range filled {
		if l.isScrobble() {
			scrobbles++
		}
		if len(l.cells) > scrobbleTitle || dash.MatchString(l.text) {
			wide++
		}
		if !dash.MatchString(l.text) {
			if columns[len(l.cells)]++; l.isPair() {
				pairs++
			}
		}
	}
	if scrobbles > 0 && 2*scrobbles >= wide {
		return readScrobbles(filled, add)
	}
	for _, l := range filled {
		text, cells := l.text, len(l.cells)
		switch {
		case cells > 2 && len(filled) > 1 && 2*columns[cells] > len(filled):
			return atLine(l.number, errors.New("this is a table, but no header row names an artist and a title column"))
		case cells == 1:
			text = l.cells[0]
		case l.isPair() && (strings.Contains(text, "\t") || pairs > 1 && 2*pairs > len(filled)):
			text = strings.Trim(sheet.Cell(l.cells, 0)+" - "+sheet.Cell(l.cells, 1), " -")
		}
		if err := add(NewWish{Text: numbering.ReplaceAllString(strings.TrimSpace(text), "")}); err != nil {
			return atLine(l.number, err)
		}
	}
	return nil
}

func readScrobbles(lines []textLine, add func(NewWish) error) error {
	first := slices.IndexFunc(lines, textLine.isScrobble)
	for i, l := range lines {
		var err error
		switch {
		case i < first && len(l.cells) <= scrobbleTitle: // a title row
		case len(l.cells) <= scrobbleTitle || len(l.cells) > scrobbleCells: // the song that is playing has no time yet
			err = errors.New("it does not have the four cells of the other scrobbles: artist, album, title and time")
		default:
			err = add(NewWish{Artist: l.cells[scrobbleArtist], Title: l.cells[scrobbleTitle]})
		}
		if err != nil {
			return atLine(l.number, err)
		}
	}
	return nil
}
