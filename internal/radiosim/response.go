package radiosim

import (
	"fmt"
	"net/http"
	"strings"
)

// Response is an answer for Override.
type Response struct {
	Status int         // default 200
	Reason string      // default the usual phrase
	Header http.Header // names are sent as spelt here
	Body   string

	// Raw is sent in place of all the above. Status is then only recorded.
	Raw string
	// Stall sends nothing and keeps the connection open.
	Stall bool
	// Drop sends nothing and closes the connection.
	Drop bool
	// Reset ends the connection with a reset rather than FIN.
	Reset bool
}

// Text is a 200 answer.
func Text(contentType, body string) Response {
	return Response{Header: http.Header{"Content-Type": {contentType}}, Body: body}
}

// Redirect is a 302 answer.
func Redirect(location string) Response {
	return Response{Status: http.StatusFound, Header: http.Header{"Location": {location}}}
}

// RetryAfter is an answer with a Retry-After header, whose value is seconds or a date.
func RetryAfter(status int, value string) Response {
	return Response{Status: status, Header: http.Header{"Retry-After": {value}}}
}

// M3U is a playlist of urls.
func M3U(urls ...string) Response {
	return Text("audio/x-mpegurl", strings.Join(urls, "\r\n")+"\r\n")
}

// PLS is a playlist of urls.
func PLS(urls ...string) Response {
	body := fmt.Appendf(nil, "[playlist]\nNumberOfEntries=%d\n", len(urls))
	for i, url := range urls {
		body = fmt.Appendf(body, "File%[1]d=%[2]s\nTitle%[1]d=Stream %[1]d\nLength%[1]d=-1\n", i+1, url)
	}
	return Text("audio/x-scpls", string(body)+"Version=2\n")
}

// ASX is a playlist of urls. Like most real ones it is not XML: its case is mixed and "&" is left bare.
func ASX(urls ...string) Response {
	body := []byte("<ASX version=\"3.0\">\r\n<Title>Stream</Title>\r\n")
	for _, url := range urls {
		body = fmt.Appendf(body, "<Entry><REF HREF=\"%s\" /></ENTRY>\r\n", url)
	}
	return Text("video/x-ms-asf", string(body)+"</ASX>\r\n")
}

const xspfOpening = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<playlist xmlns=\"http://xspf.org/ns/0/\" version=\"1\">\n"

// XSPF is a playlist of urls.
func XSPF(urls ...string) Response {
	body := []byte(xspfOpening + "  <trackList>\n")
	for i, url := range urls {
		body = fmt.Appendf(body, "    <track>%s<title>Stream %d</title></track>\n", element("location", url), i+1)
	}
	return Text("application/xspf+xml", string(body)+"  </trackList>\n</playlist>\n")
}
