package httpapi_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

func TestETagsAndCompression(t *testing.T) {
	const path = "/v1/stations/a/history"
	s := newSite(t)
	st := s.add(store.Details{ID: "a"})
	for i := range 20 {
		s.play(st, march(1, i, 0), fmt.Sprint("Wren - Song ", i))
	}
	plain := s.do(http.MethodGet, path)
	tag := plain.header.Get("ETag")
	again := s.do(http.MethodGet, path, "If-None-Match", `"other", `+tag)
	s.expect("unchanged", fmt.Sprint(again.status, again.body, again.header.Get("ETag") == tag), "304true")

	res := s.send(http.MethodGet, path, "", "Accept-Encoding", "gzip")
	defer res.Body.Close()
	unzipped, err := gzip.NewReader(res.Body)
	s.must(err)
	body, err := io.ReadAll(unzipped)
	s.must(err)
	s.expect("compressed", strings.TrimSpace(string(body))+res.Header.Get("Vary"), plain.body+"Accept-Encoding")

	s.play(st, time.Now(), "Wren - New")
	s.expect("changed", fmt.Sprint(s.do(http.MethodGet, path, "If-None-Match", tag).status), "200")
	s.expect("an error has no tag", s.do(http.MethodGet, "/v1/stations/b").header.Get("ETag"), "")
}

func TestEachClientHasItsOwnRateLimit(t *testing.T) {
	s := newSite(t)
	admitted := func(path string, header ...string) (n int) {
		for ; n < 2*burst; n++ {
			if r := s.do(http.MethodGet, path, header...); r.status == http.StatusTooManyRequests {
				if !strings.Contains(r.body, `"code":"rate_limited"`) || r.header.Get("Retry-After") == "" {
					t.Errorf("%+v", r)
				}
				break
			}
		}
		return n
	}
	s.expect("admitted", fmt.Sprint(
		admitted("/v1/stations", "X-Forwarded-For", "192.0.2.1"),
		admitted("/v1/stations", "X-Forwarded-For", "198.51.100.7, 192.0.2.1"), // the client wrote the first itself
		admitted("/v1/stations/a/history?format=csv", "X-Forwarded-For", "192.0.2.2"),
		admitted("/v1/stations", "X-Forwarded-For", "2001:db8::1"), admitted("/v1/stations", "X-Forwarded-For", "[2001:db8::2]:80"),
		admitted("/v1/stations"),
	), "20 0 2 20 0 40")
}
