package title

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/store"
)

// summary is "artist|name" for a song, with "?" after a guess, and else the kind.
func summary(t store.Title) string {
	switch {
	case t.Kind != store.KindSong:
		return t.Kind.String()
	case t.Confident:
		return t.Artist + "|" + t.Name
	}
	return t.Artist + "|" + t.Name + "?"
}

func TestParse(t *testing.T) {
	for want, raws := range map[string][]string{
		"Ida Marsh|Slow Boat": {
			"Ida Marsh - Slow Boat", " Ida  Marsh — Slow\tBoat\r\n", "Ida Marsh -  - Slow Boat", "NOW ON AIR:Ida Marsh - Slow Boat",
			"Ida Marsh - Slow Boat [9xQ]", "03. Ida Marsh - Slow Boat.FLAC", "12 - Ida Marsh - Slow Boat", "Ida Marsh - 04 - Slow Boat",
			"05_Ida_Marsh_-_Slow_Boat.mp3", "Harbour FM - Ida Marsh - Slow Boat", "Ida Marsh - Slow Boat - HARBOUR FM",
			"Harbour FM | Ida Marsh - Slow Boat", "Ida Marsh - Slow Boat :: harbour.fm ::", "Ida Marsh - Slow Boat (www.harbour.example)",
			"Ida Marsh - Slow Boat - Slow Boat", "Ida Marsh - Slow Boat - http://harbour.example/a", "\u202eIda Marsh - Slow\x1bBoat",
			`Ida Marsh - text="Slow Boat" song_spot="M" length="00:03:00"`, `title="Slow Boat",artist="Ida Marsh",url="song_spot="F" id="1""`,
		},
		"Ida Marsh|Slow Boat?":          {"Ida Marsh- Slow Boat"},
		"Ida Marsh|Slow Boat [Live]":    {"Ida Marsh - Slow Boat [Live]"},
		"Ida Marsh|Slow Boat [Dub]":     {"Ida Marsh - Slow Boat [Dub]"},
		"Ida Marsh|Slow Boat - Harbor?": {"Ida Marsh - Slow Boat - Harbor"},
		"311|Amber - Live":              {"311 - Amber - Live"},
		"50 Cent|21 Questions":          {"50 Cent - 21 Questions.mp3"},
		"will.i.am|Jingle Bells":        {"will.i.am - Jingle Bells"},
		"!!!|?":                         {"!!! - ?"},
		"Blur|Advert":                   {"Blur - Advert"},
		"Queen|Radio Ga Ga":             {"Queen - Radio Ga Ga"},
		"Bad Company|Bad Company?":      {"Bad Company - Bad Company"},
		"A & B|Salt&notes; R&B;":        {"A &amp;amp; B - Salt&notes; R&B;"},
		"ad":                            {"ADWTAG_30000 - Back soon", "Werbung", "Commercial - Tyres", `Tyres - text="Sale" song_spot="T"`},
		"station":                       {"HarbourFM", "Harbour FM - The best mix", "www.harbour.example", "Jingle 4 - Summer", "9FM Radio - Hits Sweeper"},
		"unknown": {
			"Morning show", "Unknown Artist - Slow Boat", "Ida Marsh - Track 07", "????? - ???", "XY12-3 - XY12-3", "07 - Slow Boat",
			" - Slow Boat", "1987", `<?xml version="1.0"?><a>b - c</a>`,
		},
	} {
		for _, raw := range raws {
			got := Parse(raw, false, Station{Name: "Harbour FM"})
			if summary(got) != want || got.Raw != raw || got.Text == "" {
				t.Errorf("%q: got %s in %+v, want %s", raw, summary(got), got, want)
			}
		}
	}
}

func TestStationDevotedToAnArtist(t *testing.T) {
	for station, raw := range map[string]string{
		"ABBA": "ABBA - Waterloo", "Radiohead Radio": "Radiohead - Creep", "Radio": "Radio Birdman - Aloha", "Paradise": "Sade - Paradise",
	} {
		if got := Parse(raw, false, Station{Name: station}); got.Artist+" - "+got.Name != raw {
			t.Errorf("%q on %s: got %+v", raw, station, got)
		}
	}
}

func TestNoTitleAndMarkedAdverts(t *testing.T) {
	for _, raw := range []string{"", "  ", "-", " - ", "_", "\x01"} {
		if got := Parse(raw, false, Station{}); got != (store.Title{Raw: raw}) {
			t.Errorf("%q: got %+v", raw, got)
		}
	}
	if got := Parse("A - B", true, Station{}); got != (store.Title{Raw: "A - B", Text: "A - B", Marked: true, Kind: store.KindAd, Confident: true}) {
		t.Errorf("got %+v", got)
	}
}

func checkSound(t *testing.T, raw string, st Station) {
	t.Helper()
	got := Parse(raw, false, st)
	for _, text := range []string{got.Text, got.Artist, got.Name} {
		if fuzztest.OneLine(t, text); text != strings.TrimSpace(text) {
			t.Fatalf("%q: got %+q", raw, text)
		}
	}
	for _, field := range []string{got.Artist, got.Name, got.ArtistKey, got.NameKey} {
		if (field != "") != (got.Kind == store.KindSong) {
			t.Fatalf("%q: got %+v", raw, got)
		}
	}
}

func TestAnyBytesGiveASoundTitle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		" - ", " - ", "-", " ", "a", "Bc", "07", "[x1]", ".mp3", " | ", " * ", "www.a.com", "Harbour FM", "&#10;", "&#x202e;", "\u2028", "\u0301",
		"\xe9", "\xd2\xf3", "Ã©", "\x85", "\x00", "!", "_-_", `text="`, `"`,
		"(", ")", "~", "*", ": ", " by ", "<title>", " feat. ", "Radio Edit", " on ", "/", "“", "%20", " 143", " Radio", " @abcd", " '", "'", "0",
	}
	for range 10000 {
		var raw strings.Builder
		for range random.IntN(9) {
			raw.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkSound(t, raw.String(), Station{Name: "Harbour FM", TitleFirst: random.IntN(2) == 0, Prefixes: []string{"a", Album}, Suffixes: []string{"bc", Counter}, Country: codePages[random.IntN(len(codePages))].countries[:2]})
		if !Same(raw.String(), asLatin1(raw.String())) {
			t.Fatalf("%q differs from itself on a status page", raw.String())
		}
	}
}

func TestOnlyWhatIsReadOfATitleIsKept(t *testing.T) {
	raw := strings.Repeat("A - B ", maxRaw)
	if got := Parse(raw, false, Station{}); got.Raw != raw[:maxRaw] || !Same(got.Raw, raw) {
		t.Errorf("%d bytes are kept", len(got.Raw))
	}
}

func BenchmarkParse(b *testing.B) {
	for name, raw := range map[string]string{
		"clean": "Ida Marsh - Slow Boat", "note": "Ida Marsh - Slow Boat (Radio Edit)", "dirty": "Now playing: 03. Ida MÃ¤rsh - Slow Boat.mp3 | harbour.fm [9xQ]",
		"hostile": "a.com - b" + strings.Repeat(" | fm [1]", maxSong/10),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Parse(raw, false, Station{Name: "Harbour FM", Country: "GB"})
			}
		})
	}
}
