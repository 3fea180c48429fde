package httpapi

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"time"

	"github.com/tuneping/tuneping/store/sheet"
)

// FlatRow is a play as a line of an export.
type FlatRow struct {
	StationID               string    `json:"station_id"`
	StationName             string    `json:"station_name"`
	Country                 string    `json:"country"`
	ObservedAt              time.Time `json:"observed_at"`
	RawTitle                string    `json:"raw_title"`
	Artist                  *string   `json:"artist"`
	Title                   *string   `json:"title"`
	TrackID                 string    `json:"track_id,omitempty"`
	Classification          string    `json:"classification"`
	Confidence              string    `json:"confidence"`
	StartedAt               time.Time `json:"started_at"`
	StartUncertaintySeconds *int      `json:"start_uncertainty_seconds"`
	ConfirmedAt             time.Time `json:"confirmed_at"`
	RawTitleBase64          []byte    `json:"raw_title_base64,omitempty"`
}

// Flat is the row as a line of an export.
func (r *Row) Flat() FlatRow {
	return FlatRow{
		r.Station.ID, r.Station.Name, r.Station.Country, r.ObservedAt, r.RawTitle, r.Artist, r.Title, cmp.Or(r.Track, &Track{}).ID,
		r.Classification, r.Confidence, r.StartedAt, r.StartUncertaintySeconds, r.ConfirmedAt, r.RawTitleBase64,
	}
}

// CSVHeader names the cells of FlatRow.CSV.
func CSVHeader() []string {
	return []string{
		"station_id", "station_name", "country", "observed_at", "raw_title", "artist", "title", "track_id",
		"classification", "confidence", "started_at", "start_uncertainty_seconds", "confirmed_at", "raw_title_base64",
	}
}

// CSV is the row as cells that no spreadsheet takes for formulas.
func (r FlatRow) CSV() []string {
	uncertainty, none := "", ""
	if r.StartUncertaintySeconds != nil {
		uncertainty = strconv.Itoa(*r.StartUncertaintySeconds)
	}
	if r.RawTitleBase64 == nil && sheet.FromText(sheet.AsText(r.RawTitle)) != r.RawTitle {
		r.RawTitleBase64 = []byte(r.RawTitle)
	}
	cells := []string{
		r.StationID, r.StationName, r.Country, r.ObservedAt.Format(time.RFC3339), r.RawTitle, *cmp.Or(r.Artist, &none), *cmp.Or(r.Title, &none),
		r.TrackID, r.Classification, r.Confidence, r.StartedAt.Format(time.RFC3339), uncertainty, r.ConfirmedAt.Format(time.RFC3339),
		base64.StdEncoding.EncodeToString(r.RawTitleBase64),
	}
	for i, cell := range cells {
		cells[i] = sheet.AsText(cell)
	}
	return cells
}
