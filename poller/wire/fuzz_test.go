package wire

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

func FuzzReadResponse(f *testing.F) {
	for _, answer := range fuzztest.Files(f, "../../testdata/icecast/[im]*.http") {
		f.Add(answer)
	}
	f.Add("HTTP/1.1 103 Early Hints\r\n\r\nICY 200 OK\nTransfer-Encoding: chunked\n\n1\r\nx\r\n0\r\n\r\n")
	f.Fuzz(func(t *testing.T, raw string) {
		read := func(conn io.Reader) (told string) {
			resp, err := ReadResponse(conn)
			if err != nil {
				return err.Error()
			}
			body, err := io.ReadAll(resp.Body)
			if resp.Status < 200 || resp.Status > 999 || len(body) >= len(raw) {
				t.Fatalf("got %+v with %d bytes", resp, len(body))
			}
			return fmt.Sprint(resp.Proto, resp.Status, resp.Reason, resp.Header, string(body), err)
		}
		fuzztest.Frugal(t, len(raw), func() {
			if whole, dripped := read(strings.NewReader(raw)), read(iotest.OneByteReader(strings.NewReader(raw))); whole != dripped {
				t.Fatalf("in one piece: %s\na byte at a time: %s", whole, dripped)
			}
		})
		// A server may go on for ever.
		endless := &io.LimitedReader{R: io.MultiReader(strings.NewReader(raw), strings.NewReader(filler)), N: int64(len(filler))}
		if _, _ = ReadResponse(endless); int64(len(filler))-endless.N > maxHeadBytes+1024 {
			t.Fatalf("read %d bytes for a head", int64(len(filler))-endless.N)
		}
	})
}

var filler = strings.Repeat("x", 2*maxHeadBytes)
