package web

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"html/template"
	"net/url"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	hues        = 8 // the hue classes in music.css
	tagsInRow   = 3
	longHeading = 40 // characters, past which a heading is set smaller
)

// funcs is what templates may call.
func (s *site) funcs() template.FuncMap {
	return template.FuncMap{
		"base": func() string { return s.base },
		"static": func(name string) (string, error) {
			path, err := s.static.path(name)
			return s.base + path, err
		},
		"instance": func() Instance { return s.Instance },

		"number":   func(n int) string { return humanize.Comma(int64(n)) },
		"number64": humanize.Comma,
		"count":    count,
		"country":  countryName,
		"percent":  func(part float64) string { return fmt.Sprintf("%.0f%%", 100*part) },
		"sentence": sentence,
		"host":     host,
		"mailto":   mailto,
		"webLink":  webLink,
		"asQuery":  asQuery,
		"long":     func(heading string) bool { return utf8.RuneCountInString(heading) > longHeading },

		"stamp":      func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"ago":        ago,
		"started":    started,
		"startKnown": startKnown,
		"gap":        gap,
		"kindLabel":  kindLabel,

		"stationName": stationName,
		"stationPath": stationPath,
		"streamKind":  streamKind,
		"initial":     initial,
		"hue":         func(st *store.Station) uint32 { return crc32.ChecksumIEEE([]byte(st.ID)) % hues },
		"firstTags":   func(st *store.Station) []string { return st.Tags[:min(len(st.Tags), tagsInRow)] },
	}
}

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

func countryName(code string) string {
	region, err := language.ParseRegion(code)
	if err != nil || !region.IsCountry() {
		return code
	}
	return cmp.Or(display.English.Regions().Name(region), code)
}

// sentence makes one of an error's text.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

func host(raw string) string {
	u, _ := streamurl.Parse(raw) // it was checked when it was stored
	return u.Host
}

// streamKind tells the player what a browser cannot, or may not be able to, play.
func streamKind(st *store.Station) string {
	switch ending := strings.ToLower(path.Ext(st.URL.Path())); {
	case st.HLS || ending == ".m3u8":
		return "hls"
	case ending == ".pls" || ending == ".m3u" || ending == ".asx" || ending == ".xspf":
		return "playlist"
	}
	return ""
}

func mailto(address string) string { return "mailto:" + url.PathEscape(address) }

// webLink is a stranger's URL if it is http or https, and otherwise empty.
func webLink(raw string) string {
	u, err := streamurl.Parse(raw)
	if err != nil {
		return ""
	}
	return u.String()
}

// span rounds down to the largest unit, as site.js does.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= day:
		return count(int(d/day), "day")
	case d >= time.Hour:
		return count(int(d/time.Hour), "hour")
	default:
		return count(int(d/time.Minute), "minute")
	}
}

func ago(t time.Time) string {
	if since := time.Since(t); since >= time.Minute {
		return span(since) + " ago"
	}
	return "just now"
}

func started(p store.Play) time.Time {
	at, _, _ := p.Started()
	return at
}

func startKnown(p store.Play) bool {
	_, _, known := p.Started()
	return known
}

// gap is how long no title was read before p, where that is long enough to have missed songs.
func gap(p store.Play) string {
	if p.Gap == 0 || startKnown(p) {
		return ""
	}
	return span(p.Gap)
}

func kindLabel(k store.Kind) string {
	switch k {
	case store.KindAd:
		return "Advert"
	case store.KindStation:
		return "Station ident"
	default:
		return ""
	}
}

func stationName(st *store.Station) string { return cmp.Or(strings.TrimSpace(st.Name), st.URL.Host) }

func stationPath(st *store.Station) string { return "/stations/" + url.PathEscape(st.ID) }

// initial stands in for a logo, which would have to be loaded from the station's site.
func initial(st *store.Station) string {
	for _, r := range stationName(st) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return string(unicode.ToUpper(r))
		}
	}
	return "♪"
}
