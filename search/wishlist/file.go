package wishlist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/tuneping/tuneping/store/sheet"
)

// MaxFile is the largest file of wishes from a visitor, in bytes, and MaxAdminFile from the admin.
const (
	MaxFile      = 4 << 20
	MaxAdminFile = 64 << 20
)

// entriesPerWish times what a list holds may be in a file, since scrobbles repeat. It bounds the work of reading one.
const entriesPerWish = 20

var startsJSON, startsPLS = regexp.MustCompile(`^\{\s*["}]`), regexp.MustCompile(`^(?i)\[playlist\]`)

func tooManyEntries(most int) error {
	return fmt.Errorf("it has more than %s entries", humanize.Comma(int64(most)))
}

func artistColumn(headings []string) int {
	return sheet.Column(headings, "artistnames", "artistname", "artist", "artists", "trackartist", "artistcredit", "performer", "band",
		"interpret", "künstler", "artiste", "artista", "artiest")
}

func titleColumn(headings []string) int {
	return sheet.Column(headings, "trackname", "tracktitle", "songname", "songtitle", "track", "song", "title", "titel", "titre", "título", "titolo", "name")
}

// countColumn marks a chart, such as one's top artists.
func countColumn(headings []string) int {
	return sheet.Column(headings, "playcount", "scrobbles", "plays", "listens", "count")
}

// readFile gives add each wish of pasted lines, an M3U playlist, a CSV file or a list's own export.
func readFile(content []byte, mostLines int, add func(NewWish) error) error {
	content, err := io.ReadAll(sheet.Text(bytes.NewReader(content)))
	if err != nil {
		return err
	}
	switch text, other := bytes.TrimSpace(content), sheet.OtherFormat(string(content)); {
	case startsJSON.Match(text) || bytes.HasPrefix(text, []byte("[")) && json.Valid(text):
		return readExport(content, add)
	case other != nil:
		return other
	case bytes.IndexByte(text, 0) >= 0:
		return errors.New("this is not text; save it as CSV")
	case startsPLS.Match(text):
		return errors.New("this is a PLS playlist; save it as M3U")
	case max(bytes.Count(text, []byte("\n")), bytes.Count(text, []byte("\r"))) >= mostLines:
		return tooManyEntries(mostLines)
	}
	lines := sheet.Lines(string(content))
	if i := slices.IndexFunc(lines, func(line string) bool { return len(line) > sheet.MaxRow }); i >= 0 {
		return atLine(i+1, fmt.Errorf("it is longer than %d KB", sheet.MaxRow>>10))
	}
	if isPlaylist(lines) {
		return readPlaylist(lines, add)
	}
	table, err := sheet.OpenTable(bytes.NewReader(content), func(headings []string) bool {
		return artistColumn(headings) >= 0 || titleColumn(headings) >= 0 && countColumn(headings) >= 0
	})
	if err == nil {
		return readTable(table, add)
	}
	return readLines(lines, add)
}

func atLine(line int, err error) error {
	if err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return nil
}

// readExport decodes a wish at a time, so that a file of empty ones cannot fill the memory.
func readExport(text []byte, add func(NewWish) error) error {
	var export struct {
		Wishes json.RawMessage
		Data   struct{ Wishes json.RawMessage }
	}
	notWhole := errors.New("this is not a whole export of a wishlist in JSON")
	err := json.Unmarshal(text, &export)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return atLine(len(sheet.Lines(string(text[:fault.Offset]))), fmt.Errorf("%w: %w", notWhole, fault))
	} else if err != nil {
		return notWhole
	}
	wishes := json.NewDecoder(bytes.NewReader(append(export.Wishes, export.Data.Wishes...)))
	if start, _ := wishes.Token(); start != json.Delim('[') {
		return notWhole
	}
	for n := 1; wishes.More(); n++ {
		var w Wish
		if err := wishes.Decode(&w); err != nil {
			return fmt.Errorf("wish %d: %w: %w", n, notWhole, err)
		}
		if err := add(NewWish{Text: w.Text, Artist: w.Artist, Title: w.Title, Countries: w.Countries, Stations: w.Stations}); err != nil {
			return fmt.Errorf("wish %d: %w", n, err)
		}
	}
	return nil
}

func readTable(t *sheet.Table, add func(NewWish) error) error {
	artist, title := artistColumn(t.Headings()), titleColumn(t.Headings())
	named := slices.DeleteFunc(slices.Clone(t.Headings()), func(heading string) bool { return heading == "" })
	if title < 0 && len(named) > 1 && countColumn(named) < 0 {
		return errors.New("its header has no title column; name one Title, or keep only the artists")
	}
	text, countries, stations := t.Column("wish"), t.Column("onlycountries"), t.Column("onlystations")
	// Spotify's exporters join artists with a semicolon, or with a comma and escape one that is in a name.
	credit := strings.NewReplacer(`\,`, ",", ";", ", ")
	if text >= 0 { // our own export
		credit = strings.NewReplacer()
	}
	for {
		row, line, err := t.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		cell := func(i int) string { return sheet.FromText(sheet.Cell(row, i)) }
		n := NewWish{
			Artist: credit.Replace(cell(artist)), Title: cell(title), Text: cell(text),
			Countries: strings.Fields(cell(countries)), Stations: strings.Fields(cell(stations)),
		}
		switch {
		case err != nil:
		case title >= 0 && n.Title+n.Text == "": // a track that was withdrawn; its artist was not wished for
		case artist >= 0 && n.Artist+n.Text == "" && slices.Contains([]string{"total", "grandtotal", "sum", "summe", "gesamt"}, sheet.Heading(n.Title)):
		default:
			err = add(n)
		}
		if err != nil {
			return atLine(line, err)
		}
	}
}

// CSV is the wishes as a table that Import reads.
func (l *List) CSV() [][]string {
	rows := [][]string{{"wish", "artist", "title", "only_countries", "only_stations"}}
	for _, w := range l.Wishes {
		rows = append(rows, []string{
			sheet.AsText(w.Text), sheet.AsText(w.Artist), sheet.AsText(w.Title), strings.Join(w.Countries, " "), sheet.AsText(strings.Join(w.Stations, " ")),
		})
	}
	return rows
}
