package optout_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store"
)

func TestAddAndRemoveTakeTargetsAsPasted(t *testing.T) {
	for want, spellings := range map[string][]string{
		"live jazz root": {
			"stream.example.net", "example.net", "*.example.net", ".example.net", "STREAM.Example.net.", "stream.example.net,",
			`"stream.example.net"`, "“stream.example.net”.", "(stream.example.net)", "<http://stream.example.net/>",
			"stream.example.net:8000", "https://stream.example.net/unlisted", "\u200bstream.example.net\u00a0",
		},
		"live": {
			"HTTPS://Stream.Example.NET:8000/live", "<http://stream.example.net:8000/live>,", "stream.example.net:8000/live.",
			"icy://stream.example.net:8000/live/", "http://me:secret@stream.example.net:8000/live?token=9",
		},
		"root":  {"stream.example.net:9000", "http://stream.example.net:9000/;stream.mp3"},
		"idn":   {"MÜNCHEN.example", "xn--mnchen-3ya.example", "münchen.example:443/a"},
		"v4":    {"192.0.2.7", "192.0.2.7.", "192.0.2.7:8000", "::ffff:192.0.2.7"},
		"v6":    {"2001:DB8::7", "[2001:db8:0::7]", "[2001:db8::7]:8000", "http://[2001:db8::7]:8000/a"},
		"cloud": {"ec2-1-2-3-4.compute-1.amazonaws.com"},
		"solo":  {soloID, strings.ToUpper(soloID) + ".", "edge.example/solo", "edge.example"},
	} {
		f := newFixture(t)
		for _, spelling := range spellings {
			t.Log(spelling)
			if added := f.add(spelling); added.Removed != len(strings.Fields(want)) {
				t.Errorf("%q removed %d stations", spelling, added.Removed)
			}
			f.wantOut(want)
			if got := f.settled[len(f.settled)-1]; !slices.Equal(got, strings.Fields(want)) {
				t.Errorf("%q settled when %v were out", spelling, got)
			}
			f.remove(spelling)
			f.wantOut("")
		}
	}
}

func TestOneBadTargetChangesNothing(t *testing.T) {
	f := newFixture(t)
	for bad, want := range map[string]error{
		"co.uk": optout.ErrPublicSuffix, "*.com": optout.ErrPublicSuffix, "https://github.io/x": optout.ErrPublicSuffix,
		"": optout.ErrBadHost, "two words.example": optout.ErrBadHost, "dj@example.net": optout.ErrBadHost,
		"192.0.2.0/24": optout.ErrBadHost, "192.0.2.700": optout.ErrBadHost, "radio.example:99999": optout.ErrBadHost,
		"00000000-0601-11e8-ae97-52543be04c81": optout.ErrBadHost,
	} {
		if _, err := f.Add([]string{"example.net", bad}, optout.Options{}); !errors.Is(err, want) || !optout.IsBadInput(err) {
			t.Errorf("%q: %v, want %v", bad, err, want)
		}
	}
	f.wantOut("")
	f.add("example.net")
	if _, err := f.Remove([]string{"example.net", "other.example"}); !errors.Is(err, optout.ErrNotExcluded) {
		t.Error(err)
	}
	f.wantOut("live jazz root")
}

func TestAddSaysWhatIsStillReadAndWhatWasGuessed(t *testing.T) {
	for target, want := range map[string]string{
		"stream.example.net:8000/live": "Still read on the same host: 2 stations. To remove them too: tuneping optout add stream.example.net",
		"stream.example.net/other":     "taken to mean its whole host",
		"www.example.net":              "elsewhere under example.net: 3 stations",
		"solo.example":                 "tuneping optout add " + soloID,
	} {
		wantIn(t, newFixture(t).add(target).Targets[0].Remarks, want)
	}
}

func TestAStationsIDCoversItsStreamsUnderANewID(t *testing.T) {
	f := newFixture(t)
	f.add(soloID)
	puts, err := f.store.PutStations([]store.Details{
		{ID: "new-1", URL: u("http://redirect.example/solo")}, {ID: "new-2", URL: u("https://edge.example/solo?token=2")},
	})
	must(t, err)
	if puts[0].Outcome != store.OptedOut || puts[1].Outcome != store.OptedOut {
		t.Fatalf("stored %+v", puts)
	}
}

func TestRemoveLiftsNoMoreThanItNames(t *testing.T) {
	f := newFixture(t)
	f.add("example.net")
	for _, narrower := range []string{"stream.example.net", "stream.example.net:8000/live", f.stations["live"].ID} {
		if _, err := f.Remove([]string{narrower}); err == nil || !strings.HasSuffix(err.Error(), "tuneping optout remove example.net") {
			t.Errorf("%s: %v", narrower, err)
		}
	}
	f.wantOut("live jazz root")
}

func TestPurge(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"live", "jazz"} {
		f.store.Record(store.Reading{Station: f.stations[name].Num, At: time.Now(), Title: store.Title{Raw: "x", Text: "x"}})
	}
	must(t, f.store.Flush())
	purge := func(target string, dry bool, want int) {
		t.Helper()
		added, err := f.Add([]string{target}, optout.Options{Purge: true, DryRun: dry})
		if err != nil || added.Purged != want {
			t.Fatalf("%s: purged %d, %v; want %d", target, added.Purged, err, want)
		}
	}
	purge("example.net", true, 0)
	f.wantOut("")
	purge("stream.example.net/a-guess", false, 0)
	f.wantOut("live jazz root")
	purge("stream.example.net:8000/live", false, 1)
	f.remove("stream.example.net", "stream.example.net:8000/live")
	plays, err := f.store.NowPlaying(f.stations["live"].Num, f.stations["jazz"].Num)
	if err != nil || len(plays) != 1 || plays[0].Station.Name != "jazz" {
		t.Fatalf("left: %+v, %v", plays, err)
	}
}

func TestWrappingNeverChangesATarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plain := rapid.StringMatching(`(https?://)?[a-z][a-z0-9]{0,8}\.(net|example)(:8[0-9]{3})?(/[a-zA-Z0-9]{1,6}){0,2}`).Draw(t, "plain")
		wrapped := rapid.SampledFrom([]string{"", " ", "<", `"`, "(", "«", "\ufeff"}).Draw(t, "before") + plain +
			rapid.StringMatching(`[>")».,:; ]{0,3}`).Draw(t, "after")
		want, err := optout.ParseTarget(plain)
		if err != nil {
			t.Fatal(err)
		}
		for _, spelling := range []string{wrapped, want.String()} {
			if got, err := optout.ParseTarget(spelling); err != nil || got != want {
				t.Fatalf("%q is %v, %v; want %v", spelling, got, err, want)
			}
		}
	})
}
