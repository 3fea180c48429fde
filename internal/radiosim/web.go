package radiosim

import "net/http"

type web struct {
	software string
	chunked  bool
}

func (d web) frame() page {
	return page{proto: "HTTP/1.1", headers: "Server: " + d.software + "\r\nConnection: close\r\n"}
}

func (d web) ownPage(s *Server, path string, r Request) (page, bool) {
	if s.api != nil && !s.config.NoStatusPage {
		return s.api.page(d, path, r)
	}
	return d.hlsPage(s, path, r)
}

func (d web) refuse(why refusal) page {
	r := Text("text/html", "")
	switch why {
	case badMethod:
		r.Status = http.StatusMethodNotAllowed
	case mountFull, serverFull:
		r.Status = http.StatusServiceUnavailable
	case needsPassword:
		r.Status = http.StatusUnauthorized
		r.Header["WWW-Authenticate"] = []string{`Basic realm="Stream"`}
	default:
		r.Status = http.StatusNotFound
	}
	r.Body = "<html><body><h1>" + http.StatusText(r.Status) + "</h1></body></html>\r\n"
	return r.page(d.frame())
}

func (d web) streamHead(m *Mount, metaInt int) page {
	p := d.frame()
	p.status = http.StatusOK
	p.headers += dateLine() + "Content-Type: " + m.Codec.contentType() + "\r\nicy-name: " + m.name() + "\r\n" +
		icyLine("icy-br", m.Bitrate) + icyLine("icy-metaint", metaInt)
	if d.chunked {
		p.headers += "Transfer-Encoding: chunked\r\n"
	}
	return p
}
