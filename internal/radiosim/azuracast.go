package radiosim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

const azuraRobots = "User-agent: *\nDisallow: /\nAllow: /public/\n"

// azuraCast is nginx in front of a PHP application and of one KH server for each station.
type azuraCast struct{ web }

func (d azuraCast) refuse(why refusal) page {
	if why != mountFull && why != serverFull {
		return d.web.refuse(why)
	}
	return Response{Status: http.StatusForbidden, Reason: khReason(why)}.page(d.frame())
}

// azuraPrefix is the "/listen/{shortcode}" or "/radio/{port}" that a path lies under, or "".
func azuraPrefix(path string) string {
	parts := strings.SplitN(path, "/", 4)
	if len(parts) < 4 || parts[1] != "listen" && parts[1] != "radio" || parts[2] == "" {
		return ""
	}
	return "/" + parts[1] + "/" + parts[2]
}

func (s *Server) mountsUnder(prefix string) []*mount {
	from, _ := s.findMount(prefix)
	to := from
	for to < len(s.mounts) && strings.HasPrefix(s.mounts[to].path, prefix) {
		to++
	}
	return s.mounts[from:to]
}

func (d azuraCast) ownPage(s *Server, path string, r Request) (page, bool) {
	prefix := azuraPrefix(path)
	switch {
	case path == "/robots.txt":
		return Text("text/plain", azuraRobots).page(d.frame()), true
	case strings.HasPrefix(path, "/api/nowplaying_static/"):
		return d.staticFile(s, strings.TrimPrefix(path, "/api/nowplaying_static/"), r), true
	case strings.HasPrefix(path, "/api/"):
		response := azuraAPI(s, path, r)
		response.Header["X-Robots-Tag"] = []string{"noindex, nofollow"}
		return response.page(d.frame()), true
	case prefix != "" && path == prefix+"/status-json.xsl" && !s.config.NoStatusPage && !s.config.NoStatusJSON:
		if mounts := s.mountsUnder(prefix + "/"); len(mounts) > 0 {
			return Text(icecastJSON, s.list(r, prefix, mounts, r.param("mount")).statusJSON()).page(d.frame()), true
		}
	}
	return page{}, false
}

func azuraAPI(s *Server, path string, r Request) Response {
	stations := s.azuraStations()
	if path == "/api/nowplaying" && !s.config.NoStatusPage {
		all := make([]string, len(stations))
		for i, station := range stations {
			all[i] = station.json(r)
		}
		return Text("application/json", "["+strings.Join(all, ",")+"]")
	}
	if i := slices.IndexFunc(stations, func(a azuraStation) bool { return path == "/api/nowplaying/"+a.shortcode }); i >= 0 {
		return Text("application/json", stations[i].json(r))
	}
	missing := Text("application/json", `{"code":404,"type":"NotFoundException","message":"Record not found.","success":false}`)
	missing.Status = http.StatusNotFound
	return missing
}

// staticFile comes from nginx, so it has no X-Robots-Tag.
func (d azuraCast) staticFile(s *Server, name string, r Request) page {
	for _, station := range s.azuraStations() {
		switch name {
		case station.shortcode + ".txt":
			m := station.source()
			return Text("text/plain", cmp.Or(asUTF8(m.published(time.Now())), m.name())).page(d.frame())
		case station.shortcode + ".json":
			var pretty bytes.Buffer
			if json.Indent(&pretty, []byte(station.json(r)), "", "    ") == nil {
				return Text("application/json", pretty.String()).page(d.frame())
			}
		}
	}
	return d.refuse(notFound)
}
