package fold

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func identify(pair string) Song {
	artist, name, _ := strings.Cut(pair, "|")
	return Identify(artist, name)
}

// Each row is one track, and no two rows are.
func TestOneTrack(t *testing.T) {
	rows := map[[2]string]int{}
	for row, pairs := range [][]string{
		{
			"The Herons|Slow Boat", "HERONS|SLOW BOAT", "Herons, The|Slowboat!", "Hérons|Slow Boat (Radio Edit)", "Herons|Slow Boat - 2011 Remaster",
			"Herons ft Ida|Slow Boat [Explicit]", "Herons|Slow Boat (feat. Ida) - Single Version", "Herons (Featuring Ida)|Slow Boat (1998)",
			"Herons, Ida|Slow Boat (with Ida)", "Herons f./Ida|Slow Boat", "Herons feat.|Slow Boat (Official Music Video)", "Herons|Slow Boat ft.Ida", "Herons|Slow Boat Radio Edit",
		},
		{"Herons|Slow Boat (Live)", "Herons|Slow Boat - Live", "Herons|Slow Boat [live version]", "Herons|Slow Boat - Live / Remastered 2009"},
		{"Herons|Slow Boat (Live, 1998)"},
		{"Herons|Slow Boat (Tern Remix)", "Herons|Slow Boat (feat. Ida - Tern Rmx)", "Herons|Slow Boat - Tern Remix Radio Edit", "Herons|Slow Boat (Tern Remix ft. Ida)"},
		{"Herons|Slow Boat (Tern Radio Edit)", "Herons|Slow Boat - Tern Radio Edit"},
		{"Herons|Slow Boat (Part 1)", "Herons|Slow Boat, Pt. I"},
		{"Herons|Slow Boat (Part 2)"},
		{"Herons|Slow Boat (With You)"},
		{"Herons|Prelude in C# minor", "Herons|Prelude in C-sharp Minor"},
		{"Herons|Prelude in C minor"},
		{"Herons|Study 1.12"},
		{"Herons|Study 11.2"},
		{"Herons|?"},
		{"Herons|!"},
		{"AB/CD|Salt & Rowing", "ABCD|Salt and Rowin'", "A.B.C.D.|Salt'n'Rowing"},
		{"Salt & Wren|Kiln", "Salt and Wren|Kiln", "Salt, Wren|Kiln", "Salt x Wren|Kiln", "$alt vs. Wren|Kiln"},
		{"Salt|Kiln"},
	} {
		for _, pair := range pairs {
			got, first := identify(pair), identify(pairs[0])
			key := [2]string{got.ArtistKey, got.NameKey}
			if other, seen := rows[key]; seen && other != row || key != [2]string{first.ArtistKey, first.NameKey} {
				t.Errorf("%s has the keys %q", pair, key)
			}
			rows[key] = row
		}
	}
}

func TestShown(t *testing.T) {
	for pair, want := range map[string]string{
		"Herons, The|Kiln (Ft. Ida & Tern) [Live]": "The Herons feat. Ida & Tern|Kiln [Live]",
		"HERONS FT IDA|KILN (FEAT. IDA, TERN)":     "HERONS feat. IDA, TERN|KILN",
		"Little Feat & Ida|No Mean Feat":           "", "10 Ft. Herons|60 Ft Wave": "", "Herons|Radio": "", "Herons|(Edit)": "",
		"Herons|Home to Ft. Worth": "", "Rowing With Herons|Row With Ida": "", "The The|1998": "",
	} {
		if want == "" {
			want = pair
		}
		if got := identify(pair); got.Artist+"|"+got.Name != want {
			t.Errorf("%s: got %+v", pair, got)
		}
	}
}

func TestArtists(t *testing.T) {
	for credit, want := range map[string][]string{
		"":                             nil,
		"Herons of the Bay":            {"heronsofbay"},
		"AB/CD":                        {"abcd"},
		"10,000 Herons":                {"10000herons"},
		"Ida X & The Herons ft. Tern":  {"idaherons", "idax", "herons", "tern"},
		"Ida feat. Tern, Salt & Wren":  {"ida", "ternsaltwren", "tern", "ternsalt", "salt", "saltwren", "wren"},
		"Ida Marsh/Tern":               {"idamarshtern", "idamarsh", "tern"},
		"Ida Marsh VS. Tern (feat. B)": {"idamarshtern", "idamarsh", "tern", "b"},
	} {
		got := Artists(credit)
		if len(got) > 0 && got[0] != Identify(credit, "a").ArtistKey || !slices.Equal(got, want) {
			t.Errorf("%s: got %q", credit, got)
		}
	}
}

func TestIdentifySettles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" Ida", " Tern", " é", " (", ")", " [", "]", " - ", ",", " &", " feat. Ida", " (ft Wren)", " Radio Edit", " Remix", " 1998", ", The", "/"}
	text := func() string {
		s := "Kiln"
		for range random.IntN(6) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 30000 {
		artist, name := text(), text()
		once := Identify(artist, name)
		if twice := Identify(once.Artist, once.Name); twice != once || once.ArtistKey == "" || once.NameKey == "" {
			t.Fatalf("%q, %q: %+v, then %+v", artist, name, once, twice)
		}
	}
}

func BenchmarkIdentify(b *testing.B) {
	for b.Loop() {
		Identify("Ida Marsh", "Slow Boat to the Bay")
	}
}
