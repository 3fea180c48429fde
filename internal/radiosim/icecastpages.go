package radiosim

import (
	"fmt"
	"strings"
	"time"
)

const legacyStats = "http://icecast.org/specs/legacystats-0.0.1"

// publicStatsJSON is 2.5's page: an array of the document's name and the statistics.
func (l listing) publicStatsJSON() string {
	b := fmt.Appendf(nil, `[{"name":"icestats","ns":"%s"},{"admin":"icemaster@localhost","host":%s,"location":"Earth",`+
		`"server_id":"%s",%s"modules":{}`, legacyStats, jsonText(l.host), icecastVersion(l.kind), startFields("server_start", l.started))
	var sources []string
	for _, m := range l.mounts {
		sources = append(sources, fmt.Sprintf(`%s:{"genre":%s,"listener_peak":0,"listeners":0,"listenurl":%s,`+
			`"server_description":"Unspecified description","server_name":%s,%s"content-type":"%s"%s}`,
			jsonText(l.name(m)), jsonText(m.genre()), jsonText(l.base+l.name(m)), jsonText(m.name()), m.started,
			m.Codec.contentType(), publicTitleJSON(m)))
	}
	if sources != nil {
		b = fmt.Appendf(b, `,"source":{%s}`, strings.Join(sources, ","))
	}
	return string(b) + "}]"
}

func publicTitleJSON(m *mount) string {
	artist, title := m.pageTitle(Icecast25, time.Now())
	if title == "" {
		return ""
	}
	var comments []string
	for _, c := range publicComments(m, artist, title) {
		comments = append(comments, `"`+c.key+`":`+jsonText(c.value))
	}
	return fmt.Sprintf(`,"display-title":%s,"playlist":{"playlist":{"track":[{"title":%s},{"title":%[1]s}]}},"metadata":{%[3]s}`,
		jsonText(title), jsonText(track{}.neighbour(-1).text), strings.Join(comments, ","))
}

type comment struct{ key, value string }

func publicComments(m *mount, artist, title string) []comment {
	switch {
	case !m.Codec.isOgg():
		return []comment{{"x_icy_title", title}}
	case artist == "":
		return []comment{{"title", title}}
	}
	return []comment{{"artist", artist}, {"title", title}}
}

func (l listing) publicStatsXML() string {
	var b strings.Builder
	b.WriteString("<?xml version=\"1.0\"?>\n<icestats><modules/>" + element("host", l.host) + element("server_id", icecastVersion(l.kind)))
	for _, m := range l.mounts {
		b.WriteString(`<source mount="` + xmlAttribute(l.name(m)) + `">` +
			element("genre", m.genre()) + element("listeners", "0") + element("listenurl", l.base+l.name(m)) +
			element("server_name", m.name()) + element("content-type", m.Codec.contentType()))
		if artist, title := m.pageTitle(l.kind, time.Now()); title != "" {
			b.WriteString(element("display-title", title) + "<metadata>")
			for _, c := range publicComments(m, artist, title) {
				b.WriteString(element(c.key, c.value))
			}
			b.WriteString("</metadata>")
		}
		b.WriteString("</source>")
	}
	return b.String() + "</icestats>\n"
}

// seven is KH's 7.xsl: the first mount alone, in Latin-1, with numeric references for what that lacks.
func (l listing) seven() string {
	if len(l.mounts) == 0 {
		return ""
	}
	artist, title := l.mounts[0].pageTitle(l.kind, time.Now())
	if artist != "" {
		title = artist + " - " + title
	}
	var text []byte
	for _, r := range xmlText(title) {
		if r <= 0xff {
			text = append(text, byte(r))
		} else {
			text = fmt.Appendf(text, "&#%d;", r)
		}
	}
	return sevenFields(l.mounts[0], string(text)) + "\n"
}

// xspf describes the first mount.
func (l listing) xspf() string {
	m := l.mounts[0]
	artist, title := m.pageTitle(l.kind, time.Now())
	lines := []string{element("location", l.base+l.name(m))}
	if artist != "" {
		lines = append(lines, element("creator", artist))
	}
	if title != "" {
		lines = append(lines, element("title", title))
	}
	lines = append(lines, element("annotation", "Stream Title: "+m.name()+"\nStream Description: Unspecified description\n"+
		"Content Type:"+m.Codec.contentType()+"\nCurrent Listeners: 0\nPeak Listeners: 0\nStream Genre: "+m.genre()))
	return xspfOpening + "  <title/>\n  <creator/>\n  <trackList>\n    <track>\n      " + strings.Join(lines, "\n      ") +
		"\n    </track>\n  </trackList>\n</playlist>\n"
}
