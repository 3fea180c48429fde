package reader

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const recordings = "../../testdata/icecast"

func recording(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(recordings, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func answer(t testing.TB, name string) (http.Header, []byte) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(recording(t, name))), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.Header, body
}

type check func(t *testing.T, name string)

func wantMounts(pathsAndTitles ...string) check {
	return func(t *testing.T, name string) {
		var want []Mount
		for pair := range slices.Chunk(pathsAndTitles, 2) {
			want = append(want, Mount{Path: pair[0], Name: "Radio Quillon", Raw: pair[1]})
		}
		_, body := answer(t, name)
		if got, err := Icecast(body); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %#v, %v; want %#v", got, err, want)
		}
		for end := range len(body) {
			if got, err := Icecast(body[:end]); err == nil || got != nil {
				t.Fatalf("cut off at %d bytes: got %#v, %v", end, got, err)
			}
		}
	}
}

func wantBlock(raw string) check {
	return func(t *testing.T, name string) {
		header, _ := answer(t, "icy-mp3-headers.http")
		got, err := Stream(header, bytes.NewReader(append(make([]byte, 16000), recording(t, name)...)))
		if err != nil || !reflect.DeepEqual(got, Reading{Method: "icy", Raw: raw}) {
			t.Errorf("got %+v, %v; want %q", got, err, raw)
		}
	}
}

// wantAnswer reads one answer both as a stream and as a status page.
func wantAnswer(want Reading, streamErr, statusErr error) check {
	return func(t *testing.T, name string) {
		header, body := answer(t, name)
		if got, err := Stream(header, bytes.NewReader(body)); !errors.Is(err, streamErr) || !reflect.DeepEqual(got, want) {
			t.Errorf("as a stream: got %+v, %v; want %+v, %v", got, err, want, streamErr)
		}
		if got, err := Icecast(body); !errors.Is(err, statusErr) || got != nil {
			t.Errorf("as a status page: got %#v, %v; want %v", got, err, statusErr)
		}
	}
}

func expectations() map[string]check {
	ogg := wantAnswer(Reading{Method: "ogg", Raw: "Brüme Vale - Paper Ferry"}, nil, ErrNotStatus)
	checks := map[string]check{
		"ogg-start-f-oga.http":              ogg,
		"ogg-start-o-opus.http":             ogg,
		"ogg-start-v-ogg.http":              ogg,
		"icy-mp3-headers.http":              wantAnswer(Reading{}, io.ErrUnexpectedEOF, ErrNotStatus),
		"mount-m3u.http":                    wantAnswer(Reading{Next: []string{"http://127.0.0.1:18710/a.mp3"}}, nil, ErrNotStatus),
		"mount-xspf.http":                   wantAnswer(Reading{Next: []string{"http://localhost:18710/a.mp3"}}, nil, ErrNotStatus),
		"status-json-startup.http":          wantAnswer(Reading{}, ErrNotStream, ErrNotReady),
		"status-json-1-mount-no-title.http": wantMounts("/a.mp3", ""),
		"status-json-2-mounts.http":         wantMounts("/a.mp3", "Brume Vale - Paper Ferry", "/b.aac", "Oska Tern - Low Tide"),
		"status-json-mount-filter.http":     wantMounts("/b.aac", "Oska Tern - Low Tide"),
		"status-json-all-kinds.http": wantMounts("/a.mp3", "Oska Tern - a", "/auth.mp3", "Oska Tern - auth",
			"/b.aac", "Oska Tern - Low Tide", "/f.oga", "", "/full.mp3", "Oska Tern - full", "/intro.mp3", "Oska Tern - intro",
			"/low.mp3", "Oska Tern - low", "/noburst.mp3", "Oska Tern - noburst", "/o.opus", "",
			"/utf8.mp3", "Oska Tern - Split Fields", "/v.ogg", "Brüme Vale - Paper Ferry"),
	}
	for _, name := range []string{"0-mounts", "mount-filter-fallback", "mount-filter-hidden", "mount-filter-unknown"} {
		checks["status-json-"+name+".http"] = wantMounts()
	}
	for name := range strings.FieldsSeq(`7html-404 7xsl-404 head-on-mount mount-auth-401 mount-full publicstats-on-2.4
		robots-404 server-full-robots server-full-status server-full-stream shoutcast-stats-404 unknown-mount`) {
		checks[name+".http"] = wantAnswer(Reading{}, ErrNotStream, ErrNotStatus)
	}
	const entities = "&#1058;&#1091;&#1084;&#1072;&#1085; - &#1055;&#1072;&#1088;&#1086;&#1084;"
	const quotes = `Salt & Wren - Don't Say "Maybe" <Live> a\b`
	for name, title := range map[string]struct{ stream, page string }{
		"bignum":              {"12345678901234567890123", "12345678901234567890123"},
		"blank":               {"  ", ""},
		"cp1251-charset":      {entities, entities},
		"cp1251-no-charset":   {"\xd2\xf3\xec\xe0\xed - \xcf\xe0\xf0\xee\xec", "Òóìàí - Ïàðîì"},
		"cp1252-quote":        {"Wren - It\x92s Late", "Wren - It\u0092s Late"},
		"ctrl":                {"A\tB\nC\x01D", "A\tB\nC\x01D"},
		"cyr-utf8-charset":    {entities, entities},
		"cyr-utf8-no-charset": {"Туман - Паром", "Ð¢Ñ\u0083Ð¼Ð°Ð½ - Ð\u009fÐ°Ñ\u0080Ð¾Ð¼"},
		"dash":                {"-", "-"},
		"empty":               {"", ""},
		"float":               {"3.10", "3.10"},
		"latin1-no-charset":   {"Br\xfcme - Caf\xe9", "Brüme - Café"},
		"lead-dot":            {".5", ".5"},
		"leading-zero":        {"007", "007"},
		"neg-zero":            {"-05", "-05"},
		"numeric":             {"1987", "1987"},
		"quotes":              {quotes, quotes},
		"space-dash":          {" - ", "-"},
		"terminator":          {"Rollin'; Tumblin' - Ferry", "Rollin"},
		"trailing-dot":        {"12.", "12."},
		"true":                {"True", "true"},
		"utf8-charset":        {"Br\xfcme - Caf\xe9", "Brüme - Café"},
		"utf8-no-charset":     {"Brüme - Café", "BrÃ¼me - CafÃ©"},
		"utf8mount-cyr":       {"Туман - Паром", "Туман - Паром"},
		"utf8mount-latin1":    {"Br\xfcme - Caf\xe9", "Reset - Reset"},
	} {
		path := "/a.mp3"
		if strings.HasPrefix(name, "utf8mount") {
			path = "/utf8.mp3"
		}
		checks["icy-block-"+name+".bin"] = wantBlock(title.stream)
		checks["status-json-title-"+name+".http"] = wantMounts(path, title.page)
	}
	return checks
}

func TestEveryRecording(t *testing.T) {
	checks := expectations()
	files, err := os.ReadDir(recordings)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if checks[file.Name()] == nil {
			t.Errorf("%s has no expectation", file.Name())
		}
	}
	for name, check := range checks {
		t.Run(name, func(t *testing.T) { check(t, name) })
	}
}
