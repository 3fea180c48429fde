package radiosim

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

const shoutcastVersion = "SHOUTcast Distributed Network Audio Server/Linux v1.9.8<BR>\r\n"

type shoutcast struct{}

func (shoutcast) frame() page { return page{proto: "ICY"} }

func (d shoutcast) refuse(why refusal) page {
	p := d.frame()
	switch why {
	case offAir:
		p.status, p.reason = http.StatusUnauthorized, "Service Unavailable"
	case mountFull, serverFull:
		p.status, p.reason = http.StatusBadRequest, "Server Full"
	case needsPassword:
		p.status, p.reason = http.StatusForbidden, "Service Forbidden"
	default:
		p.status, p.reason = http.StatusNotFound, "Resource Not Found"
	}
	p.headers = "icy-notice1:<BR>" + shoutcastVersion + "icy-notice2:" + p.reason + "<BR>\r\n"
	return p
}

func (d shoutcast) streamHead(m *Mount, metaInt int) page {
	p := d.frame()
	p.status = http.StatusOK
	p.headers = "icy-notice1:<BR>This stream requires Winamp<BR>\r\nicy-notice2:" + shoutcastVersion +
		"icy-name:" + m.name() + "\r\nicy-genre:" + m.genre() + "\r\ncontent-type:" + m.Codec.contentType() +
		"\r\nicy-pub:0\r\n" + icyLine("icy-metaint", metaInt) + icyLine("icy-br", m.bitrate())
	return p
}

func (shoutcast) ownPage(s *Server, path string, r Request) (page, bool) {
	wanted := s.config.SevenForAll || strings.Contains(r.UserAgent, "Mozilla")
	if path != "/7.html" || !wanted || s.config.NoStatusPage || len(s.mounts) == 0 || s.mounts[0].Hidden {
		return page{}, false
	}
	m := s.mounts[0]
	return page{
		proto: "HTTP/1.0", status: http.StatusOK, headers: "content-type:text/html\r\n",
		body: `<HTML><meta http-equiv="Pragma" content="no-cache"></head><body>` + sevenFields(m, m.published(time.Now())) + "</body></html>",
	}, true
}

// sevenFields is listeners, status, peak, limit, unique listeners, bitrate and title.
func sevenFields(m *mount, title string) string {
	return fmt.Sprintf("0,%d,0,512,0,%d,%s", m.streamStatus(), m.bitrate(), title)
}

func (m *mount) streamStatus() int {
	if m.OffAir {
		return 0
	}
	return 1
}
