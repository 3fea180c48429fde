package wire

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
)

const maxHeadBytes = 64 << 10

// Errors of reading an answer.
var (
	ErrNotHTTP      = errors.New("the answer is neither HTTP nor ICY")
	ErrNoAnswer     = errors.New("the server closed the connection without an answer")
	ErrHeadTooLarge = errors.New("the answer's headers are over 64 KB")
)

// Response is an answer whose body is still on the wire.
type Response struct {
	Proto  string // "HTTP/1.0", "HTTP/1.1" or "ICY"
	Status int
	Reason string
	Header http.Header
	Body   io.Reader // de-chunked; io.ErrUnexpectedEOF where it is shorter than promised
}

// IsAudio reports whether the answer is a stream, which some servers give for any path.
func (r *Response) IsAudio() bool {
	kind := strings.ToLower(r.Header.Get("Content-Type"))
	return r.Proto == "ICY" && !strings.HasPrefix(kind, "text/") || r.Header.Get("Icy-Metaint") != "" ||
		strings.HasPrefix(kind, "audio/") || strings.HasPrefix(kind, "video/") || strings.Contains(kind, "ogg")
}

// ReadResponse reads an answer's head. net/http will not do: it refuses "ICY 200 OK" and the malformed
// headers that streaming servers send.
func ReadResponse(conn io.Reader) (*Response, error) {
	// The buffer is small because each byte read ahead lets the server send another.
	head := headReader{bufio.NewReaderSize(conn, 512), maxHeadBytes}
	for {
		resp, err := head.response()
		if err != nil || resp.Status >= http.StatusOK {
			return resp, err
		}
	}
}

type headReader struct {
	*bufio.Reader
	left int
}

func (h *headReader) response() (*Response, error) {
	// Looking first keeps a server that answers with bare audio from being read up to the limit.
	switch start, err := h.Peek(4); {
	case errors.Is(err, io.EOF):
		return nil, ErrNoAnswer
	case err != nil:
		return nil, err
	case string(start) != "HTTP" && string(start) != "ICY ":
		return nil, ErrNotHTTP
	}
	line, err := h.line()
	if err != nil {
		return nil, err
	}
	resp := &Response{Header: make(http.Header, 16)}
	var code string
	resp.Proto, line, _ = strings.Cut(line, " ")
	code, resp.Reason, _ = strings.Cut(strings.TrimSpace(line), " ")
	if resp.Status, err = strconv.Atoi(code); err != nil || resp.Status < 100 || resp.Status > 999 {
		return nil, ErrNotHTTP
	}
	for {
		line, err = h.line()
		// An error answer that is cut off still has its status. A success could have lost a header that matters.
		if err != nil && resp.Status < http.StatusBadRequest {
			return nil, err
		}
		if key, value, ok := strings.Cut(line, ":"); ok {
			resp.Header.Add(strings.TrimSpace(key), strings.TrimSpace(value))
		}
		if line == "" || err != nil {
			resp.Body = body(resp.Header, h.Reader)
			return resp, nil //nolint:nilerr // see above
		}
	}
}

func (h *headReader) line() (string, error) {
	var line strings.Builder
	for {
		part, err := h.ReadSlice('\n')
		if h.left -= len(part); h.left < 0 {
			return "", ErrHeadTooLarge
		}
		line.Write(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return strings.TrimRight(line.String(), "\r\n"), err
		}
	}
}

func body(header http.Header, r *bufio.Reader) io.Reader {
	if strings.Contains(strings.ToLower(header.Get("Transfer-Encoding")), "chunked") {
		return httputil.NewChunkedReader(r)
	}
	// Endless streams announce all sorts of lengths, zero among them.
	if n, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64); err == nil && n >= 0 && header.Get("Icy-Metaint") == "" {
		return &exactReader{io.LimitedReader{R: r, N: n}}
	}
	return r
}

type exactReader struct{ io.LimitedReader }

func (r *exactReader) Read(p []byte) (int, error) {
	n, err := r.LimitedReader.Read(p)
	if errors.Is(err, io.EOF) && r.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
