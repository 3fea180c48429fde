package wishlist

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/tuneping/tuneping/store/sheet"
)

// MaxFile is the largest file of wishes from a visitor, in bytes, and MaxAdminFile from the admin.
const MaxFile, MaxAdminFile = 4 << 20, 64 << 20

var (
	numbering = regexp.MustCompile(`^(?:\d{1,4}[.)]\s+|[-*•]\s+)`)
	// fileNumber is the track number in a file's name.
	fileNumber = regexp.MustCompile(`^\d{1,3}\s*[-._]\s*|^0\d\s+`)
	audioFile  = regexp.MustCompile(`(?i)\.(?:mp3|m4a|aac|ogg|opus|flac|wav|wma|aiff?)$`)
	// scrobbleTime is in the last of the four columns that Last.fm exporters write without a header.
	scrobbleTime = regexp.MustCompile(`\d:\d\d`)
)

func artistColumn(headings []string) int {
	return sheet.Column(headings, "artistnames", "artistname", "artist", "artists", "trackartist", "artistcredit", "performer", "interpret")
}

func titleColumn(headings []string) int {
	return sheet.Column(headings, "trackname", "tracktitle", "songname", "songtitle", "track", "song", "title", "titel", "name")
}

// readFile gives add each wish of pasted lines, an M3U playlist, a CSV file or a list's own export.
func readFile(content []byte, add func(NewWish) error) error {
	content, err := io.ReadAll(sheet.Text(bytes.NewReader(content)))
	if err != nil {
		return err
	}
	var export struct {
		Wishes []Wish
		Data   struct{ Wishes []Wish }
	}
	switch text := bytes.TrimSpace(content); {
	case bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return errors.New("this is not text; save it as CSV")
	case bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("[")) && json.Valid(text):
		if json.Unmarshal(text, &export) != nil {
			return errors.New("this is not a whole export of a wishlist in JSON")
		}
		return readExport(append(export.Wishes, export.Data.Wishes...), add)
	}
	lines := sheet.Lines(string(content))
	if isPlaylist(lines) {
		return readPlaylist(lines, add)
	}
	table, err := sheet.OpenTable(bytes.NewReader(content), func(headings []string) bool {
		return artistColumn(headings) >= 0 && (titleColumn(headings) >= 0 || len(headings) == 1 || sheet.Column(headings, "playcount", "scrobbles") >= 0)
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

func readExport(wishes []Wish, add func(NewWish) error) error {
	for i, w := range wishes {
		if err := add(NewWish{Text: w.Text, Artist: w.Artist, Title: w.Title, Countries: w.Countries, Stations: w.Stations}); err != nil {
			return fmt.Errorf("wish %d: %w", i+1, err)
		}
	}
	return nil
}

func readTable(t *sheet.Table, add func(NewWish) error) error {
	artist, title := artistColumn(t.Headings()), titleColumn(t.Headings())
	text, countries, stations := t.Column("wish"), t.Column("onlycountries"), t.Column("onlystations")
	for {
		row, line, err := t.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		cell := func(i int) string { return sheet.FromText(sheet.Cell(row, i)) }
		// Spotify's exporters join artists with a semicolon, or with a comma and escape one that is in a name.
		n := NewWish{
			Artist: strings.NewReplacer(`\,`, ",", ";", ", ").Replace(cell(artist)), Title: cell(title), Text: cell(text),
			Countries: strings.Fields(cell(countries)), Stations: strings.Fields(cell(stations)),
		}
		switch {
		case err != nil:
		case title >= 0 && n.Title+n.Text == "": // a track that was withdrawn; its artist was not wished for
		default:
			err = add(n)
		}
		if err != nil {
			return atLine(line, err)
		}
	}
}

func isPlaylist(lines []string) bool {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			return strings.HasPrefix(strings.ToUpper(line), "#EXT") || audioFile.MatchString(line)
		}
	}
	return false
}

func readPlaylist(lines []string, add func(NewWish) error) error {
	var named string
	for i, line := range lines {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(strings.ToUpper(line), "#EXTINF"):
			_, named, _ = strings.Cut(line, ",")
		case line != "" && line[0] != '#':
			if err := add(NewWish{Text: cmp.Or(strings.TrimSpace(named), songOfPath(line))}); err != nil {
				return atLine(i+1, err)
			}
			named = ""
		}
	}
	if named != "" {
		return atLine(len(lines), add(NewWish{Text: named}))
	}
	return nil
}

// songOfPath reads "Artist - Title.mp3", or "Artist/Album/01 Title.mp3".
func songOfPath(location string) string {
	if !audioFile.MatchString(location) {
		return location
	}
	if plain, err := url.PathUnescape(location); err == nil && strings.Contains(location, "://") {
		location = plain
	}
	folder, file := path.Split(strings.ReplaceAll(audioFile.ReplaceAllString(location, ""), `\`, "/"))
	song := fileNumber.ReplaceAllString(file, "")
	numbered := song != file
	song = strings.ReplaceAll(song, "_", " ")
	if artist := path.Base(path.Dir(path.Clean(folder))); numbered && !dash.MatchString(song) && strings.ContainsFunc(artist, sheet.IsWordy) {
		return artist + " - " + song
	}
	return song
}

// readLines takes a line for a wish, unless the lines are a table without a header.
func readLines(lines []string, add func(NewWish) error) error {
	rows, scrobbles, columns := map[int][]string{}, 0, map[int]int{}
	for i, line := range lines {
		if strings.Trim(line, " \t,;") != "" && !strings.HasPrefix(line, "# ") {
			row, _ := sheet.SeparatorOf(line).Reader(line).Read()
			if rows[i] = row; len(row) == 4 && scrobbleTime.MatchString(row[3]) {
				scrobbles++
			}
			if !dash.MatchString(line) {
				columns[len(row)]++
			}
		}
	}
	for i, line := range lines {
		row, filled := rows[i]
		n := NewWish{Text: numbering.ReplaceAllString(strings.TrimSpace(line), "")}
		switch {
		case !filled, 2*scrobbles > len(rows) && len(row) == 1: // nothing, or a title row
			continue
		case 2*scrobbles > len(rows) && len(row) != 4:
			return atLine(i+1, errors.New("it does not have the four cells of the other scrobbles: artist, album, title and time"))
		case 2*scrobbles > len(rows):
			n = NewWish{Artist: row[0], Title: row[2]}
		case len(row) > 2 && len(rows) > 1 && 2*columns[len(row)] > len(rows):
			return atLine(i+1, errors.New("this is a table, but no header row names an artist and a title column"))
		case len(row) == 1:
			n.Text = numbering.ReplaceAllString(strings.TrimSpace(row[0]), "")
		case len(row) == 2 && (strings.Contains(line, "\t") || columns[2] == len(rows) && len(rows) > 1):
			n.Text = strings.Trim(sheet.Cell(row, 0)+" - "+sheet.Cell(row, 1), " -")
		}
		if err := add(n); err != nil {
			return atLine(i+1, err)
		}
	}
	return nil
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
