package reader

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tuneping/tuneping/poller/policy"
)

func TestHLSPlaylists(t *testing.T) {
	const head = "#EXTM3U\n#EXT-X-TARGETDURATION:10\n"
	for text, want := range map[string]string{
		head + "#EXTINF:10,Old - One\na\n#EXTINF:10,A, B - C\nb":                                       `"A, B - C" false []`,
		head + "#EXTINF:10,Кино - Туман\na\n#EXTINF:10,no desc\nb":                                     `"Кино - Туман" false []`,
		head + `#EXTINF:10,title="12\" Mix",artist="A",url="song_spot=\"M\" offset=\"3\""` + "\na":     `"A - 12\" Mix" false []`,
		head + `#EXTINF:10,offset=0,title="",artist="",url="song_spot=\"T\""` + "\na":                  `"" true []`,
		head + "#EXTINF:10,\na.aac\n#EXTINF:10, 12345\nb.aac?t=1":                                      `"" false [b.aac?t=1]`,
		head + "#EXT-X-KEY:METHOD=AES-128,URI=\"k\"\n#EXTINF:10,\na.ts":                                "none",
		head + "#EXTINF:10,\n#EXT-X-BYTERANGE:100@900\na.ts":                                           "none",
		"#EXT-X-STREAM-INF:AVERAGE-BANDWIDTH=1,BANDWIDTH=9\nhi\n#EXT-X-STREAM-INF:BANDWIDTH=5\nlo":     `"" false [lo]`,
		"#EXT-X-MEDIA:TYPE=AUDIO,URI=\"sound\"\n#EXT-X-STREAM-INF:BANDWIDTH=5,AUDIO=\"a\"\nvideo.m3u8": `"" false [sound]`,
	} {
		r, err := Stream(nil, strings.NewReader(text))
		got := fmt.Sprintf("%q %v %v", r.Raw, r.Ad, r.Next)
		if errors.Is(err, ErrNoMetadata) {
			got, err = "none", nil
		}
		if got != want || err != nil || !r.IsHLS() {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func id3Tag(version byte, frames ...[]byte) []byte {
	size := func(n int, bits uint) []byte {
		mask := 1<<bits - 1
		return []byte{byte(n >> (3 * bits) & mask), byte(n >> (2 * bits) & mask), byte(n >> bits & mask), byte(n & mask)}
	}
	var body []byte
	for _, f := range frames {
		body = slices.Concat(body, f[:4], size(len(f)-4, uint(11-version)), []byte{0, 0}, f[4:])
	}
	return slices.Concat([]byte{'I', 'D', '3', version, 0, 0}, size(len(body), 7), body)
}

// transportStream puts the tag in packets of its own, between those of the audio.
func transportStream(tag []byte) (data []byte) {
	for i, part := range slices.Collect(slices.Chunk(append([]byte("\x00\x00\x01\xbd\x00\x00\x84\x80\x05times"), tag...), 150)) {
		data = append(append(data, 'G', 0x41, 0, 0x10), make([]byte, 184)...)
		data = append(data, 'G', []byte{0x41, 0x01}[min(i, 1)], 2, 0x30, byte(183-len(part)))
		data = append(append(data, make([]byte, 183-len(part))...), part...)
	}
	return data
}

func TestATagWithinATagIsNotRead(t *testing.T) {
	inner := id3Tag(4, []byte("TIT2\x03Inner"))
	segment := slices.Concat(id3Tag(4, append([]byte("PRIV"), inner...)), id3Tag(4, []byte("TIT2\x03Next")))
	if got, err := ReadSegment(strings.NewReader(string(segment))); err != nil || got.Raw != "Next" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnyID3TitleIsFoundInAnySegment(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		words := []string{"Wren", "Café", "Туман", "晴天", "🎵", strings.Repeat("long", 60)}
		artist, title, wide := words[random.IntN(5)], words[random.IntN(6)]+"!", random.IntN(2) == 0
		frame := func(id, text string) []byte {
			if !wide {
				return []byte(id + "\x03" + text + "\x00")
			}
			b, _ := binary.Append([]byte(id+"\x01\xff\xfe"), binary.LittleEndian, utf16.Encode([]rune(text)))
			return b
		}
		version, noise := byte(3+random.IntN(2)), make([]byte, random.IntN(4000))
		tag := id3Tag(version, frame("TIT2", title), append([]byte("PRIV"), noise...), frame("TPE1", artist), append([]byte("APIC"), make([]byte, random.IntN(60_000))...))
		segment := slices.Concat(id3Tag(4, []byte("PRIVtimestamp")), []byte("ID3"), noise, tag)
		if random.IntN(2) == 0 {
			segment = transportStream(tag)
		}
		body := bytes.NewReader(append(segment, make([]byte, 100_000)...))
		got, err := ReadSegment(body)
		if taken := int(body.Size()) - body.Len(); err != nil || got.Raw != artist+" - "+title || taken > 16_000 {
			t.Fatalf("v%d: got %q, %v from %d bytes; want %s - %s", version, got.Raw, err, taken, artist, title)
		}
		for range 20 {
			segment[random.IntN(min(len(segment), 400))] = byte(random.Uint32())
		}
		body.Reset(segment)
		if _, _ = ReadSegment(body); int(body.Size())-body.Len() > policy.SegmentBytes {
			t.Fatal("a damaged segment was read past the cap")
		}
	}
}
