package playlist

import (
	"slices"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

func FuzzPlaylist(f *testing.F) {
	f.Add("#EXTM3U\n#RADIOBROWSERUUID:u\n#EXTINF:-1 a=\"b, c\",One\nhttp://h/a\n")
	f.Add("[playlist]\nFile2=a\nTitle2=A\nFile1 = b")
	f.Add(`<ASX><title/><entry><Ref HREF="a?b&c"/></entry><entryref href=d>`)
	f.Add(`<?xml?><playlist><track><location><![CDATA[a]]></location></track>`)
	f.Add("#EXT-X-STREAM-INF:BANDWIDTH=9\na\n#EXT-X-MEDIA:TYPE=AUDIO,URI=\"b\"\n#EXT-X-KEY:METHOD=AES\n#EXT-X-BYTERANGE:1\n#EXTINF:9,A\nc")
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.Frugal(t, len(text), func() {
			unix := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
			format, lines := Detect(text), strings.Split(unix, "\n")
			entries := Entries(format, text)
			for _, e := range entries {
				if e.URL == "" || e.URL != strings.TrimSpace(e.URL) || e.Line > 0 && !strings.Contains(lines[e.Line-1], e.URL) {
					t.Fatalf("got %+v", e)
				}
			}
			same := func(a, b Entry) bool { return a.URL == b.URL && a.Line == b.Line && a.Name == b.Name }
			if windows := strings.ReplaceAll(unix, "\n", "\r\n"); Detect(windows) != format || !slices.EqualFunc(entries, Entries(format, windows), same) {
				t.Fatalf("got %+v, but with CRLF %+v", entries, Entries(format, windows))
			}
			if live := ReadHLS(text); !strings.Contains(text, live.Variant) || !strings.Contains(text, live.Segment) || strings.ContainsAny(live.Variant+live.Segment, "\r\n") {
				t.Fatalf("got %+v", live)
			}
		})
	})
}
