package reader

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Icecast reads status-json.xsl, including the invalid JSON that real servers send.
// A page that is cut off or damaged gives an error and no mounts.
func Icecast(body []byte) ([]Mount, error) {
	s := &scanner{data: bytes.TrimPrefix(body, []byte("\ufeff"))}
	if !s.accept('{') || s.peek() != '"' || string(s.key()) != "icestats" {
		return nil, ErrNotStatus
	}
	if s.peek() == '"' {
		return nil, ErrNotReady
	}
	var mounts []Mount
	s.expect('{')
	for s.more('}') {
		switch key := s.key(); {
		case string(key) == "source" && s.accept('['):
			for s.more(']') {
				mounts = appendMount(mounts, s)
			}
		case string(key) == "source":
			mounts = appendMount(mounts, s)
		default:
			s.value()
		}
	}
	for s.more('}') {
		s.key()
		s.value()
	}
	if s.err != nil {
		return nil, s.err
	}
	blankRivals(mounts)
	return mounts, nil
}

func appendMount(mounts []Mount, s *scanner) []Mount {
	if !s.accept('{') {
		s.value()
		return mounts
	}
	var listenURL, name, artist, title, playing token
	// Some versions leave out the closing brace of a mount whose last field is hidden.
	for s.more('}') && s.peek() != '{' && s.peek() != ']' {
		switch key, value := s.key(), s.value(); string(key) {
		case "listenurl":
			listenURL = value
		case "server_name":
			name = value
		case "artist":
			artist = value
		case "title":
			title = value
		case "yp_currently_playing":
			playing = value
		}
	}
	mount := Mount{Path: mountPath(listenURL.text()), Name: name.text(), Raw: joinTitle(artist.text(), title.text())}
	// yp_currently_playing can lag, so it counts only where it stands alone or adds the artist to the title.
	if full := playing.text(); full != "" && (title == nil || mount.Raw != "" && strings.HasSuffix(full, " - "+mount.Raw)) {
		mount.Raw = full
	}
	if mount.Path == "" {
		return mounts
	}
	return append(mounts, mount)
}

// mountPath drops the host, which is the configured one and means nothing.
func mountPath(listenURL string) string {
	if _, rest, ok := strings.Cut(listenURL, "://"); ok {
		listenURL = rest
	}
	start := strings.IndexByte(listenURL, '/')
	if start < 0 {
		return ""
	}
	path, _, _ := strings.Cut(listenURL[start:], "?")
	return unescape(path)
}

func unescape(path string) string {
	if decoded, err := url.PathUnescape(path); err == nil {
		return decoded
	}
	return path
}

func filterMount(page streamurl.URL, m Mount) streamurl.URL {
	if page.Target != page.Path() {
		return streamurl.URL{}
	}
	return page.At(page.Target + "?mount=" + escapeMount(m.Path))
}

// blankRivals removes the titles of mounts that claim one path and disagree, as either could be another station's.
func blankRivals(mounts []Mount) {
	titles := make(map[string]string, len(mounts))
	for _, m := range mounts {
		if other, seen := titles[m.Path]; seen && other != m.Raw {
			m.Raw = ""
		}
		titles[m.Path] = m.Raw
	}
	if len(titles) < len(mounts) {
		for i := range mounts {
			mounts[i].Raw = titles[mounts[i].Path]
		}
	}
}
