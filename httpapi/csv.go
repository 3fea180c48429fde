package httpapi

import (
	"cmp"
	"encoding/csv"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tuneping/tuneping/store"
)

// csvPatience is how long a client may take over one page. A long export gets it anew for each.
const csvPatience = time.Minute

// CSVHeader names the cells of Row.CSV.
func CSVHeader() []string {
	return []string{
		"station_id", "station_name", "country", "observed_at", "raw_title", "artist", "title", "track_id",
		"classification", "confidence", "started_at", "start_uncertainty_seconds", "confirmed_at",
	}
}

// CSV is the row as cells that no spreadsheet takes for formulas.
func (r *Row) CSV() []string {
	track, uncertainty := cmp.Or(r.Track, &Track{}), ""
	if r.StartUncertaintySeconds != nil {
		uncertainty = strconv.Itoa(*r.StartUncertaintySeconds)
	}
	cells := []string{
		r.Station.ID, r.Station.Name, r.Station.Country, r.ObservedAt.Format(time.RFC3339), r.RawTitle,
		track.ArtistCredit, track.Title, track.ID,
		r.Classification, r.Confidence, r.StartedAt.Format(time.RFC3339), uncertainty, r.ConfirmedAt.Format(time.RFC3339),
	}
	for i, cell := range cells {
		cells[i] = asText(cell)
	}
	return cells
}

// asText puts an apostrophe before a sign that would begin a formula. That is also after a semicolon or a tab,
// where spreadsheets in many countries split the line instead.
func asText(cell string) string {
	var out strings.Builder
	atStart := true
	for _, r := range cell {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (r == '"' || unicode.IsSpace(r) || !unicode.IsGraphic(r))
	}
	return out.String()
}

// streamCSV writes page and those after it. A client that goes away is no error.
func streamCSV(w http.ResponseWriter, page store.Page, window store.Window, read pager) (err error) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	out, records := csv.NewWriter(w), [][]string{CSVHeader()}
	for err == nil {
		for _, row := range newRows(page.Plays) {
			records = append(records, row.CSV())
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(csvPatience)) // not every writer has one
		if gone := out.WriteAll(records) != nil; gone || page.Next == "" {
			break
		}
		records, window.Cursor = records[:0], page.Next
		page, err = read(window)
	}
	return err
}
