package radiosim

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
	"time"
)

// azuraStation is the mounts that share a shortcode, without the hidden ones.
type azuraStation struct {
	shortcode string
	mounts    []*mount
}

func (s *Server) azuraStations() []azuraStation {
	var stations []azuraStation
	for _, m := range s.mountsUnder("/listen/") {
		shortcode, ok := strings.CutPrefix(azuraPrefix(m.path), "/listen/")
		if !ok || m.Hidden || s.config.NoStatusPage {
			continue
		}
		if len(stations) == 0 || stations[len(stations)-1].shortcode != shortcode {
			stations = append(stations, azuraStation{shortcode: shortcode})
		}
		last := &stations[len(stations)-1]
		last.mounts = append(last.mounts, m)
	}
	return stations
}

// source is the mount whose title stands for the station: the first that is on air.
func (a azuraStation) source() *mount {
	return a.mounts[max(0, slices.IndexFunc(a.mounts, (*mount).listed))]
}

const azuraListeners = `"listeners":{"total":0,"unique":0,"current":0}`

func (a azuraStation) json(r Request) string {
	base := "http://" + r.Host
	if r.TLS {
		base = "https://" + r.Host
	}
	m, now := a.source(), time.Now()
	t := m.track(now)
	if m.OffAir {
		t = newTrack("Station Offline", t.start, 0)
	}
	play := func(t track) string {
		id := fmt.Sprintf("%x", md5.Sum([]byte(t.text)))
		return fmt.Sprintf(`"sh_id":%d,"played_at":%d,"duration":%d,"playlist":"default","streamer":"","is_request":false,`+
			`"song":{"id":"%s","art":%s,"custom_fields":[],"text":%s,"artist":%s,"title":%s,"album":"","genre":"","isrc":"","lyrics":""}`,
			t.start.Unix()%1e7, t.start.Unix(), t.seconds(), id, jsonText(base+"/api/station/"+a.shortcode+"/art/"+id[:24]+".jpg"),
			jsonText(t.text), jsonText(t.artist), jsonText(t.title))
	}
	playing := "null"
	if elapsed := int(now.Sub(t.start) / time.Second); t.text != "" {
		playing = fmt.Sprintf(`{%s,"elapsed":%d,"remaining":%d}`, play(t), elapsed, max(0, t.seconds()-elapsed))
	}
	return fmt.Sprintf(`{"station":%s,%s,"live":{"is_live":false,"streamer_name":"","broadcast_start":null,"art":null},`+
		`"now_playing":%s,"playing_next":{%s},"song_history":[%s],"is_online":%t,"cache":null}`,
		a.description(base), azuraListeners, playing, play(t.neighbour(1)),
		t.history(5, func(t track) string { return "{" + play(t) + "}" }), !m.OffAir)
}

func (a azuraStation) description(base string) string {
	mounts := make([]string, len(a.mounts))
	for i, m := range a.mounts {
		name := jsonText(strings.TrimPrefix(m.path, "/listen/"+a.shortcode))
		mounts[i] = fmt.Sprintf(`{"id":%d,"name":%s,"url":%s,"bitrate":%d,"format":%s,%s,"path":%[2]s,"is_default":%[7]t}`,
			m.order, name, jsonText(base+m.path), m.bitrate(), jsonText(m.format()), azuraListeners, i == 0)
	}
	first, public := a.mounts[0], base+"/public/"+a.shortcode
	return fmt.Sprintf(`{"id":%d,"name":%s,"shortcode":%s,"description":"","frontend":"icecast","backend":"liquidsoap",`+
		`"timezone":"UTC","listen_url":%s,"url":"","public_player_url":%s,"playlist_pls_url":%s,"playlist_m3u_url":%s,`+
		`"is_public":true,"mounts":[%s],"remotes":[],"hls_enabled":false,"hls_is_default":false,"hls_url":null,"hls_listeners":0}`,
		first.order, jsonText(first.name()), jsonText(a.shortcode), jsonText(base+first.path), jsonText(public),
		jsonText(public+"/playlist.pls"), jsonText(public+"/playlist.m3u"), strings.Join(mounts, ","))
}

func (m *mount) format() string {
	if m.Codec == "" {
		return "mp3"
	}
	return strings.ToLower(string(m.Codec))
}
