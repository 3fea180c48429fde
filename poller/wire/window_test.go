package wire

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store/streamurl"
)

func TestAStreamIsReadWholeWhateverWasExpectedOfIt(t *testing.T) {
	for name, c := range map[string]struct{ sent, read int }{
		"as expected":       {80_000, 16_000},
		"an earlier title":  {80_000, 4000},
		"a later title":     {80_000, 48_000},
		"it ends too early": {3000, 3000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			audio := bytes.Repeat([]byte("0123456789"), c.sent/10)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				conn, _, _ := http.NewResponseController(w).Hijack()
				defer conn.Close()
				_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\nContent-Type: audio/mpeg\r\nIcy-Metaint: 16000\r\n\r\n")
				for at := 0; at < len(audio); at += 1000 {
					time.Sleep(time.Millisecond)
					if _, err := conn.Write(audio[at : at+1000]); err != nil {
						return
					}
				}
			}))
			defer server.Close()
			u, _ := streamurl.Parse(server.URL)
			req := Request{URL: u, Addr: netip.MustParseAddr(u.Host), Stream: true, Expect: 16_200, Ready: func() error { return nil }}
			got := make([]byte, c.read)
			_, err := NewClient(Config{Allow: allow(t, "127.0.0.0/8")}).Do(t.Context(), req, func(resp *Response) error {
				_, err := io.ReadFull(resp.Body, got)
				return err
			})
			if err != nil || !bytes.Equal(got, audio[:c.read]) {
				t.Errorf("the bytes differ, or %v", err)
			}
		})
	}
}
