package radiosim

import "net/http"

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
