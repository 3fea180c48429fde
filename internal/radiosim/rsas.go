package radiosim

import (
	"fmt"
	"strings"
	"time"
)

type rsas struct{ web }

func (d rsas) ownPage(s *Server, path string, _ Request) (page, bool) {
	name, ok := strings.CutSuffix(path, "/health")
	mounts := s.mounts
	if name != "" {
		mounts = []*mount{s.mount(name)}
	}
	switch {
	case !ok || s.config.NoStatusPage:
		return page{}, false
	case s.config.HealthPassword:
		return d.refuse(needsPassword), true
	case name != "" && !mounts[0].listed():
		return page{}, false
	}
	var members []string
	for _, m := range mounts {
		if m.listed() {
			members = append(members, fmt.Sprintf(`%s:{"format":{"bitrate":%d,"channels":2,"content_type":"%s","codec":%s,"samplerate":44100},`+
				`"listener_count":0,"metadata":{"now_playing":%s}}`,
				jsonText(m.path), m.bitrate(), m.Codec.contentType(), jsonText(strings.ToUpper(m.format())), jsonText(asUTF8(m.published(time.Now())))))
		}
	}
	body := fmt.Sprintf(`{"last_config_reload":%d,"mounts":{%s},"total_listener_count":0,"total_source_count":%d}`,
		s.started.Unix(), strings.Join(members, ","), len(members))
	return Text("application/json", body).page(d.frame()), true
}
