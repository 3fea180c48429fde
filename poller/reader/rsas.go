package reader

import "github.com/tuneping/tuneping/store/streamurl"

type rsasMount struct {
	Metadata *struct {
		NowPlaying text `json:"now_playing"`
	}
}

func (m rsasMount) title() string {
	if m.Metadata == nil {
		return ""
	}
	return string(m.Metadata.NowPlaying)
}

// rsasHealth reads /health of Rocket Streaming Audio Server, or a mount's own, with or without the list around it.
func rsasHealth(body []byte) ([]Mount, error) {
	health, err := decodeJSON[struct {
		rsasMount
		Mounts map[string]rsasMount
	}](body)
	switch {
	case err != nil || health.Mounts == nil && health.Metadata == nil:
		return nil, ErrNotStatus
	case health.Mounts == nil:
		return []Mount{{Raw: health.title(), Sole: true}}, nil
	}
	var mounts []Mount
	for path, m := range health.Mounts {
		mounts = append(mounts, Mount{Path: path, Raw: m.title()})
	}
	return mounts, nil
}

func mountHealth(page streamurl.URL, m Mount) streamurl.URL {
	if len(m.Path) < 2 {
		return streamurl.URL{}
	}
	return beside(page, escapeMount(m.Path[1:])+"/health")
}
