package directory

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store/sheet"
)

// field is where the column with this heading goes, or nil.
func (r *record) field(heading string) *value {
	switch heading {
	case "stationuuid", "uuid":
		return &r.UUID
	case "id", "stationid":
		return &r.ID
	case "name", "station", "stationname", "title", "radio":
		return &r.Name
	case "streamurl", "stream", "listenurl":
		return &r.StreamURL
	case "url", "link", "address", "uri":
		return &r.URL
	case "urlresolved":
		return &r.Resolved
	case "statusurl":
		return &r.StatusURL
	case "homepage", "website":
		return &r.Homepage
	case "countrycode":
		return &r.CountryCode
	case "country":
		return &r.Country
	case "languagecodes":
		return &r.Languages
	case "tags", "tag", "genre", "genres":
		return &r.Tags
	case "codec":
		return &r.Codec
	case "bitrate":
		return &r.Bitrate
	case "hls", "ishls":
		return &r.HLS
	case "votes":
		return &r.Votes
	case "clickcount":
		return &r.Clicks
	}
	return nil
}

// readTable reads from the header that names a URL column, or else a URL a line.
func (f *File) readTable(lines []string) error {
	header := slices.IndexFunc(lines, func(line string) bool {
		if hasURL(line) {
			return false
		}
		var probe record
		for _, heading := range sheet.Headings(line) {
			if field := probe.field(heading); field != nil {
				*field = "named"
			}
		}
		return probe.url() != ""
	})
	if header < 0 {
		return f.readLines(lines)
	}
	// Above the header a URL may be a title's, or that of a list which was joined to the table.
	for i, line := range lines[:header] {
		if hasURL(line) && !sheet.IsComment(line, hasURL) && len(f.Skipped) < MaxStations {
			f.Skipped = append(f.Skipped, Skipped{f.place(i + 1), (&record{Name: value(line)}).label(), "it stands above the header"})
		}
	}
	f.Format = "CSV"
	return f.readRows(sheet.TableUnder(lines, header))
}

func (f *File) readRows(table *sheet.Table) error {
	table.Skip(func(line string) bool { return sheet.IsComment(line, hasURL) })
	for {
		row, line, err := table.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		var r record
		for i, heading := range table.Headings() {
			if field := r.field(heading); field != nil && *field == "" {
				*field = value(sheet.Cell(row, i))
			}
		}
		if strings.ContainsFunc(strings.Join(row, ""), sheet.IsWordy) {
			if err := f.add(line, &r); err != nil {
				return err
			}
		}
	}
}

// readLines reads a URL a line, with a name beside it or not.
func (f *File) readLines(lines []string) error {
	f.Format = "list"
	for i, line := range sheet.Rows(lines) {
		line = strings.TrimSpace(line)
		if sheet.IsComment(line, hasURL) || !strings.ContainsFunc(line, sheet.IsWordy) || f.empty() && !hasURL(line) {
			continue
		}
		r, cells := record{URL: value(line)}, sheet.Cells(line)
		if words := strings.Fields(line); len(cells) == 1 && len(words) > 1 && hasURL(line) {
			at := slices.IndexFunc(words, hasURL)
			cells = []string{words[at], strings.Trim(strings.Join(slices.Concat(words[:at], words[at+1:]), " "), " -:")}
		}
		// Commas and semicolons also stand inside URLs.
		if at := slices.IndexFunc(cells, hasURL); at >= 0 && !bareURL(line) {
			r.URL, cells[at] = value(cells[at]), ""
			if slices.ContainsFunc(cells, hasURL) {
				return fmt.Errorf("line %d has several URLs; add a header row that calls the stream's column url", i+1)
			}
			if at = slices.IndexFunc(cells, func(cell string) bool { return strings.Trim(cell, " 0123456789") != "" }); at >= 0 {
				r.Name = value(cells[at])
			}
		}
		if err := f.add(i+1, &r); err != nil {
			return err
		}
	}
	return nil
}

func hasURL(text string) bool { return strings.Contains(text, "://") }

// bareURL tells "http://host/;stream" and "http://host/?a=1,2" from "http://host/live,Name".
func bareURL(line string) bool {
	first := strings.IndexAny(line, ",;|\t")
	if first < 0 {
		return false
	}
	url := line[:first]
	return hasURL(url) && !strings.ContainsAny(line, " \t\"") &&
		(strings.Contains(url, "?") || line[first] == ';' && strings.HasSuffix(url, "/"))
}
