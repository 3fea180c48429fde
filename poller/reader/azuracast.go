package reader

import "bytes"

type azuraStation struct {
	Station *struct {
		Name   text
		Mounts []struct{ URL text }
	}
	Online     *bool `json:"is_online"`
	NowPlaying struct {
		Song struct{ Text text }
	} `json:"now_playing"`
}

// azuraCast reads /api/nowplaying, for one station or for all.
func azuraCast(body []byte) ([]Mount, error) {
	sole := !bytes.HasPrefix(bytes.TrimSpace(body), []byte("["))
	if sole {
		body = bytes.Join([][]byte{{'['}, body, {']'}}, nil)
	}
	stations, err := decodeJSON[[]azuraStation](body)
	var mounts []Mount
	for _, s := range stations {
		if s.Station == nil {
			return nil, ErrNotStatus
		}
		m := Mount{Name: string(s.Station.Name), Raw: string(s.NowPlaying.Song.Text), Sole: sole}
		switch {
		case s.Online != nil && !*s.Online:
		case sole:
			mounts = append(mounts, m)
		default:
			for _, mount := range s.Station.Mounts {
				m.Path = mountPath(string(mount.URL))
				mounts = append(mounts, m)
			}
		}
	}
	return mounts, err
}

// azuraText reads /api/nowplaying_static/<station>.txt.
func azuraText(body []byte) ([]Mount, error) {
	if string(bytes.TrimSpace(body)) == "Station Offline" {
		return nil, nil
	}
	return plainText(body)
}
