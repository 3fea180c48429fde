package reader

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/poller/policy"
)

func FuzzStream(f *testing.F) {
	for _, metadata := range fuzztest.Files(f, recordings+"/icy-block-[qtu]*") {
		f.Add("2", "", "xx"+metadata)
	}
	for _, name := range []string{"ogg-start-f-oga.http", "ogg-start-o-opus.http", "ogg-start-v-ogg.http", "mount-m3u.http", "mount-xspf.http"} {
		_, body, _ := strings.Cut(string(recording(f, name)), "\r\n\r\n")
		f.Add("", "audio/x-mpegurl", body[:min(len(body), 1024)])
	}
	f.Add("", "", opus(9, "title=A"))
	f.Add("", "", "\xff\xfeh\x00:\x00/\x00/\x00a\x00")
	f.Add("", "", "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,title=\"B\",artist=\"A\",url=\"song_spot=\\\"T\"\na.aac")
	f.Fuzz(func(t *testing.T, interval, mediaType, body string) {
		header := http.Header{"Icy-Metaint": {interval}, "Content-Type": {mediaType}}
		fuzztest.Frugal(t, len(body), func() {
			got, taken, err := read(header, body)
			if found := got.Method != "" || len(got.Next) > 0; err == nil && !found || err != nil && (got.Raw != "" || got.Next != nil) ||
				got.Method == methodICY && !strings.Contains(body, got.Raw) || slices.Contains(got.Next, "") {
				t.Fatalf("got %+v, %v", got, err)
			}
			// What was taken is enough, however it arrives.
			if again, _ := Stream(header, iotest.OneByteReader(strings.NewReader(body[:taken]))); !reflect.DeepEqual(got, again) {
				t.Fatalf("got %+v, but %+v from the %d bytes taken", got, again, taken)
			}
		})
	})
}

func FuzzSegment(f *testing.F) {
	for version := byte(3); version <= 4; version++ {
		tag := id3Tag(version, []byte("TPE1\x03A"), []byte("TIT2\x01\xff\xfeB\x00"), append([]byte("APIC"), make([]byte, 200)...))
		f.Add(string(tag))
		f.Add(string(transportStream(tag)))
	}
	padding := strings.Repeat("\x00", policy.SegmentBytes)
	f.Fuzz(func(t *testing.T, start string) {
		for _, segment := range []string{start, start + padding} {
			fuzztest.Frugal(t, len(start), func() {
				body := strings.NewReader(segment)
				got, err := ReadSegment(body)
				if (got.Raw != "") != (err == nil) || strings.Contains(got.Raw, "\x00") || len(segment)-body.Len() > policy.SegmentBytes {
					t.Fatalf("got %+v, %v with %d of %d bytes left", got, err, body.Len(), len(segment))
				}
			})
		}
	})
}

// FuzzIcecast holds the tolerant scanner to encoding/json wherever that reads the title too.
func FuzzIcecast(f *testing.F) {
	for _, name := range []string{"status-json-2-mounts.http", "status-json-title-dash.http", "status-json-startup.http"} {
		_, body := answer(f, name)
		f.Add(body)
	}
	f.Add(page(`[{"listenurl":"http://h/a","title":- ,"x":[{}]},{"listenurl":"/b","title":"\u00e9\\"}]`))
	f.Add([]byte(`"\ud83c\udfb5 \ud83c \/\n\""`))
	f.Add([]byte(`{"a":["}",{"b":"\\"}]}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		mounts, err := Icecast(body)
		for _, m := range mounts {
			if err != nil || !strings.HasPrefix(m.Path, "/") {
				t.Fatalf("got %#v, %v", m, err)
			}
		}
		if !json.Valid(body) || !utf8.Valid(body) {
			return
		}
		var want string
		isText := json.Unmarshal(body, &want) == nil
		mounts, err = Icecast(page(`{"title":` + string(body) + `,"listenurl":"/a"}`))
		if err != nil || len(mounts) != 1 || isText && mounts[0].Raw != want {
			t.Fatalf("as a title it gave %#v, %v; want %q", mounts, err, want)
		}
	})
}

func FuzzEndpoints(f *testing.F) {
	samples := append(endpointSamples(),
		[3]string{"http://h.example/now.txt", "A - B"},
		[3]string{"http://h.example/api/nowplaying_static/a.txt", "Station Offline"},
		[3]string{"https://api.laut.fm/station/a/current_song", `{"title":"B","artist":{"name":"A"}}`},
		[3]string{"https://public.radio.co/stations/a/status", `{"current_track":{"title":"A - B"}}`},
		[3]string{"https://www.radiojar.com/api/stations/a/now_playing/", `{"artist":"A","title":7}`},
		[3]string{"https://api.live365.com/station/a", `{"current-track":null}`},
		[3]string{"https://np.tritondigital.com/public/nowplaying?mountName=a", `<nowplaying-info-list><nowplaying-info>` +
			`<property name="cue_title"><![CDATA[B]]></property></nowplaying-info></nowplaying-info-list>`})
	for i, c := range samples {
		f.Add(uint8(i), c[1])
	}
	f.Fuzz(func(t *testing.T, kind uint8, body string) {
		at := mustURL(t, samples[int(kind)%len(samples)][0])
		endpoint := EndpointAt(at)
		fuzztest.Frugal(t, len(body), func() {
			mounts, err := endpoint.Read(strings.NewReader(body))
			for _, m := range mounts {
				if err != nil || m.Sole && len(mounts) > 1 {
					t.Fatalf("%s: got %+v, %v", at, mounts, err)
				}
				if endpoint.One == nil {
					continue
				}
				// A page cannot send the bot to another server, or write into its request.
				if one := endpoint.One(at, m); !one.IsZero() && (one.Origin() != at.Origin() || mustURL(t, one.String()) != one) {
					t.Fatalf("%s: %+v is asked for at %#v", at, m, one)
				}
			}
		})
	})
}
