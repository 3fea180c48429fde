package reader

import (
	"bufio"
	"encoding/xml"
	"io"
	"regexp"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// platform is a hosting service that publishes titles apart from its streams.
type platform struct {
	method string
	domain string         // of its streams
	id     *regexp.Regexp // finds the station in a stream's path
	// The API, with "{id}" in its target.
	host, target string
	read         func(io.Reader) ([]Mount, error)
}

var platforms = []platform{
	{"zeno", "zeno.fm", regexp.MustCompile(`^/([a-z0-9]+)(?:\.\w+)?$`),
		"api.zeno.fm", "/mounts/metadata/subscribe/{id}", firstEvent("streamTitle")},
	{"triton", "streamtheworld.com", regexp.MustCompile(`^/(?:api/livestream-redirect/|pls/)?(\w+?)(?:_SC)?(?:\.\w+)?$`),
		"np.tritondigital.com", "/public/nowplaying?mountName={id}&numberToFetch=1&eventType=track", capped(maxSingleBytes)(triton)},
	{"laut.fm", "stream.laut.fm", regexp.MustCompile(`^/([\w-]+)(?:\.\w+)?$`),
		"api.laut.fm", "/station/{id}/current_song", fields("artist.name", "title")},
	{"radio.co", "radio.co", regexp.MustCompile(`^/(\w+)/(?:listen|low)(?:\.\w+)?$`),
		"public.radio.co", "/stations/{id}/status", fields("", "current_track.title")},
	{"radiojar", "radiojar.com", regexp.MustCompile(`^/([a-z0-9]+)(?:\.\w+)?$`),
		"www.radiojar.com", "/api/stations/{id}/now_playing/", fields("artist", "title")},
	{"live365", "live365.com", regexp.MustCompile(`^/([a-z0-9]+)(?:_\d)?$`),
		"api.live365.com", "/station/{id}", fields("current-track.artist", "current-track.title")},
	{"somafm", "somafm.com", regexp.MustCompile(`^/([a-z0-9]+)-\d+-\w+$`),
		"somafm.com", "/songs/{id}.json", fields("songs.0.artist", "songs.0.title")},
}

// platformAPI is where a platform publishes the titles of this stream, or the zero URL.
func platformAPI(stream streamurl.URL) streamurl.URL {
	for _, p := range platforms {
		if stream.Host == p.domain || strings.HasSuffix(stream.Host, "."+p.domain) {
			if id := p.id.FindStringSubmatch(stream.Path()); id != nil {
				return streamurl.URL{Scheme: "https", Host: p.host, Port: 443, Target: strings.Replace(p.target, "{id}", id[1], 1)}
			}
		}
	}
	return streamurl.URL{}
}

func platformOfAPI(u streamurl.URL) *platform {
	for i, p := range platforms {
		if start, _, _ := strings.Cut(p.target, "{id}"); u.Host == p.host && strings.HasPrefix(u.Target, start) {
			return &platforms[i]
		}
	}
	return nil
}

// sole lists nothing for a blank title, so that the stream takes over.
func sole(artist, title string) []Mount {
	if raw := joinTitle(artist, title); strings.TrimSpace(raw) != "" {
		return []Mount{{Raw: raw, Sole: true}}
	}
	return nil
}

// fields reads JSON that has the title, and perhaps the artist, at these paths.
func fields(artistAt, titleAt string) func(io.Reader) ([]Mount, error) {
	return capped(maxSingleBytes)(func(body []byte) ([]Mount, error) {
		title, found := dig(body, titleAt)
		if !found {
			return nil, ErrNotStatus
		}
		artist, _ := dig(body, artistAt)
		return sole(artist, title), nil
	})
}

// firstEvent reads server-sent events, which never end, up to the first that has the key.
func firstEvent(key string) func(io.Reader) ([]Mount, error) {
	return func(r io.Reader) ([]Mount, error) {
		events := bufio.NewScanner(io.LimitReader(r, maxComment*4))
		for events.Scan() {
			if data, ok := strings.CutPrefix(events.Text(), "data:"); ok {
				if title, found := dig([]byte(data), key); found {
					return sole("", title), nil
				}
			}
		}
		if events.Err() != nil {
			return nil, events.Err()
		}
		return nil, ErrNotStatus
	}
}

func triton(body []byte) ([]Mount, error) {
	list, err := decodeXML[struct {
		XMLName xml.Name `xml:"nowplaying-info-list"`
		Plays   []struct {
			Properties []struct {
				Name  string `xml:"name,attr"`
				Value string `xml:",chardata"`
			} `xml:"property"`
		} `xml:"nowplaying-info"`
	}](body)
	if err != nil || len(list.Plays) == 0 {
		return nil, err
	}
	values := map[string]string{}
	for _, p := range list.Plays[0].Properties {
		values[p.Name] = p.Value
	}
	return sole(values["track_artist_name"], values["cue_title"]), nil
}
