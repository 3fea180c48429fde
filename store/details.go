package store

import (
	"slices"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Details is what a directory, a file or the admin says about a station.
type Details struct {
	// ID is the radio-browser UUID. Where it is empty the station is known by its URL, and gets a new UUID.
	ID   string        `json:"id,omitempty"`
	Name string        `json:"name,omitempty"`
	URL  streamurl.URL `json:"stream_url"`
	// ResolvedURL is where the directory saw URL lead. It may hold a stale token, so it is never
	// requested; it only lets an opt-out there reach this station.
	ResolvedURL streamurl.URL `json:"resolved_url,omitzero"`
	// StatusURL is the endpoint that the station's operator prefers.
	StatusURL streamurl.URL `json:"status_url,omitzero"`
	Homepage  string        `json:"homepage,omitempty"`
	Country   string        `json:"country,omitempty"`  // ISO 3166-1 alpha-2, upper case
	Language  string        `json:"language,omitempty"` // ISO 639 codes, comma-separated
	Codec     string        `json:"codec,omitempty"`
	Tags      []string      `json:"tags,omitempty"`
	Bitrate   int           `json:"bitrate,omitempty"` // kbit/s
	HLS       bool          `json:"is_hls,omitempty"`
	Votes     int           `json:"votes,omitempty"`
	Clicks    int           `json:"clicks,omitempty"`
}

// Fields is a set of the details that an admin can correct.
type Fields uint8

// The details that an admin can correct.
const (
	FieldName Fields = 1 << iota
	FieldURL
	FieldStatusURL
	FieldHomepage
	FieldCountry
	FieldTags
)

// take copies the given fields from other.
func (d *Details) take(other *Details, fields Fields) {
	if fields&FieldName != 0 {
		d.Name = other.Name
	}
	if fields&FieldURL != 0 {
		d.URL, d.ResolvedURL = other.URL, other.ResolvedURL
	}
	if fields&FieldStatusURL != 0 {
		d.StatusURL = other.StatusURL
	}
	if fields&FieldHomepage != 0 {
		d.Homepage = other.Homepage
	}
	if fields&FieldCountry != 0 {
		d.Country = other.Country
	}
	if fields&FieldTags != 0 {
		d.Tags = slices.Clone(other.Tags)
	}
}

// given is the fields that d says something about. A name that only repeats the host says nothing.
func (d *Details) given() (fields Fields) {
	for field, set := range map[Fields]bool{
		FieldName: d.Name != "" && d.Name != d.URL.Host, FieldStatusURL: !d.StatusURL.IsZero(),
		FieldHomepage: d.Homepage != "", FieldCountry: d.Country != "", FieldTags: len(d.Tags) > 0,
	} {
		if set {
			fields |= field
		}
	}
	return fields
}
