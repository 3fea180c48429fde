package radiosim

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type shoutcast2 struct{ old bool }

func (d shoutcast2) version() string {
	if d.old {
		return "2.0.0.29"
	}
	return "2.6.1.777"
}

func (d shoutcast2) notice() string {
	if d.old {
		return "SHOUTcast Distributed Network Audio Server/posix(linux x64) v" + d.version() + "<BR>\r\n"
	}
	return "SHOUTcast DNAS/posix(linux x64) v" + d.version() + "<BR>\r\n"
}

func (shoutcast2) frame() page { return page{proto: "HTTP/1.1", headers: "Connection:close\r\n"} }

func (d shoutcast2) streamProto() string {
	if d.old {
		return "ICY"
	}
	return "HTTP/1.0"
}

func (d shoutcast2) refuse(why refusal) page {
	p := shoutcast{}.refuse(why)
	p.proto, p.headers = d.streamProto(), ""
	switch {
	case d.old:
	case why == mountFull, why == serverFull:
		p.status = http.StatusServiceUnavailable
	case why == needsPassword:
		p.status, p.reason = http.StatusUnauthorized, "Unauthorized"
		p.headers = "WWW-Authenticate:Basic realm=\"Shoutcast Server\"\r\n"
	}
	p.headers += "icy-notice1:<BR>" + d.notice() + "icy-notice2:" + p.reason + "<BR>\r\n"
	return p
}

func (d shoutcast2) streamHead(m *Mount, metaInt int) page {
	return page{
		proto: d.streamProto(), status: http.StatusOK,
		headers: "icy-notice1:<BR>This stream requires Winamp<BR>\r\nicy-notice2:" + d.notice() +
			"Accept-Ranges:none\r\nAccess-Control-Allow-Origin:*\r\nConnection:close\r\nicy-name:" + m.name() +
			"\r\nicy-genre:" + m.genre() + "\r\n" + icyLine("icy-br", m.bitrate()) + "icy-sr:44100\r\nicy-pub:0\r\ncontent-type:" +
			m.Codec.contentType() + "\r\n" + icyLine("icy-metaint", metaInt),
	}
}

func (m *mount) sid() int { return cmp.Or(m.SID, m.order) }

// mountBySID prefers a mount that asked for the number to one that got it by its order.
func (s *Server) mountBySID(sid int) *mount {
	i := slices.IndexFunc(s.mounts, func(m *mount) bool { return m.SID != 0 && m.SID == sid })
	if i < 0 {
		i = slices.IndexFunc(s.mounts, func(m *mount) bool { return m.sid() == sid })
	}
	if i < 0 {
		return nil
	}
	return s.mounts[i]
}

// aliasedMount finds a mount by its number, or by its path with a ";" and anything after it.
func (s *Server) aliasedMount(path string) *mount {
	path, _, _ = strings.Cut(path, ";")
	if m := s.mount(path); m != nil {
		return m
	}
	if sid := sidInPath(path); sid > 0 {
		return s.mountBySID(sid)
	}
	return nil
}

// sidInPath is 1 for "/", N for "/stream/N/", and otherwise 0.
func sidInPath(path string) int {
	if path == "/" {
		return 1
	}
	number, ok := strings.CutPrefix(path, "/stream/")
	sid, err := strconv.Atoi(strings.TrimSuffix(number, "/"))
	if !ok || err != nil {
		return 0
	}
	return max(sid, 0)
}
