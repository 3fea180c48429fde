package reader

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func page(source string) []byte {
	return []byte(`{"icestats":{"host":"h","source":` + source + `}}`)
}

func TestIcecastQuirks(t *testing.T) {
	const a, b = `"listenurl":"http://h:8000/a"`, `"listenurl":"http://h:8000/b"`
	for source, want := range map[string][]Mount{
		`[{` + a + `,"title":- ,},{` + b + `,"title":"B",},]`:                  {{Path: "/a", Raw: "-"}, {Path: "/b", Raw: "B"}},
		`[{"title":"A",` + a + `,{` + b + `,]`:                                 {{Path: "/a", Raw: "A"}, {Path: "/b"}},
		`{` + a + `,"title":"A","playlist":[{"title":"Old ]}"}]}`:              {{Path: "/a", Raw: "A"}},
		`{` + a + `,"title":{"title":"X"},"server_name":101.10}`:               {{Path: "/a", Name: "101.10"}},
		`{` + a + `,"title":"\u00e9\ud83c\udfb5\/\q\u12 \\"}`:                  {{Path: "/a", Raw: `é🎵/\q\u12 \`}},
		`{` + a + `,"title":"Caf` + "\xe9" + `"}`:                              {{Path: "/a", Raw: "Caf\xe9"}},
		`{` + a + `,"title":"null"}`:                                           {{Path: "/a", Raw: "null"}},
		`{` + a + `,"yp_currently_playing":"A - B"}`:                           {{Path: "/a", Raw: "A - B"}},
		`{` + a + `,"title":"B","yp_currently_playing":"A - B"}`:               {{Path: "/a", Raw: "A - B"}},
		`{` + a + `,"title":"C - D","yp_currently_playing":"A - B"}`:           {{Path: "/a", Raw: "C - D"}},
		`{` + a + `,"title":null,"yp_currently_playing":"A - B"}`:              {{Path: "/a"}},
		`[{` + a + `,"title":"A"},{` + a + `,"title":"B"}]`:                    {{Path: "/a"}, {Path: "/a"}},
		`[{"title":"A"},null,{"listenurl":"//h"},{"listenurl":"http://h/5%"}]`: {{Path: "//h"}, {Path: "/5%"}},
		`{"listenurl":"http://h/caf%C3%A9 1"}`:                                 {{Path: "/café 1"}},
	} {
		if got, err := Icecast(page(source)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %#v, %v; want %#v", source, got, err, want)
		}
	}
	for _, source := range []string{`{` + a + `,"title":"Say "Maybe" now"}`, `{` + a + `,"title":"A","B"}`, `[}`} {
		if got, err := Icecast(page(source)); err == nil {
			t.Errorf("%s: got %#v, want an error", source, got)
		}
	}
}

func randomText(random *rand.Rand, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(10) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestIcecastReadsWhatJSONWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var want []Mount
		var source []map[string]string
		for i := range random.IntN(4) {
			title := randomText(random, `"`, `\`, `","title":"`, "}", "]", ",", "é", "🎵", "<", "\x01", "\n", "a", " ", `\u`)
			want = append(want, Mount{Path: fmt.Sprint("/", i), Name: title, Raw: title})
			source = append(source, map[string]string{"listenurl": fmt.Sprint("http://h/", i), "title": title, "server_name": title})
		}
		text, err := json.MarshalIndent(source, "", "\t")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Icecast(page(string(text))); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s: got %#v, %v", text, got, err)
		}
	}
}

func BenchmarkIcecast500Mounts(b *testing.B) {
	_, body := answer(b, "status-json-mount-filter.http")
	_, mount, _ := strings.Cut(strings.TrimSuffix(string(body), "}}"), `"source":`)
	mounts := make([]string, 500)
	for i := range mounts {
		mounts[i] = strings.Replace(mount, "b.aac", fmt.Sprint(i), 1)
	}
	body = page("[" + strings.Join(mounts, ",") + "]")
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		if got, err := Icecast(body); len(got) != 500 {
			b.Fatal(len(got), err)
		}
	}
}
