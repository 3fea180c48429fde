package radiosim

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// statusJSON writes status-json.xsl as Icecast 2.4.4 does, faults included.
func (s *Server) statusJSON(r Request) string {
	_, query, _ := strings.Cut(r.Target, "?")
	values, _ := url.ParseQuery(query) // a malformed query filters nothing
	only := values.Get("mount")
	host := cmp.Or(s.config.Hostname, "localhost")
	base := "http://" + host + ":" + strconv.Itoa(int(r.Local.Port()))

	var listed []*mount
	for _, m := range s.mounts {
		if !m.Hidden && !m.OffAir && (only == "" || only == s.listedPath(m)) {
			listed = append(listed, m)
		}
	}
	var b statusWriter
	b.Grow(256 + 448*len(listed))
	b.WriteString(`{"icestats":{"admin":"icemaster@localhost",`)
	b.field("host", host)
	b.WriteString(`"location":"Earth","server_id":"Icecast 2.4.4",` + startFields("server_start", s.started))
	opening, closing := `"source":[`, "]}}"
	switch len(listed) {
	case 0:
		opening, closing = `"dummy":null`, "}}"
	case 1:
		opening, closing = `"source":`, "}}"
	}
	b.WriteString(opening)
	for i, m := range listed {
		if i > 0 {
			b.WriteByte(',')
		}
		b.source(m, base+s.listedPath(m))
	}
	b.WriteString(closing)
	return b.String()
}

func (s *Server) listedPath(m *mount) string {
	return strings.TrimPrefix(m.path, s.config.StatusPrefix)
}

func startFields(key string, t time.Time) string {
	t = t.UTC()
	return `"` + key + `":"` + t.Format(time.RFC1123Z) + `","` + key + `_iso8601":"` + t.Format("2006-01-02T15:04:05-0700") + `",`
}

func (b *statusWriter) source(m *mount, listenURL string) {
	artist, title := m.pageTitle(time.Now())
	b.WriteByte('{')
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
	if m.titled && !m.NoMetadata && m.Codec != Opus {
		b.field("title", title)
	}
	b.WriteString(`"dummy":null}`)
}

func (m *mount) pageTitle(now time.Time) (artist, title string) {
	title = m.titleAt(now)
	switch {
	case m.NoMetadata || m.Codec == Opus:
		return "", ""
	case m.Codec == Vorbis:
		return splitTitle(title)
	case !m.UTF8:
		title = fromLatin1(title)
	case !utf8.ValidString(title):
		title = m.lastValid
	}
	title, _, _ = strings.Cut(title, "';")
	return "", title
}

func fromLatin1(raw string) string {
	text := make([]byte, 0, 2*len(raw))
	for i := range len(raw) {
		text = utf8.AppendRune(text, rune(raw[i]))
	}
	return string(text)
}
