package radiosim

import (
	"net/http"
	"strconv"
	"strings"
)

const (
	icecastNoCache = "Cache-Control: no-cache, no-store\r\nExpires: Mon, 26 Jul 1997 05:00:00 GMT\r\n" +
		"Pragma: no-cache\r\nAccess-Control-Allow-Origin: *\r\n"
	icecastText = "text/plain; charset=utf-8"
	icecastJSON = "application/json; charset=UTF-8"
)

// icecast speaks for 2.4, 2.5 and KH.
type icecast struct {
	kind    Kind
	chunked bool
}

func icecastVersion(kind Kind) string {
	switch kind {
	case Icecast25:
		return "Icecast 2.5.0"
	case IcecastKH, AzuraCast:
		return "Icecast 2.4.0-kh22"
	default:
		return "Icecast 2.4.4"
	}
}

func (d icecast) frame() page {
	p := page{proto: "HTTP/1.0", headers: "Server: " + icecastVersion(d.kind) + "\r\nConnection: Close\r\n"}
	if d.kind == Icecast25 || d.chunked {
		p.proto = "HTTP/1.1"
	}
	return p
}

func (d icecast) page(status int, contentType, body string) page {
	p := d.frame()
	p.status, p.body = status, body
	p.headers += dateLine() + "Content-Type: " + contentType + "\r\n"
	switch status {
	case http.StatusUnauthorized:
		p.reason = "Authentication Required"
		p.headers += "WWW-Authenticate: Basic realm=\"Icecast2 Server\"\r\n"
	case http.StatusNotFound:
		p.reason = "File Not Found"
	}
	p.headers += icecastNoCache
	return p
}

func (d icecast) document(contentType, body string) page {
	p := d.page(http.StatusOK, contentType, body)
	p.headers += lengthLine(body)
	return p
}

func (d icecast) errorPage(status int, message string) page {
	code := strconv.Itoa(status)
	return d.page(status, "text/html; charset=utf-8",
		"<html><head><title>Error "+code+"</title></head><body><b>"+code+" - "+message+"</b></body></html>\r\n")
}

func (d icecast) refuse(why refusal) page {
	switch why {
	case badMethod:
		return d.errorPage(http.StatusBadRequest, "unknown request")
	case mountFull, serverFull:
		return d.full(why)
	case needsPassword:
		return d.page(http.StatusUnauthorized, icecastText, "You need to authenticate\r\n")
	default:
		return d.errorPage(http.StatusNotFound, "The file you requested could not be found")
	}
}

func (d icecast) full(why refusal) page {
	switch {
	case d.kind == IcecastKH:
		p := d.page(http.StatusForbidden, "text/html", "")
		p.reason = khReason(why)
		return p
	case d.kind == Icecast25 && why == mountFull:
		return d.errorPage(http.StatusServiceUnavailable, "Maximum listeners reached for this source")
	case d.kind == Icecast25:
		return d.errorPage(http.StatusServiceUnavailable, "Icecast connection limit reached")
	case why == mountFull:
		return d.page(http.StatusForbidden, icecastText, "max listeners reached")
	}
	p := d.page(http.StatusForbidden, icecastText, "Icecast connection limit reached")
	p.reset = true
	return p
}

// khReason is the status line's phrase, the only place where KH says that it is full.
func khReason(why refusal) string {
	if why == mountFull {
		return "max listeners reached"
	}
	return "Too many clients connected"
}

func (d icecast) streamHead(m *Mount, metaInt int) page {
	p := d.page(http.StatusOK, m.Codec.contentType(), "")
	p.headers += icyLine("icy-br", m.Bitrate) + "icy-name:" + m.name() + "\r\nicy-pub:0\r\nicy-metadata:1\r\n" +
		icyLine("icy-metaint", metaInt)
	if d.chunked {
		p.headers += "Transfer-Encoding: chunked\r\n"
	}
	return p
}

func (d icecast) ownPage(s *Server, path string, r Request) (page, bool) {
	if name, ok := strings.CutPrefix(path, s.config.StatusPrefix); ok && !s.config.NoStatusPage {
		if p, ok := d.statusPage(s, name, r); ok {
			return p, true
		}
	}
	switch {
	case strings.HasSuffix(path, ".xsl"):
		return d.errorPage(http.StatusNotFound, "Could not parse XSLT file"), true
	case strings.HasSuffix(path, ".m3u"):
		return d.page(http.StatusOK, "audio/x-mpegurl", "http://"+r.Host+strings.TrimSuffix(path, ".m3u")+"\r\n"), true
	case path == "/admin/publicstats" && d.kind == Icecast:
		return d.errorPage(http.StatusBadRequest, "Unrecognised command"), true
	case path == "/admin/stats", strings.HasPrefix(path, "/admin/") && d.kind == IcecastKH:
		return d.refuse(needsPassword), true
	}
	return page{}, false
}

func (d icecast) statusPage(s *Server, name string, r Request) (page, bool) {
	list := func(only string) listing { return s.list(r, s.config.StatusPrefix, s.mounts, only) }
	only := r.param("mount")
	switch {
	case name == "/status-json.xsl" && !s.config.NoStatusJSON && (d.kind != IcecastKH || s.config.CopiedStatusJSON):
		return d.document(icecastJSON, list(only).statusJSON()), true
	case name == "/admin/publicstats.json" && d.kind == Icecast25:
		return d.document(icecastJSON, list(only).publicStatsJSON()), true
	case name == "/admin/publicstats" && d.kind == Icecast25:
		return d.document("text/xml; charset=utf-8", list(only).publicStatsXML()), true
	case name == "/7.xsl" && d.kind == IcecastKH:
		return d.document("text/html; charset=ISO-8859-1", list(only).seven()), true
	case strings.HasPrefix(name, "/") && strings.HasSuffix(name, ".xspf"):
		if l := list(strings.TrimSuffix(name, ".xspf")); len(l.mounts) > 0 {
			return d.document("application/xspf+xml; charset=UTF-8", l.xspf()), true
		}
	}
	return page{}, false
}
