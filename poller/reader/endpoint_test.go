package reader

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/store/streamurl"
)

func mustURL(t *testing.T, raw string) streamurl.URL {
	t.Helper()
	u, err := streamurl.Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// endpointSamples give "path#id=title" for each mount, or "!" for no status page.
func endpointSamples() [][3]string {
	const h = "http://h.example"
	return [][3]string{
		{h + "/7.html", "<HTML><meta></head><body>3,1,9,50,3,128,A, B - C,\xe9</body></html>", "/#0=A, B - C,\xe9"},
		{h + "/7.html", "<body>0,0,9,50,0,128,Old - Title</body>", ""},
		{h + "/7.xsl", "0,1,0,512,0,,A - B\n", "/#0=A - B"},
		{h + "/7.html", "<html><body>Welcome</body></html>", "!"},
		{h + "/statistics?json=1", `{"totalstreams":3,"streams":[{"id":1,"streampath":"/a","songtitle":1987,"streamstatus":1},` +
			`{"id":2,"streampath":"/b","songtitle":"A   B"},{"id":3,"songtitle":"Old","streamstatus":0}]}`, "/a#1=1987 /b#2=A - B"},
		{h + "/statistics", `<SHOUTCASTSERVER><STREAMSTATS><STREAM id="4"><SONGTITLE>A & B - C</SONGTITLE></STREAM></STREAMSTATS></SHOUTCASTSERVER>`, "#4=A & B - C"},
		{h + "/stats?sid=1", "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><SHOUTCASTSERVER><SONGTITLE>Caf\xe9</SONGTITLE><STREAMSTATUS>1</STREAMSTATUS></SHOUTCASTSERVER>", "#0=Café"},
		{h + "/stats?sid=1", `{"visitors":3}`, "!"},
		{h + "/currentsong?sid=1", "\ufeff<3 - A\n", "#0=<3 - A"},
		{h + "/currentsong?sid=1", "<html>Not found</html>", "!"},
		{h + "/admin/publicstats.json", `[{"name":"icestats"},{"source":{"/o":{"display-title":"B","metadata":{"ARTIST":"A","TITLE":"B"}},"/m":{"display-title":3.10}}}]`, "/m#0=3.10 /o#0=A - B"},
		{h + "/a.xspf", `<playlist><trackList><track><location>http://h/a</location><title>A station</title></track></trackList></playlist>`, ""},
		{h + "/api/nowplaying", `[{"station":{"mounts":[{"url":"https://h/listen/a/x.mp3"}]},"now_playing":{"song":{"text":"A - B"}}},` +
			`{"station":{"mounts":[{"url":"https://h/b"}]},"is_online":false}]`, "/listen/a/x.mp3#0=A - B"},
		{h + "/api/nowplaying_static/a.json", `{"station":{},"now_playing":null}`, "#0="},
		{h + "/api/nowplaying/a", `{"code":404}`, "!"},
		{h + "/health", `{"status":"ok"}`, "!"},
		{h + "/a/health", `{"metadata":{"now_playing":"A - B"}}`, "#0=A - B"},
		{"https://somafm.com/songs/a.json", `{"songs":[]}`, ""},
		{"https://somafm.com/songs/a.json", `{"songs":[{"title":{"en":"B"}}]}`, "!"},
		{"https://api.zeno.fm/mounts/metadata/subscribe/a", "event:ping\ndata:\n\nid:1\r\ndata: {\"streamTitle\":\"A - B\"}\r\n\r\n", "#0=A - B"},
	}
}

func TestEndpoints(t *testing.T) {
	for _, c := range endpointSamples() {
		mounts, err := EndpointAt(mustURL(t, c[0])).Read(strings.NewReader(c[1]))
		var got []string
		for _, m := range mounts {
			got = append(got, fmt.Sprintf("%s#%d=%s", m.Path, m.ID, m.Raw))
		}
		if slices.Sort(got); errors.Is(err, ErrNotStatus) {
			got, err = []string{"!"}, nil
		}
		if err != nil || strings.Join(got, " ") != c[2] {
			t.Errorf("%s %q: got %q, %v; want %q", c[0], c[1], got, err, c[2])
		}
	}
}

func TestTheXSPFOfARealIcecast(t *testing.T) {
	recording, err := os.ReadFile("../../testdata/icecast/mount-xspf.http")
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(recording), "\r\n\r\n")
	got, err := EndpointAt(mustURL(t, "http://h.example/a.mp3.xspf")).Read(strings.NewReader(body))
	if want := (Mount{Path: "/a.mp3", Name: "Radio Quillon", Raw: "Oska Tern - a", Sole: true}); err != nil || !slices.Equal(got, []Mount{want}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAPageOfEmptyItemsIsNotDecoded(t *testing.T) {
	many := func(item string) string { return strings.Repeat(item, 200_000) }
	for _, c := range [][2]string{
		{"/statistics", `{"a":"` + many(":") + `","streams":[` + many("0,") + "0]}"},
		{"/statistics", "<SHOUTCASTSERVER>" + many("<a>")},
		{"/api/nowplaying", "[" + many("{},") + "{}]"},
	} {
		if _, err := EndpointAt(mustURL(t, "http://h.example"+c[0])).Read(strings.NewReader(c[1])); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s %.30s: %v", c[0], c[1], err)
		}
	}
	stream := `{"id":1,"songtitle":"A, B, C"` + strings.Repeat(`,"listeners":0`, 20) + "}"
	full := `{"streams":[` + strings.Repeat(stream+",", 9_999) + stream + "]}"
	if mounts, err := EndpointAt(mustURL(t, "http://h.example/statistics")).Read(strings.NewReader(full)); len(mounts) != 10_000 {
		t.Errorf("got %d mounts, %v", len(mounts), err)
	}
}

type endless struct{ taken int }

func (e *endless) Read(p []byte) (int, error) {
	e.taken += len(p)
	return copy(p, strings.Repeat(": x\n", len(p))), nil
}

func TestEveryEndpointHasACapAndSurvivesDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range endpointSamples() {
		read, body := EndpointAt(mustURL(t, c[0])).Read, &endless{}
		if _, err := read(body); err == nil || body.taken > MaxPageBytes+1 {
			t.Errorf("%s took %d bytes: %v", c[0], body.taken, err)
		}
		for range 200 {
			damaged := []byte(c[1][:1+random.IntN(len(c[1]))])
			damaged[random.IntN(len(damaged))] = `"{}[]<>,:n0`[random.IntN(11)]
			if mounts, err := read(strings.NewReader(string(damaged))); err != nil && mounts != nil {
				t.Fatalf("%q gave both %v and %v", damaged, mounts, err)
			}
		}
	}
}

func TestPlatformsAreKnownByTheirStreams(t *testing.T) {
	const triton = "https://np.tritondigital.com/public/nowplaying?mountName=KAB_FMAAC&numberToFetch=1&eventType=track"
	for stream, want := range map[string]string{
		"https://stream-151.zeno.fm/0r0xa792kwzuv?zs=x":                                   "https://api.zeno.fm/mounts/metadata/subscribe/0r0xa792kwzuv",
		"http://26343.live.streamtheworld.com:3690/KAB_FMAAC_SC":                          triton,
		"https://playerservices.streamtheworld.com/api/livestream-redirect/KAB_FMAAC.aac": triton,
		"https://ferry.stream.laut.fm/ferry-fm?ref=x":                                     "https://api.laut.fm/station/ferry-fm/current_song",
		"https://s2.radio.co/s2b2b68744/listen":                                           "https://public.radio.co/stations/s2b2b68744/status",
		"https://ice6.somafm.com/groove-256-mp3":                                          "https://somafm.com/songs/groove.json",
		"https://myradio.co/s2b2b68744/listen":                                            "",
		"https://stream.zeno.fm/a/../../b":                                                "",
	} {
		if got := platformAPI(mustURL(t, stream)).String(); got != want {
			t.Errorf("%s: %q, want %q", stream, got, want)
		}
	}
}
