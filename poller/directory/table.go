package directory

import (
	"encoding/csv"
	"errors"
	"fmt"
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

// readTable reads from the header that names a URL column. Where a URL comes first, there is no header.
func (f *File) readTable(lines []string) error {
	f.Format = "CSV"
	for i, line := range lines {
		separator := sheet.SeparatorOf(line)
		cells, _ := separator.Reader(line).Read()
		var probe record
		for j, cell := range cells {
			cells[j] = sheet.Heading(cell)
			if field := probe.field(cells[j]); field != nil {
				*field = "named"
			}
		}
		if probe.url() != "" && !hasURL(line) {
			return f.readRows(separator, lines[i+1:], i+1, cells)
		}
	}
	return f.readLines(lines)
}

func (f *File) readRows(separator sheet.Separator, lines []string, linesBefore int, headings []string) error {
	for rows := separator.Reader(strings.Join(lines, "\n")); ; {
		row, err := rows.Read()
		var line int
		switch bad, _ := errors.AsType[*csv.ParseError](err); {
		case err == nil:
			line, _ = rows.FieldPos(0)
		case bad == nil:
			return nil // the end
		case errors.Is(err, csv.ErrBareQuote):
			// A name such as 12" Radio is plain enough. An open quote is not: it would swallow the rows after it.
			line = bad.StartLine
			lenient := separator.Reader(lines[line-1])
			lenient.LazyQuotes = true
			row, _ = lenient.Read()
		default:
			return fmt.Errorf("line %d: %w; correct the quotes", linesBefore+bad.StartLine, bad.Err)
		}
		var r record
		repeated := true // exports that were joined have the header again
		for i, heading := range headings {
			cell := sheet.Cell(row, i)
			repeated = repeated && sheet.Heading(cell) == heading
			if field := r.field(heading); field != nil && *field == "" {
				*field = value(cell)
			}
		}
		if !repeated && strings.ContainsFunc(strings.Join(row, ""), sheet.IsWordy) {
			if err := f.add(linesBefore+line, &r); err != nil {
				return err
			}
		}
	}
}

// readLines reads a URL a line, with a name beside it or not.
func (f *File) readLines(lines []string) error {
	f.Format = "list"
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || !strings.ContainsFunc(line, sheet.IsWordy) || f.empty() && !hasURL(line) {
			continue
		}
		r := record{URL: value(line)}
		cells, err := sheet.SeparatorOf(line).Reader(line).Read()
		if words := strings.Fields(line); len(cells) == 1 && len(words) > 1 && hasURL(line) {
			at := slices.IndexFunc(words, hasURL)
			cells = []string{words[at], strings.Trim(strings.Join(slices.Concat(words[:at], words[at+1:]), " "), " -:")}
		}
		// Commas and semicolons also stand inside URLs.
		if at := slices.IndexFunc(cells, hasURL); err == nil && at >= 0 && !bareURL(line) {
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
