package streamurl

import (
	"net/url"
	"slices"
	"strings"
)

// Stream names the stream behind u, leaving out what varies between listings of one stream: the scheme,
// tokens and tracking in the query, and SHOUTcast's "/;" for browsers. An opt-out of a URL covers this much,
// so where it is unsure it takes in more, not less.
func (u URL) Stream() string {
	path, query, _ := strings.Cut(u.Target, "?")
	path, _, _ = strings.Cut(path, ";")
	if plain, err := url.PathUnescape(path); err == nil && plain != path {
		path = (&url.URL{Path: plain}).EscapedPath()
	}
	name := u.Authority() + "/" + strings.Trim(path, "/")

	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		if key, _, _ := strings.Cut(pair, "="); selectsStream(key) && pair != "sid=1" {
			kept = append(kept, pair)
		}
	}
	if kept == nil {
		return name
	}
	slices.Sort(kept)
	return name + "?" + strings.Join(kept, "&")
}

// selectsStream knows the query keys by which redirectors and proxies pick one of their stations.
func selectsStream(key string) bool {
	switch strings.ToLower(key) {
	case "channel", "gs", "host", "i", "id", "ip", "key", "m3u", "mount", "mp", "name", "port", "puerto",
		"q", "radio", "rid", "s", "server", "sid", "station", "stream", "u", "uri", "url":
		return true
	}
	return false
}
