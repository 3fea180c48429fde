// Package musicbrainz gives tracks their recording ids and spelling, from the web service or from the canonical
// dump. It keeps nothing else of either, so all that is stored is core data.
package musicbrainz

import (
	"fmt"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Default is the public service.
const Default = "musicbrainz.org"

const apiPath = "/ws/2"

// ParseSource reads Default, "off" or a mirror's URL, and gives Matcher.URL. That is "" for off.
func ParseSource(text string) (baseURL string, err error) {
	switch text = strings.TrimSpace(text); {
	case text == "" || strings.EqualFold(text, "off"):
		return "", nil
	case strings.EqualFold(text, Default):
		text = "https://" + Default
	case !strings.Contains(text, "://"):
		return "", fmt.Errorf("%q is no MusicBrainz server; give %s, a mirror's URL with http:// or https://, or off", text, Default)
	}
	u, err := streamurl.Parse(text)
	if err != nil {
		return "", err
	}
	base, _, _ := strings.Cut(u.Path()+"/", apiPath+"/")
	return u.At(strings.TrimRight(base, "/") + apiPath).String(), nil
}
