package reader

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Software is the kind of server behind a stream, as far as its answer tells.
type Software string

// The kinds. Proxies hide the Server header, so an unknown one may well be Icecast.
const (
	Unknown      Software = ""
	IcecastOld   Software = "Icecast"
	IcecastNew   Software = "Icecast 2.5"
	Shoutcast1   Software = "SHOUTcast 1"
	Shoutcast2   Software = "SHOUTcast 2"
	RocketServer Software = "Rocket Streaming Audio Server"
)

// Identify reads the head of a stream's answer.
func Identify(proto string, header http.Header) Software {
	switch says := strings.ToLower(header.Get("Icy-Notice2") + header.Get("Server")); {
	case strings.Contains(says, "shoutcast") && !strings.Contains(says, " v1."):
		return Shoutcast2
	case strings.Contains(says, "shoutcast"), proto == "ICY":
		return Shoutcast1
	case strings.Contains(says, "rocketstreamingserver"):
		return RocketServer
	case strings.Contains(says, "icecast 2.5"), strings.Contains(says, "icecast 2.4.99"):
		return IcecastNew
	case strings.Contains(says, "icecast"):
		return IcecastOld
	}
	return Unknown
}

var azuraMount = regexp.MustCompile(`^(.*)/listen/([\w-]+)/[^/]+$`)

// Guess lists the endpoints that may have a stream's title, the cheapest and likeliest first. The stream was
// read by method, and came from the last URL on the way.
func Guess(way []streamurl.URL, software Software, method string) (pages []streamurl.URL) {
	add := func(urls ...streamurl.URL) {
		for _, u := range urls {
			if !u.IsZero() && !slices.Contains(pages, u) {
				pages = append(pages, u)
			}
		}
	}
	for _, u := range way {
		if len(pages) == 0 {
			add(platformAPI(u))
		}
	}
	stream := way[len(way)-1]
	mount, _, _ := strings.Cut(stream.Path(), ";")
	// Behind a proxy, the server's root is the mount's folder.
	folder := strings.TrimSuffix(path.Dir(mount), "/") + "/"
	root, near := func(name string) streamurl.URL { return stream.At("/" + name) }, func(name string) streamurl.URL { return stream.At(folder + name) }
	const status, statistics, public = "status-json.xsl", "statistics?json=1", "admin/publicstats.json"
	switch azura := azuraMount.FindStringSubmatch(mount); {
	case method == methodHLS:
	case software == Shoutcast1:
		add(near("7.html"))
	case software == Shoutcast2 && StreamID(mount) > 0:
		add(root(statistics), root("stats?sid="+strconv.Itoa(StreamID(mount))))
	case software == Shoutcast2:
		add(root(statistics), near(statistics), near("stats?sid=1"))
	case software == RocketServer:
		add(root("health"), near("health"), root(status))
	case azura != nil && software == Unknown:
		add(stream.At(azura[1]+"/api/nowplaying_static/"+azura[2]+".txt"), near(status), root(status))
	case software == IcecastNew && method == methodOgg:
		add(root(public), near(public))
	case software == IcecastNew:
		add(root(status), near(status), root(public), near(public))
	case software == IcecastOld && method != methodOgg:
		add(root(status), near(status), stream.At(mount+".xspf"))
	default:
		add(root(status), near(status))
	}
	return pages
}

// MountAt is a stream's path as the server behind page knows it, which is without a proxy's prefix.
func MountAt(page, stream streamurl.URL) string {
	mount, _, _ := strings.Cut(stream.Path(), ";")
	prefix := path.Dir(page.Path())
	switch name := path.Base(page.Path()); {
	case name == "publicstats.json":
		prefix = path.Dir(prefix)
	case path.Ext(name) == ".xspf":
		prefix = "/"
	}
	if prefix != "/" && strings.HasPrefix(mount, prefix+"/") {
		mount = mount[len(prefix):]
	}
	return unescape(mount)
}
