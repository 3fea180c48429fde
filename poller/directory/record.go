package directory

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"uuid"

	"golang.org/x/text/unicode/norm"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// record is a station as a file gives it, under radio-browser's names and those of our own API.
type record struct {
	UUID        value `json:"stationuuid"`
	ID          value `json:"id"`
	Name        value `json:"name"`
	URL         value `json:"url"`
	StreamURL   value `json:"stream_url"`
	Resolved    value `json:"url_resolved"`
	StatusURL   value `json:"status_url"`
	Homepage    value `json:"homepage"`
	CountryCode value `json:"countrycode"`
	Country     value `json:"country"`
	Languages   value `json:"languagecodes"`
	Tags        value `json:"tags"`
	Codec       value `json:"codec"`
	Bitrate     value `json:"bitrate"`
	HLS         value `json:"hls"`
	IsHLS       value `json:"is_hls"`
	Votes       value `json:"votes"`
	Clicks      value `json:"clickcount"`
}

func (r *record) url() string { return string(cmp.Or(r.StreamURL, r.URL, r.Resolved)) }

func (r *record) label() string {
	return clip(title.OneLine(strings.ToValidUTF8(cmp.Or(string(r.Name), r.url()), "\ufffd")), maxName)
}

// details fails only for want of a usable stream URL. Any other field that makes no sense is left empty.
func (r *record) details() (d store.Details, err error) {
	if strings.TrimSpace(r.url()) == "" {
		return d, errors.New("it has no stream URL")
	}
	if d.URL, err = streamurl.Parse(r.url()); err != nil {
		return d, err
	}
	// A column called id is often only a row number.
	if id, err := uuid.Parse(strings.TrimSpace(string(cmp.Or(r.UUID, r.ID)))); err == nil {
		d.ID = id.String()
	}
	d.ResolvedURL, _ = streamurl.Parse(string(r.Resolved))
	d.StatusURL, _ = streamurl.Parse(string(r.StatusURL))
	d.Name, d.Homepage, d.Language, d.Codec = string(r.Name), string(r.Homepage), string(r.Languages), string(r.Codec)
	if strings.HasPrefix(strings.ToLower(d.Homepage), "www.") {
		d.Homepage = "http://" + d.Homepage
	}
	if d.Country = countryCode(string(r.CountryCode)); d.Country == "" {
		d.Country = countryCode(string(r.Country))
	}
	d.Tags = strings.FieldsFunc(string(r.Tags), func(c rune) bool { return c == ',' || c == ';' })
	d.Bitrate, d.Votes, d.Clicks = r.Bitrate.count(), r.Votes.count(), r.Clicks.count()
	d.HLS, _ = strconv.ParseBool(strings.TrimSpace(string(cmp.Or(r.HLS, r.IsHLS))))
	return Clean(d)
}

// count reads a whole number, also as a spreadsheet writes it: "128.0", "128,00", "1,234", "1.28E+02" or "128 kbps".
func (v value) count() int {
	text := strings.TrimRight(strings.TrimSpace(norm.NFKC.String(string(v))), "kKbBpPsSit/ ")
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && strings.ContainsAny(text, "eE") {
		return int(min(max(n, 0), math.MaxInt32))
	}
	if i := strings.LastIndexAny(text, ".,"); i >= 0 && len(text)-i-1 != 3 {
		text = text[:i]
	}
	n, _ := strconv.Atoi(strings.Map(func(r rune) rune {
		if strings.ContainsRune(".,' ", r) {
			return -1
		}
		return r
	}, text))
	return min(max(n, 0), math.MaxInt32)
}
