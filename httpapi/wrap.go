package httpapi

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/tuneping/tuneping/httpapi/sse"
)

// maxTagged is the longest answer that is held back to be given an ETag.
const maxTagged = 1 << 20

// Wrap gives the answers of next ETags and compression.
func Wrap(next http.Handler) (http.Handler, error) {
	// A compressor for each open event stream would take more memory than all else.
	compress, err := gzhttp.NewWrapper(gzhttp.ExceptContentTypes([]string{sse.ContentType, "image/png"}), gzhttp.EnableZstd(false))
	if err != nil {
		return nil, err
	}
	return compress(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			next.ServeHTTP(w, r)
			return
		}
		held := &heldAnswer{ResponseWriter: w}
		next.ServeHTTP(held, r)
		held.finish(r)
	})), nil
}

// heldAnswer keeps a 200 back until it is whole. The tag is a hash of the body, so none can outlast an opt-out.
type heldAnswer struct {
	http.ResponseWriter
	body     bytes.Buffer
	released bool
}

func (h *heldAnswer) Unwrap() http.ResponseWriter { return h.ResponseWriter }

func (h *heldAnswer) WriteHeader(status int) {
	if status != http.StatusOK && !h.released {
		h.released = true
		h.ResponseWriter.WriteHeader(status)
	}
}

func (h *heldAnswer) Write(p []byte) (int, error) {
	if !h.released && h.body.Len()+len(p) <= maxTagged {
		return h.body.Write(p)
	}
	h.release()
	return h.ResponseWriter.Write(p)
}

func (h *heldAnswer) FlushError() error {
	h.release()
	return http.NewResponseController(h.ResponseWriter).Flush()
}

func (h *heldAnswer) release() {
	if !h.released {
		h.released = true
		h.ResponseWriter.WriteHeader(http.StatusOK)
		_, _ = h.ResponseWriter.Write(h.body.Bytes()) // it fails only when the client has gone
		h.body = bytes.Buffer{}
	}
}

func (h *heldAnswer) finish(r *http.Request) {
	defer h.release()
	if h.released || h.Header().Get("Etag") != "" || h.body.Len() == 0 {
		return
	}
	sum := sha256.Sum256(h.body.Bytes())
	tag := `"` + base64.RawURLEncoding.EncodeToString(sum[:12]) + `"`
	h.Header().Set("Etag", "W/"+tag) // weak, as it stands for every compression
	if known := strings.Join(r.Header.Values("If-None-Match"), ","); strings.Contains(known, tag) || known == "*" {
		h.WriteHeader(http.StatusNotModified)
	}
}
