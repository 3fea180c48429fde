package web_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/httpapi/web"
)

func TestIPsJSONListsPresentAndAnnouncedAddresses(t *testing.T) {
	w := newWorld(t)
	const modified = "Tue, 01 Dec 2026 12:00:00 GMT"
	p := w.get("/bot/ips.json").ok().hasHeader("Content-Type", "application/json").
		hasHeader("Last-Modified", modified).hasHeader("Cache-Control", "public, max-age=3600")
	var got bytes.Buffer
	w.must(json.Compact(&got, []byte(p.body)))
	want := `{"formatVersion":"1.0","synctoken":"20261201T120000Z","creationTime":"2026-12-01T12:00:00Z","prefixes":[` +
		`{"ipv4Prefix":"192.0.2.10/32"},{"ipv6Prefix":"2001:db8::10/128"},{"ipv4Prefix":"198.51.100.7/32"}]}`
	if got.String() != want {
		t.Errorf("got  %s\nwant %s", &got, want)
	}
	w.get("/bot/ips.json", "If-None-Match", p.header.Get("ETag")).is(http.StatusNotModified)
	w.get("/bot/ips.json", "If-Modified-Since", modified).is(http.StatusNotModified)

	empty := newWorldOf(t, web.Instance{Started: fullInstance().Started}).get("/bot/ips.json", "If-None-Match", p.header.Get("ETag")).ok()
	if !strings.Contains(empty.body, `"prefixes": []`) {
		t.Errorf("without addresses: %s", empty.body)
	}
}
