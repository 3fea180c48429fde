package radiosim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	shoutcastRobots = "User-agent:*\r\nDisallow:/"
	shoutcastXML    = `<?xml version="1.0" encoding="UTF-8" standalone="yes" ?>`
)

func (d shoutcast2) ownPage(s *Server, path string, r Request) (page, bool) {
	switch path {
	case "/robots.txt":
		return Text("text/plain", shoutcastRobots).page(d.frame()), true
	case "/index.html":
		return Text("text/html;charset=utf-8", "<html><body>SHOUTcast Server v"+d.version()+"</body></html>").page(d.frame()), true
	case "/stats", "/currentsong":
	case "/statistics", "/7.html":
		if d.old {
			return page{}, false
		}
	default:
		return page{}, false
	}
	if s.config.NoStatusPage {
		return page{}, false
	}
	return d.statusPage(s, path, r).page(d.frame()), true
}

func (d shoutcast2) statusPage(s *Server, path string, r Request) Response {
	asJSON := r.param("json") == "1" && !d.old
	if path == "/statistics" && !s.config.HideStats {
		return d.statistics(s, asJSON)
	}
	m := s.askedStream(r)
	switch {
	case s.config.HideStats || m == nil || m.Hidden:
		return Redirect("/index.html?sid=1")
	case path == "/currentsong":
		return Text("text/plain;charset=utf-8", s.songTitle(m))
	case path == "/7.html":
		return Text("text/html;charset=utf-8", "<html><body>"+sevenFields(m, s.songTitle(m))+"</body></html>")
	}
	fields := append(s.streamStats(m), d.versionStat())
	if asJSON {
		return Text("application/json;charset=utf-8", "{"+fields.json()+"}")
	}
	return Text("text/xml;charset=utf-8", shoutcastXML+"<SHOUTCASTSERVER>"+fields.xml()+"</SHOUTCASTSERVER>")
}

// askedStream is the one that sid names, or else the only one on air, or else the first.
func (s *Server) askedStream(r Request) *mount {
	if sid, err := strconv.Atoi(r.param("sid")); err == nil {
		return s.mountBySID(sid)
	}
	if active := slices.DeleteFunc(slices.Clone(s.mounts), func(m *mount) bool { return m.OffAir }); len(active) == 1 {
		return active[0]
	}
	return s.mountBySID(1)
}

func (d shoutcast2) statistics(s *Server, asJSON bool) Response {
	mounts := slices.DeleteFunc(slices.Clone(s.mounts), func(m *mount) bool { return m.Hidden })
	slices.SortFunc(mounts, func(a, b *mount) int { return cmp.Compare(a.sid(), b.sid()) })
	var streams []string
	active := 0
	for _, m := range mounts {
		active += m.streamStatus()
		if id := strconv.Itoa(m.sid()); asJSON {
			streams = append(streams, `{"id":`+id+","+s.streamStats(m).json()+"}")
		} else {
			streams = append(streams, `<STREAM id="`+id+`">`+s.streamStats(m).xml()+"</STREAM>")
		}
	}
	totals := stats{
		count("totalstreams", len(mounts)), count("activestreams", active), count("currentlisteners", 0), count("peaklisteners", 0),
		count("maxlisteners", 512), count("uniquelisteners", 0), count("averagetime", 0), d.versionStat(),
	}
	if asJSON {
		return Text("application/json;charset=utf-8", "{"+totals.json()+`,"streams":[`+strings.Join(streams, ",")+"]}")
	}
	return Text("text/xml;charset=utf-8",
		shoutcastXML+"<SHOUTCASTSERVER><STREAMSTATS>"+totals.xml()+strings.Join(streams, "")+"</STREAMSTATS></SHOUTCASTSERVER>")
}

func (d shoutcast2) versionStat() stat {
	return stat{key: "version", value: d.version() + " (posix(linux x64))"}
}

func (s *Server) songTitle(m *mount) string {
	title := asUTF8(m.published(time.Now()))
	if s.config.ThreeSpaces {
		return strings.ReplaceAll(title, " - ", "   ")
	}
	return title
}

func (s *Server) streamStats(m *mount) stats {
	return stats{
		count("currentlisteners", 0), count("peaklisteners", 0), count("maxlisteners", 512), count("uniquelisteners", 0),
		count("averagetime", 0), {key: "servergenre", value: m.genre()}, {key: "serverurl"}, {key: "servertitle", value: m.name()},
		{key: "songtitle", value: s.songTitle(m)}, {key: "nexttitle", value: track{}.neighbour(1).text}, count("streamhits", 0),
		count("streamstatus", m.streamStatus()), count("backupstatus", 0), count("streamlisted", 0), {key: "streampath", value: m.path},
		{key: "bitrate", value: strconv.Itoa(m.bitrate())}, {key: "samplerate", value: "44100"}, {key: "content", value: m.Codec.contentType()},
	}
}

// stats are fields that SHOUTcast writes in either form: JSON, or XML with the keys in capitals.
type stats []stat

type stat struct {
	key, value string
	number     bool
}

func count(key string, n int) stat { return stat{key, strconv.Itoa(n), true} }

func (fields stats) json() string {
	members := make([]string, len(fields))
	for i, f := range fields {
		if !f.number {
			f.value = jsonText(f.value)
		}
		members[i] = `"` + f.key + `":` + f.value
	}
	return strings.Join(members, ",")
}

func (fields stats) xml() string {
	var b strings.Builder
	for _, f := range fields {
		b.WriteString(element(strings.ToUpper(f.key), f.value))
	}
	return b.String()
}
