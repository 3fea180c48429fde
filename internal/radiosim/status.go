package radiosim

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// listing is what one Icecast shows on its pages.
type listing struct {
	kind    Kind
	started time.Time
	host    string
	base    string // of every listenurl
	prefix  string // which a proxy puts before each mount's name
	mounts  []*mount
}

// list takes the public ones of mounts, or just the one whose name is only.
func (s *Server) list(r Request, prefix string, mounts []*mount, only string) listing {
	l := listing{kind: s.kind, started: s.started, host: cmp.Or(s.config.Hostname, "localhost"), prefix: prefix}
	l.base = "http://" + l.host + ":" + strconv.Itoa(int(r.Local.Port()))
	for _, m := range mounts {
		if m.listed() && (only == "" || only == l.name(m)) {
			l.mounts = append(l.mounts, m)
		}
	}
	return l
}

func (l listing) name(m *mount) string { return strings.TrimPrefix(m.path, l.prefix) }

// statusJSON writes status-json.xsl as Icecast's style sheet does, faults included.
func (l listing) statusJSON() string {
	var b statusWriter
	b.Grow(256 + 448*len(l.mounts))
	b.WriteString(`{"icestats":{"admin":"icemaster@localhost",`)
	b.field("host", l.host)
	b.WriteString(`"location":"Earth","server_id":"` + icecastVersion(l.kind) + `",` + startFields("server_start", l.started))
	opening, closing := `"source":[`, "]}}"
	switch len(l.mounts) {
	case 0:
		opening, closing = `"dummy":null`, "}}"
	case 1:
		opening, closing = `"source":`, "}}"
	}
	b.WriteString(opening)
	for i, m := range l.mounts {
		if i > 0 {
			b.WriteByte(',')
		}
		b.source(l.kind, m, l.base+l.name(m))
	}
	b.WriteString(closing)
	return b.String()
}

func startFields(key string, t time.Time) string {
	t = t.UTC()
	return `"` + key + `":"` + t.Format(time.RFC1123Z) + `","` + key + `_iso8601":"` + t.Format("2006-01-02T15:04:05-0700") + `",`
}

func (b *statusWriter) source(kind Kind, m *mount, listenURL string) {
	artist, title := m.pageTitle(kind, time.Now())
	b.WriteByte('{')
	if m.Codec == FLAC {
		b.field("FLAC_version", "1.0")
	}
	if artist != "" {
		b.field("artist", artist)
	}
	if m.Password {
		b.field("authenticator", "htpasswd")
	}
	if m.Bitrate != 0 {
		b.field("bitrate", strconv.Itoa(m.Bitrate))
	}
	b.field("genre", m.genre())
	b.WriteString(`"listener_peak":0,"listeners":0,`)
	b.field("listenurl", listenURL)
	if title != "" && (kind == IcecastKH || kind == AzuraCast) {
		b.field("metadata_updated", m.since(time.Now()).UTC().Format("02/Jan/2006:15:04:05 -0700"))
	}
	b.WriteString(`"server_description":"Unspecified description",`)
	b.field("server_name", m.name())
	b.field("server_type", m.Codec.contentType())
	b.WriteString(m.started)
	switch m.Codec {
	case Vorbis:
		b.field("subtype", "Vorbis")
	case Opus:
		b.field("subtype", "Opus")
	}
	if (m.titled || title != "") && m.parsedBy(kind) {
		b.field("title", title)
	}
	b.WriteString(`"dummy":null}`)
}

// pageTitle is the title as this kind of Icecast holds it: in two parts for Ogg, otherwise in one.
func (m *mount) pageTitle(kind Kind, now time.Time) (artist, title string) {
	title = m.published(now)
	switch {
	case !m.parsedBy(kind):
		return "", ""
	case m.Codec.isOgg():
		return splitTitle(title)
	case !m.UTF8 && (kind == Icecast || kind == Icecast25):
		title = fromLatin1(title)
	case !utf8.ValidString(title):
		title = m.lastValid
	}
	title, _, _ = strings.Cut(title, "';")
	return "", title
}

func (m *mount) parsedBy(kind Kind) bool {
	return !m.NoMetadata && (kind == Icecast25 || m.Codec != Opus && m.Codec != FLAC)
}
