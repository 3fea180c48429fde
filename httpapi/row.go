package httpapi

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store"
)

// Station is a station as every answer shows it.
type Station struct {
	ID        string   `json:"id" doc:"The radio-browser UUID, or a new one for a station added by hand."`
	Name      string   `json:"name"`
	Country   string   `json:"country" doc:"ISO 3166-1 alpha-2, or empty."`
	Codec     string   `json:"codec"`
	Bitrate   int      `json:"bitrate" doc:"In kbit/s, or 0."`
	IsHLS     bool     `json:"is_hls"`
	StreamURL string   `json:"stream_url"`
	Homepage  string   `json:"homepage"`
	Tags      []string `json:"tags" nullable:"false"`
}

// Track is a song, however stations spell it.
type Track struct {
	ID           string  `json:"id"`
	Title        string  `json:"title"`
	ArtistCredit string  `json:"artist_credit"`
	ArtistID     string  `json:"artist_id"`
	MBID         *string `json:"mbid" doc:"The MusicBrainz recording, or null until it is matched."`
	Plays        int     `json:"plays"`
}

// Row is one play.
type Row struct {
	Station                 Station   `json:"station"`
	RawTitle                string    `json:"raw_title" doc:"The title as published, as valid UTF-8."`
	RawTitleBase64          []byte    `json:"raw_title_base64,omitempty" doc:"The bytes as published, where they differ from raw_title."`
	Artist                  *string   `json:"artist" doc:"Null when it is no song."`
	Title                   *string   `json:"title" doc:"Null when it is no song."`
	Track                   *Track    `json:"track"`
	Classification          string    `json:"classification" enum:"song,ad,station,unknown"`
	Confidence              string    `json:"confidence" enum:"high,low"`
	StartedAt               time.Time `json:"started_at" doc:"When the title most likely began."`
	StartUncertaintySeconds *int      `json:"start_uncertainty_seconds" doc:"Null when all that is known is that it began by observed_at."`
	ObservedAt              time.Time `json:"observed_at" doc:"First seen."`
	ConfirmedAt             time.Time `json:"confirmed_at" doc:"Last seen."`
	Method                  string    `json:"method,omitempty" doc:"How it was read. Only on a station's newest play."`
	PollIntervalSeconds     int       `json:"poll_interval_seconds,omitempty" doc:"Only on a station's newest play."`
}

// NewStation leaves out what is for the admin alone.
func NewStation(st *store.Station) Station {
	return Station{
		ID: st.ID, Name: st.Name, Country: st.Country, Codec: st.Codec, Bitrate: st.Bitrate, IsHLS: st.HLS,
		StreamURL: st.URL.String(), Homepage: st.Homepage, Tags: append([]string{}, st.Tags...),
	}
}

// NewTrack returns nil for nil.
func NewTrack(t *store.Track) *Track {
	if t == nil {
		return nil
	}
	track := &Track{ID: t.ID, Title: t.Name, ArtistCredit: t.Artist, ArtistID: t.ArtistID, Plays: t.Plays}
	if t.MBID != "" {
		track.MBID = &t.MBID
	}
	return track
}

func newTracks(tracks []*store.Track) []Track {
	return mapped(tracks, func(t *store.Track) Track { return *NewTrack(t) })
}

// NewRow shows a play.
func NewRow(p *store.Play) Row {
	started, uncertainty, known := p.Started()
	row := Row{
		Station: NewStation(p.Station), RawTitle: strings.ToValidUTF8(p.Text, "\uFFFD"), Track: NewTrack(p.Track),
		Classification: p.Kind.String(), Confidence: "low",
		StartedAt: started.UTC(), ObservedAt: p.First.UTC(), ConfirmedAt: p.Last.UTC(),
		Method: p.Method, PollIntervalSeconds: int(p.Interval / time.Second),
	}
	if p.Raw != row.RawTitle {
		row.RawTitleBase64 = []byte(p.Raw)
	}
	if p.Track != nil {
		row.Artist, row.Title = new(p.Track.Artist), new(p.Track.Name)
	}
	if p.Confident {
		row.Confidence = "high"
	}
	if known {
		row.StartUncertaintySeconds = new(int(uncertainty / time.Second))
	}
	return row
}

// RowJSON is NewRow, encoded.
func RowJSON(p *store.Play) json.RawMessage {
	row, _ := json.Marshal(NewRow(p)) // a Row has nothing that JSON cannot hold
	return row
}

func newRows(plays []store.Play) []Row {
	rows := make([]Row, len(plays))
	for i := range plays {
		rows[i] = NewRow(&plays[i])
	}
	return rows
}
