package reader

import (
	"cmp"
	"encoding/json"
	"strings"
)

// publicStats reads Icecast 2.5's /admin/publicstats.json: an identification, and then the statistics.
func publicStats(body []byte) ([]Mount, error) {
	parts, err := decodeJSON[[]json.RawMessage](body)
	if err != nil || len(parts) != 2 {
		return nil, ErrNotStatus
	}
	stats, err := decodeJSON[struct {
		Source map[string]struct {
			Name     text `json:"server_name"`
			Display  text `json:"display-title"`
			Metadata struct{ Artist, Title text }
		}
	}](parts[1])
	var mounts []Mount
	for path, s := range stats.Source {
		// The display title of an Ogg mount lacks the artist.
		raw := joinTitle(string(s.Metadata.Artist), string(cmp.Or(s.Metadata.Title, s.Display)))
		if strings.HasPrefix(path, "/") {
			mounts = append(mounts, Mount{Path: path, Name: string(s.Name), Raw: raw})
		}
	}
	return mounts, err
}
