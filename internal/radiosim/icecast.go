package radiosim

import (
	"net/http"
	"strconv"
	"strings"
)

const (
	icecastServer  = "Server: Icecast 2.4.4\r\nConnection: Close\r\n"
	icecastNoCache = "Cache-Control: no-cache, no-store\r\nExpires: Mon, 26 Jul 1997 05:00:00 GMT\r\n" +
		"Pragma: no-cache\r\nAccess-Control-Allow-Origin: *\r\n"
	icecastText = "text/plain; charset=utf-8"
)

type icecast struct{}

func (icecast) frame() page { return page{proto: "HTTP/1.0", headers: icecastServer} }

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

func (d icecast) errorPage(status int, message string) page {
	code := strconv.Itoa(status)
	return d.page(status, "text/html; charset=utf-8",
		"<html><head><title>Error "+code+"</title></head><body><b>"+code+" - "+message+"</b></body></html>\r\n")
}

func (d icecast) refuse(why refusal) page {
	switch why {
	case badMethod:
		return d.errorPage(http.StatusBadRequest, "unknown request")
	case mountFull:
		return d.page(http.StatusForbidden, icecastText, "max listeners reached")
	case serverFull:
		p := d.page(http.StatusForbidden, icecastText, "Icecast connection limit reached")
		p.reset = true
		return p
	case needsPassword:
		return d.page(http.StatusUnauthorized, icecastText, "You need to authenticate\r\n")
	default:
		return d.errorPage(http.StatusNotFound, "The file you requested could not be found")
	}
}

func (d icecast) streamHead(m *Mount, metaInt int) page {
	p := d.page(http.StatusOK, m.Codec.contentType(), "")
	p.headers += icyLine("icy-br", m.Bitrate) + "icy-name:" + m.name() + "\r\nicy-pub:0\r\nicy-metadata:1\r\n" +
		icyLine("icy-metaint", metaInt)
	return p
}

// icecastPage answers the paths that Icecast serves besides its mounts.
func (s *Server) icecastPage(path string, r Request) (page, bool) {
	var d icecast
	switch {
	case path == s.config.StatusPrefix+"/status-json.xsl" && !s.config.NoStatusPage:
		p := d.page(http.StatusOK, "application/json; charset=UTF-8", s.statusJSON(r))
		p.headers += lengthLine(p.body)
		return p, true
	case strings.HasSuffix(path, ".xsl"):
		return d.errorPage(http.StatusNotFound, "Could not parse XSLT file"), true
	case strings.HasSuffix(path, ".m3u"):
		return d.page(http.StatusOK, "audio/x-mpegurl", "http://"+r.Host+strings.TrimSuffix(path, ".m3u")+"\r\n"), true
	case path == "/admin/publicstats":
		return d.errorPage(http.StatusBadRequest, "Unrecognised command"), true
	case path == "/admin/stats":
		return d.refuse(needsPassword), true
	}
	return page{}, false
}
