package radiosim

import (
	"slices"
	"strings"
	"time"
)

// Platform is a hosting service that publishes titles on a host apart from its streams.
type Platform int

// The platforms.
const (
	Zeno Platform = iota
	Triton
	LautFM
	RadioCo
	Radiojar
	Live365
	SomaFM
)

// platformURLs has "{id}" in its paths where a station's id goes.
type platformURLs struct{ apiHost, apiPath, streamHost, streamPath string }

func (p Platform) urls() platformURLs {
	return [...]platformURLs{
		Zeno:     {"api.zeno.fm", "/mounts/metadata/subscribe/{id}", "stream.zeno.fm", "/{id}"},
		Triton:   {"np.tritondigital.com", "/public/nowplaying", "playerservices.streamtheworld.com", "/api/livestream-redirect/{id}.mp3"},
		LautFM:   {"api.laut.fm", "/station/{id}/current_song", "stream.laut.fm", "/{id}"},
		RadioCo:  {"public.radio.co", "/stations/{id}/status", "streaming.radio.co", "/{id}/listen"},
		Radiojar: {"www.radiojar.com", "/api/stations/{id}/now_playing/", "stream.radiojar.com", "/{id}"},
		Live365:  {"api.live365.com", "/station/{id}", "streaming.live365.com", "/{id}"},
		SomaFM:   {"somafm.com", "/songs/{id}.json", "ice1.somafm.com", "/{id}-128-mp3"},
	}[p]
}

// APIHost is the host name of the platform's API.
func (p Platform) APIHost() string { return p.urls().apiHost }

// StreamHost is a typical host name of the platform's streams.
func (p Platform) StreamHost() string { return p.urls().streamHost }

// StreamPath is a typical path of a station's stream.
func (p Platform) StreamPath(id string) string {
	return strings.Replace(p.urls().streamPath, "{id}", id, 1)
}

// NewPlatformAPI returns a Web server that publishes the titles of the mounts of streams as p does.
// A station's mount is the one at p.StreamPath(id). Triton also finds /{id}_SC, /{id} and .aac, and
// SomaFM any /{id}-{bitrate}-{format}. An unknown or hidden station is a 404.
func NewPlatformAPI(p Platform, streams *Server) *Server {
	s := NewServer(Web)
	s.api = &platformAPI{p, streams}
	return s
}

type platformAPI struct {
	platform Platform
	streams  *Server
}

func (a *platformAPI) page(d web, path string, r Request) (page, bool) {
	id := a.stationID(path, r)
	m := a.station(id)
	switch {
	case m == nil:
		return page{}, false
	case a.platform == Zeno:
		return zenoEvents{a, id}.page(d), true
	}
	return a.platform.document(id, m, m.track(time.Now()), r).page(d.frame()), true
}

func (a *platformAPI) stationID(path string, r Request) string {
	before, after, inPath := strings.Cut(a.platform.urls().apiPath, "{id}")
	if !inPath && path == before {
		return r.param("mountName")
	}
	rest, starts := strings.CutPrefix(path, before)
	if id, ends := strings.CutSuffix(rest, after); inPath && starts && ends {
		return id
	}
	return ""
}

func (a *platformAPI) station(id string) *mount {
	if id == "" {
		return nil
	}
	s := a.streams
	s.mu.RLock()
	defer s.mu.RUnlock()
	candidates := []*mount{s.mount(a.platform.StreamPath(id))}
	switch {
	case a.platform == Triton && !strings.HasSuffix(id, "_SC"):
		for _, path := range []string{"/api/livestream-redirect/" + id + ".aac", "/" + id + "_SC", "/" + id, "/" + id + ".mp3", "/" + id + ".aac"} {
			candidates = append(candidates, s.mount(path))
		}
	case a.platform == SomaFM:
		for _, m := range s.mountsUnder("/" + id + "-") {
			if strings.Count(m.path[len(id)+1:], "-") == 2 {
				candidates = append(candidates, m)
			}
		}
	}
	if i := slices.IndexFunc(candidates, func(m *mount) bool { return m != nil && !m.Hidden }); i >= 0 {
		return candidates[i]
	}
	return nil
}
