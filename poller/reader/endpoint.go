package reader

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Caps on a status endpoint that lists a whole server, and on one that tells of one stream.
const (
	MaxPageBytes   = 4 << 20
	maxSingleBytes = 256 << 10
	// Decoding a page of nothing but empty items would take hundreds of MB.
	maxItems    = 100_000
	maxXMLBytes = 512 << 10
)

// Answers of a status endpoint that list no mounts.
var (
	ErrNotStatus = errors.New("the answer is not a status page")
	ErrNotReady  = errors.New("the server is still starting")
	ErrTooLarge  = errors.New("the status page is too large")
)

// Mount is one stream on a status endpoint.
type Mount struct {
	Path string // percent-decoded
	ID   int    // SHOUTcast's stream id, or 0
	Name string
	Raw  string // the title as published; empty when there is none
	// Sole marks the one entry of an endpoint that speaks of one stream, whichever that is.
	Sole bool
}

// Endpoint is one kind of status endpoint.
type Endpoint struct {
	Method string
	Read   func(io.Reader) ([]Mount, error)
	// One, where it is set, narrows the endpoint to one mount. It gives the zero URL when it cannot.
	One func(page streamurl.URL, m Mount) streamurl.URL
	// OneBytes is about what such a read costs.
	OneBytes int
	// Direct means that a redirect is the server's way of saying that the page is hidden.
	Direct bool
	// MayBeAudio means that servers without this page answer with the stream.
	MayBeAudio bool
	// OwnNoIndex means that the software sends X-Robots-Tag here without the operator asking it to.
	OwnNoIndex bool
	// NameForBlank means that the station's name stands in where there is no song.
	NameForBlank bool
	// Platform marks a hosting platform's API, whose shape is known only at second hand.
	Platform bool
}

// EndpointAt tells the kind from the URL. An unknown one is taken for Icecast's page under another name.
func EndpointAt(u streamurl.URL) Endpoint {
	if p := platformOfAPI(u); p != nil {
		return Endpoint{Method: p.method, Read: p.read, OwnNoIndex: true, Platform: true}
	}
	page, single := capped(MaxPageBytes), capped(maxSingleBytes)
	switch name, azura := path.Base(u.Path()), strings.Contains(u.Path(), "/api/nowplaying"); {
	case azura && path.Ext(name) == ".txt":
		return Endpoint{Method: "azuracast", Read: single(azuraText), NameForBlank: true}
	case azura:
		return Endpoint{Method: "azuracast", Read: page(azuraCast), OwnNoIndex: !strings.Contains(u.Path(), "_static/")}
	case name == "publicstats.json":
		return Endpoint{Method: "icecast", Read: page(publicStats)}
	case path.Ext(name) == ".xspf":
		return Endpoint{Method: "icecast", Read: single(mountXSPF)}
	case name == "7.html", name == "7.xsl":
		return Endpoint{Method: "shoutcast", Read: single(sevenHTML), Direct: true, MayBeAudio: true}
	case name == "statistics":
		return Endpoint{Method: "shoutcast", Read: page(shoutcastStats), One: currentSong, OneBytes: 350, Direct: true}
	case name == "stats":
		return Endpoint{Method: "shoutcast", Read: single(shoutcastStats), Direct: true}
	case name == "currentsong":
		return Endpoint{Method: "shoutcast", Read: single(shoutcastText), Direct: true}
	case name == "health":
		return Endpoint{Method: "rsas", Read: page(rsasHealth), One: mountHealth, OneBytes: 600}
	case path.Ext(name) == ".txt":
		return Endpoint{Method: "text", Read: single(plainText)}
	}
	return Endpoint{Method: "icecast", Read: page(Icecast), One: filterMount, OneBytes: 1100}
}

// capped gives a parser the whole body, unless that is over limit.
func capped(limit int) func(parse func([]byte) ([]Mount, error)) func(io.Reader) ([]Mount, error) {
	return func(parse func([]byte) ([]Mount, error)) func(io.Reader) ([]Mount, error) {
		return func(r io.Reader) ([]Mount, error) {
			body, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
			size, body := len(body), bytes.TrimPrefix(body, []byte("\ufeff"))
			switch {
			case size > limit, size > maxItems && items(body) > maxItems:
				return nil, ErrTooLarge
			case err != nil:
				return nil, err
			}
			return parse(body)
		}
	}
}

// plainText reads an answer that is nothing but a title.
func plainText(body []byte) ([]Mount, error) {
	text := strings.TrimSpace(string(body))
	if len(text) > maxComment || strings.Contains(text, "\n") || strings.ContainsFunc(text, isBinary) ||
		strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") || strings.HasPrefix(text, `{"`) {
		return nil, ErrNotStatus
	}
	return []Mount{{Raw: text, Sole: true}}, nil
}

func escapeMount(mount string) string {
	return strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(mount))
}

// beside is another endpoint in the same folder.
func beside(page streamurl.URL, name string) streamurl.URL {
	return page.At(strings.TrimSuffix(path.Dir(page.Path()), "/") + "/" + name)
}
