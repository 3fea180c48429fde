package musicbrainz

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/store"
)

func FuzzDump(f *testing.F) {
	f.Add("id,artist_credit_name,recording_mbid,recording_name,score\n1,\"A, B\"," + mbid(1) + ",C,7\n")
	f.Add("\ufeffMine\r\rRecording MBID;Recording Name;Artist Credit Name;\r" + mbid(2) + ";C;A\r;;\r")
	f.Fuzz(func(t *testing.T, dump string) {
		check := func(r row) error {
			if !isUUID(r.mbid) || !utf8.ValidString(r.credit) || !utf8.ValidString(r.title) {
				t.Fatalf("got %+v", r)
			}
			return nil
		}
		fuzztest.Frugal(t, len(dump), func() {
			_ = unpack(strings.NewReader(dump), func(table io.Reader) error { return eachRow(table, check) })
		})
	})
}

func FuzzAnswer(f *testing.F) {
	f.Add("TERN", "CAFE", hits("Wren - Café", `Tern - Café | "disambiguation":"studio","releases":[{"release-group":{"secondary-types":["Demo"]}},{}]`))
	f.Add("Tern feat. Wren", "Pier (Live)", hits("Tern & Wren - Pier (live)", `Tern - Pier | "artist-credit":[]`))
	f.Fuzz(func(t *testing.T, artist, name, body string) {
		var answer struct{ Recordings []recording }
		s := identify(artist + " - " + name)
		if json.Unmarshal([]byte(body), &answer) != nil || s.ArtistKey == "" || s.NameKey == "" {
			return
		}
		m := choose(&store.Track{Artist: s.Artist, Name: s.Name, Lead: s.Lead}, answer.Recordings)
		fuzztest.OneLine(t, m.Artist, m.Name, m.Lead)
		// A match may spell the track better, and never makes it another.
		if spelled := identify(m.Artist + " - " + m.Name); m.MBID != "" && !isUUID(m.MBID) ||
			m.Name != "" && (m.MBID == "" || spelled.NameKey != s.NameKey || spelled.ArtistKey != s.ArtistKey) {
			t.Fatalf("%+v was matched with %+v", s, m)
		}
	})
}
