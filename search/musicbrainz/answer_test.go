package musicbrainz

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/store"
)

// hits writes an answer. A hit is "artist - title", and may go on after " | " with more of its JSON.
func hits(list ...string) string {
	for i, hit := range list {
		song, more, _ := strings.Cut(hit, " | ")
		artist, title, _ := strings.Cut(song, " - ")
		list[i] = fmt.Sprintf(`{"id":%q,"score":100,"title":%q,"artist-credit":[{"artist":{"id":"x","name":%q}}]%s}`,
			mbid(i+1), title, artist, strings.TrimSuffix(","+more, ","))
	}
	return `{"recordings":[` + strings.Join(list, ",") + `]}`
}

func TestChoose(t *testing.T) {
	const live, twice = `"releases":[{"release-group":{"secondary-types":["Live"]}}]`, `"releases":[{},{}]`
	for _, c := range []struct {
		track    string
		hits     []string
		want     int // the hit, from 1
		spelling string
	}{
		{"TERN - CAFE", []string{"Terns - Café", "Tern - Café Noir", "Tern Tribute Band - Café", "Café - Tern"}, 0, ""},
		{"TERN - CAFE", []string{"Wren - Café", "Tern - Café"}, 2, "Tern - Café"},
		{"Tern - Pier", []string{"Tern - Pier (live)", "Tern - Pier (Wren Remix)", "Tern - Pier 2", "Tern & Wren - Pier"}, 0, ""},
		{"Tern - Pier", []string{`Tern - Pier | "video":true`, `Tern - Pier | "disambiguation":"live, 2003"`, "Tern - Pier | " + live}, 0, ""},
		{"Tern - Pier", []string{`Tern - Pier | "releases":[{"status":"Bootleg"}]`, `Tern - Pier | "id":"<b>"`}, 0, ""},
		{"Tern - Pier (Live)", []string{"Tern - Pier", "Tern - Pier (live) | " + live}, 2, "Tern - Pier (live)"},
		{"Tern - Pier", []string{`Tern - Pier | "disambiguation":"original studio mix"`}, 1, "Tern - Pier"},
		{"Tern - Pier", []string{"Tern - Pier (radio edit) | " + twice, "Tern - Pier", "Tern feat. Wren - Pier | " + twice}, 2, "Tern - Pier"},
		{"Tern - Pier", []string{"Tern - Pier", "Tern - Pier | " + twice}, 2, "Tern - Pier"},
		{"Tern - Pier", []string{"Tern ft. Wren - Pier"}, 1, "Tern feat. Wren - Pier"},
		{"Tern feat. Wren - Pier", []string{"Tern feat. Voss - Pier"}, 0, ""},
		{"Tern feat. Wren - Pier", []string{"Tern - Pier"}, 1, ""},
		{"Tern feat. Wren - Pier", []string{"Tern - Pier", "Tern & Wren - Pier"}, 2, ""},
		{"Tern - Pier", []string{"Tern - Pier", `Tern - Pier | "artist-credit":[{"artist":{"id":"y","name":"Tern"}}]`}, 0, ""},
		{"Tern - Pier", []string{`Tern - Pier | "artist-credit":[]`}, 0, ""},
		{"Tern - Old Pier", []string{"Tern - Old\nPier"}, 1, ""},
		{"!!! - ???", []string{"!!! - ..."}, 0, ""},
	} {
		what := fmt.Sprintf("%q among %q", c.track, c.hits)
		var answer struct{ Recordings []recording }
		if err := json.Unmarshal([]byte(hits(c.hits...)), &answer); err != nil {
			t.Fatal(what, err)
		}
		s, want := identify(c.track), store.Match{Track: 7}
		if c.want > 0 {
			spelling := identify(c.spelling)
			want = store.Match{Track: 7, MBID: mbid(c.want), Artist: spelling.Artist, Name: spelling.Name, Lead: spelling.Lead}
		}
		if got := choose(&store.Track{Num: 7, Artist: s.Artist, Name: s.Name, Lead: s.Lead}, answer.Recordings); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
		}
	}
}

func TestATitleIsNoQuerySyntax(t *testing.T) {
	got := searchQuery(&store.Track{Lead: "AC/DC OR (x) NOT *", Name: `Say "No" \`})
	if want := `recording:"say \"no\" \\" AND artist:(ac\/dc or \(x\) not \*)`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestParseSource(t *testing.T) {
	const mirror = "http://mirror.example:5000/mb/ws/2"
	for text, want := range map[string]string{
		"": "", "OFF": "", Default: "https://musicbrainz.org/ws/2", "https://musicbrainz.org/": "https://musicbrainz.org/ws/2",
		"http://mirror.example:5000/mb": mirror, mirror: mirror, mirror + "/": mirror, mirror + "/recording?query=x": mirror,
	} {
		if got, err := ParseSource(text); got != want || err != nil {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"on", "dump.csv", "ftp://mirror.example", "http://"} {
		if got, err := ParseSource(text); err == nil {
			t.Errorf("%q is taken for %q", text, got)
		}
	}
}
