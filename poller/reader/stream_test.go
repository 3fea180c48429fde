package reader

import (
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
)

// read also says how many bytes were taken.
func read(header http.Header, body string) (Reading, int, error) {
	r := strings.NewReader(body)
	reading, err := Stream(header, r)
	return reading, len(body) - r.Len(), err
}

func icyHeader(interval string) http.Header { return http.Header{"Icy-Metaint": {interval}} }

func block(text string) string {
	n := (len(text) + 15) / 16
	return string([]byte{byte(n)}) + text + strings.Repeat("\x00", n*16-len(text))
}

func TestICYBlocks(t *testing.T) {
	for text, want := range map[string]Reading{
		"StreamTitle='Wren O'Dale - Gone';StreamUrl='';": {Raw: "Wren O'Dale - Gone"},
		"StreamUrl='x'; streamtitle='A; B - C'';":        {Raw: "A; B - C'"},
		"StreamTitle='A - B'":                            {Raw: "A - B"},
		"StreamTitle='A - B';\x00old';":                  {Raw: "A - B"},
		"StreamTitle='A - B';StreamUrl=none":             {Raw: "A - B"},
		"StreamTitle='A - Don't St":                      {Raw: "A - Don't St"},
		"StreamTitle='';adw_ad='true';adId='7';":         {Ad: true},
		"adw_ad='false';StreamTitle='A';":                {Raw: "A"},
		"\x00":                                           {},
	} {
		want.Method = "icy"
		if got, _, err := read(icyHeader("4"), "OggS"+block(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestICYTakesNoMoreThanItNeeds(t *testing.T) {
	title, more := block("StreamTitle='A';"), strings.Repeat("x", 300<<10)
	for _, c := range []struct {
		interval, needed, raw string
		err                   error
	}{
		{" 2, 2", "xx" + title, "A", nil},
		{"2", "xx\x00xx" + title, "A", nil},
		{"2", "xx\x00xx\x00", "", nil},
		{"2", "xx" + block("StreamTitle='';"), "", nil},
		{"2", "xx" + block("\xff\xfb audio"), "", ErrNoMetadata},
		{"262144", more[:262144] + title, "A", nil},
		{"262145", "", "", ErrNoMetadata},
		{"99999999999999999999", "", "", ErrNoMetadata},
		{"0", "\xff\xfb\x90\x00", "", ErrNoMetadata},
	} {
		got, taken, err := read(icyHeader(c.interval), c.needed+more)
		if got.Raw != c.raw || taken != len(c.needed) || !errors.Is(err, c.err) {
			t.Errorf("interval %s: got %q, %v from %d bytes; want %q, %v from %d", c.interval, got.Raw, err, taken, c.raw, c.err, len(c.needed))
		}
	}
}

func oggPage(serial, flags byte, payload string) string {
	segments := strings.Repeat("\xff", len(payload)/255) + string([]byte{byte(len(payload) % 255)})
	header := make([]byte, 27)
	copy(header, oggMagic)
	header[5], header[14], header[26] = flags, serial, byte(len(segments))
	return string(header) + segments + payload
}

// opus spreads comments over pages of the given size, between the pages of a video stream.
func opus(pageSize int, comments ...string) string {
	packet := binary.LittleEndian.AppendUint32([]byte("OpusTags\x01\x00\x00\x00v"), uint32(len(comments)))
	for _, comment := range comments {
		packet = append(binary.LittleEndian.AppendUint32(packet, uint32(len(comment))), comment...)
	}
	var stream strings.Builder
	stream.WriteString(oggPage(1, 2, "\x80theora") + oggPage(2, 2, "OpusHead\x01\x02"))
	for part := range slices.Chunk(packet, pageSize) {
		stream.WriteString(oggPage(1, 0, "video") + oggPage(2, 0, string(part)))
	}
	return stream.String()
}

func TestOgg(t *testing.T) {
	art := func(size int) string { return "METADATA_BLOCK_PICTURE=" + strings.Repeat("A", size) }
	for name, c := range map[string]struct {
		body, raw string
		most      int
		err       error
	}{
		"art first":     {opus(4000, art(50000), "TITLE=B", "Artist=A"), "A - B", 52000, nil},
		"art last":      {opus(4000, "ARTIST=A", "ARTIST=C", "TITLE=B", art(50000)), "A - B", 250, nil},
		"huge art":      {opus(4000, art(300000), "TITLE=B"), "", 250, ErrNoMetadata},
		"title, huge":   {opus(4000, "TITLE=A - B", art(300000)), "A - B", 250, nil},
		"no comments":   {opus(4000), "", 250, nil},
		"other codec":   {oggPage(1, 2, "Speex   ") + oggPage(1, 0, art(5000)), "", 100, ErrNoMetadata},
		"endless pages": {oggPage(2, 2, "OpusHead") + strings.Repeat(oggPage(2, 0, ""), 20000), "", maxAudio, ErrNoMetadata},
	} {
		if got, taken, err := read(nil, c.body); got.Raw != c.raw || taken > c.most || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v from %d bytes", name, got.Raw, err, taken)
		}
	}
}

func TestTitlesSurviveAnyFraming(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		title := "t" + randomText(random, "'", ";", "';", " - ", "\xe9", "é", "\n", "a", `"`)
		interval := 1 + random.IntN(300)
		icy := strings.Repeat("'", interval) + block("StreamTitle='"+title+"';StreamUrl='u';")
		for body, header := range map[string]http.Header{icy: icyHeader(strconv.Itoa(interval)), opus(interval, "title="+title): nil} {
			if got, err := Stream(header, iotest.HalfReader(strings.NewReader(body))); err != nil || got.Raw != title {
				t.Fatalf("%q: got %q, %v", body, got.Raw, err)
			}
			if got, _, err := read(header, body[:random.IntN(len(body))]); got.Raw != "" || !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%q cut off: got %q, %v", body, got.Raw, err)
			}
		}
	}
}

func TestPlaylists(t *testing.T) {
	want := Reading{Next: []string{"http://h/a?x=1&copy=2", "http://h/b"}}
	for _, body := range []string{
		"http://h/a?x=1&copy=2\rhttp://h/b",
		"\ufeff#EXTM3U\r\n#EXTINF:-1,Radio - Name\r\n http://h/a?x=1&copy=2 \r\n\r\nhttp://h/b\r\n\x00",
		"\n[Playlist]\nFile2=http://h/b\nTitle1=A - B\nfile1 = http://h/a?x=1&copy=2\nNumberOfEntries=2",
		`<ASX version="3"><Title>A & B</title><Entry><REF HREF = "http://h/a?x=1&copy=2"/><!-- <ref href="no"> --><ref href='http://h/b'>`,
		`<?xml version="1.0"?><playlist><title/><location>self</location><trackList><track><location>http://h/a?x=1&amp;copy=2</location>
			</track><track><location> <![CDATA[http://h/b]]></location></track></trackList></playlist>`,
		"\xff\xfe" + strings.Join(strings.Split("http://h/a?x=1&copy=2\nhttp://h/b", ""), "\x00") + "\x00",
	} {
		for _, mediaType := range []string{"audio/mpeg", "text/html"} {
			if got, _, err := read(http.Header{"Content-Type": {mediaType}}, body); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q as %s: got %+v, %v", body, mediaType, got, err)
			}
		}
	}
}

func TestAnswersWithoutTitles(t *testing.T) {
	for _, c := range []struct {
		mediaType, start, repeated string
		most                       int
		want                       error
	}{
		{"audio/mpeg", "ID3\x04", "x", 4, ErrNoMetadata},
		{"text/html", "\xff\xf1\x50\x80", "x", 4, ErrNoMetadata},
		{"", "<\x9c\x81mid\x03frame", "x", 8, ErrNoMetadata},
		{"audio/l16", "", "\x00", 16, ErrNoMetadata},
		{"image/png", "\x89PNG\r\n\x1a\n\x00", "x", 16, ErrNotStream},
		{"audio/mpeg", "\n<!DOCTYPE html>", "http://h/a\n", 16, ErrNotStream},
		{"", `{"url":"http://h/a"}`, " ", maxProlog, ErrNotStream},
		{"text/plain", "", "http://h/a\n", maxPlaylist + 1, ErrNotStream},
		{"audio/x-mpegurl", "Offline, see http://h/", "", 100, ErrNotStream},
		{"", "#EXTM3U\n#EXT-X-VERSION:3\n#EXT-X-TARGETDURATION:6\n", "#EXTINF:6,\na.ts\n", maxHLSPlaylist + 1, ErrNoMetadata},
	} {
		got, taken, err := read(http.Header{"Content-Type": {c.mediaType}}, c.start+strings.Repeat(c.repeated, 10000))
		if !errors.Is(err, c.want) || taken > c.most || got.Raw != "" || got.Next != nil {
			t.Errorf("%q: got %+v, %v from %d bytes; want %v", c.start, got, err, taken, c.want)
		}
	}
}

func BenchmarkICY(b *testing.B) {
	header, body := icyHeader("16000"), strings.Repeat("x", 16000)+block("StreamTitle='Mira Voss - Low Tide';")
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := read(header, body); err != nil {
			b.Fatal(err)
		}
	}
}
