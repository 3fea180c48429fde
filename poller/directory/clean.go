package directory

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// What is kept of a station's details, in characters. Some records hold whole adverts.
const (
	maxName = 200
	maxTag  = 60
	maxTags = 30
)

// Clean gives details their stored form, or says why they cannot be a station's.
func Clean(d store.Details) (store.Details, error) {
	switch {
	case d.URL.IsZero():
		return d, errors.New("it has no stream URL")
	case d.URL.IsDirectory(), d.StatusURL.IsDirectory():
		return d, errors.New("the URL is radio-browser's click counter, which is never called; give the stream's own URL")
	}
	if d.Country = strings.TrimSpace(d.Country); d.Country != "" {
		var err error
		if d.Country, err = checkCountry(d.Country); err != nil {
			return d, err
		}
	}
	if d.ResolvedURL == d.URL || d.ResolvedURL.IsDirectory() {
		d.ResolvedURL = streamurl.URL{}
	}
	text := func(raw string, most int) string {
		if !utf8.ValidString(raw) {
			raw = title.Repair(raw, title.Station{Country: d.Country})
		}
		return clip(norm.NFC.String(title.OneLine(raw)), most)
	}
	d.Name = cmp.Or(text(d.Name, maxName), d.URL.Host)
	d.Language = strings.ToLower(strings.ReplaceAll(text(d.Language, maxTag), " ", ""))
	if d.Codec = strings.ToUpper(text(d.Codec, maxTag)); d.Codec == "UNKNOWN" {
		d.Codec = ""
	}
	// Pages link to it, so it must be a web address.
	homepage, _ := streamurl.Parse(d.Homepage)
	d.Homepage = homepage.String()

	var tags []string
	for _, tag := range d.Tags {
		if tag = strings.ToLower(text(tag, maxTag)); tag != "" && len(tags) < maxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	d.Tags = tags
	return d, nil
}

func clip(text string, most int) string {
	if len(text) <= most || utf8.RuneCountInString(text) <= most {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:most-1])) + "…"
}
