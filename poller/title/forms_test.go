package title

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func checkAll(t *testing.T, st Station, cases map[string][]string) {
	t.Helper()
	for want, raws := range cases {
		for _, raw := range raws {
			if got := strings.TrimSuffix(summary(Parse(raw, false, st)), "?"); got != want {
				t.Errorf("%q: got %s, want %s", raw, got, want)
			}
		}
	}
}

const (
	dalet = `<?xml version="1.0" encoding="utf-8"?><RadioInfo><Table><DB_ALBUM_NAME>Ports - B</DB_ALBUM_NAME>`
	tilde = "~Ports~1999~~201~2026-01-02T10:00:00~2026-01-02T10:01:00~Harbour FM~60.5~ab-12"
)

func TestForms(t *testing.T) {
	checkAll(t, Station{Name: "Harbour FM | 128k", Country: "DE"}, map[string][]string{
		"Ida Marsh|Slow Boat": {
			dalet + `<DB_DALET_ARTIST_NAME>Ida Marsh</DB_DALET_ARTIST_NAME><DB_DALET_TITLE_NAME>Slow Boat</DB_DALET_TITLE_NAME><DB_`,
			dalet + `<DB_SONG_NAME>Slow Boat</DB_SONG_NAME><DB_LEAD_ARTIST_NAME>Ida Marsh</DB_LEAD_ARTIST_NAME></Table></RadioInfo>`,
			`<song><title><![CDATA[Slow Boat]]></title><artist>Ida Marsh</artist></song>`, `{"title":"Slow\nBoat","artist":"Ida Marsh","id":4}`,
			"Ida Marsh~Slow Boat" + tilde, "Ida Marsh~Slow Boat~~0~~201", "Song*Slow Boat*Ida Marsh*1999*ab-12", "Title: Slow Boat - Artist: Ida Marsh",
			"artist=Ida Marsh&title=Slow Boat&album=Ports", `title="Slow Boat",artist="Ida Marsh"`,
			"Slow Boat by Ida Marsh", "Slow Boat von Ida Marsh", `"Slow Boat" by Ida Marsh on Harbour FM`, `Ida Marsh "Slow Boat"`, "Ida Marsh «Slow Boat»",
			`Ida Marsh - "Slow Boat"`, "Ida Marsh: Slow Boat", "Ida Marsh / Slow Boat", "Ida Marsh | Slow Boat | Ports", "Ida Marsh-Slow Boat", "Ida Marsh–Slow Boat",
			"Vous écoutez: Ida Marsh - Slow Boat", "Quay radio : Ida Marsh - Slow Boat", "11 Ida Marsh - Slow Boat.ogg",
			`<?xml version="1.0"?><Schedule><Song title="Slow Boat"><Artist name="Ida Marsh" URL=""/>`, "Ida Marsh @idamarsh - Slow Boat",
			"Ida Marsh - Ida Marsh / Slow Boat", "Ida Marsh - Slow Boat ---The quay's hits --- visit us",
			"Request: Slow Boat by Ida Marsh", "Ida Marsh - Slow Boat-aB3dE6fG7hI", "Ida Marsh - Slow Boat (Album: Ports)", "Ida Marsh - Slow Boat - 03:41",
			"Ida Marsh - Slow Boat - Ports (Deluxe Version)", "Ida Marsh - Slow Boat (Radio Edit) 214",
			"Ida_Marsh-Slow_Boat.mp3", "Ida%20Marsh%20-%20Slow%20Boat", "Slow Boat (2009 Remaster) - Ida Marsh",
			"Ida Marsh - Slow Boat (Official Video) [aB3dE-fG7hI].webm", "Ida Marsh - Slow Boat Official Music Video", "Ida Marsh - Topic - Slow Boat",
			"Ida Marsh - Slow Boat (3:41) [320kbps]", "Ida Marsh - Slow Boat §1234567", "Ida Marsh - 04. Slow Boat", "12 Ida Marsh - Slow Boat.mp3",
			"Ida Marsh - Slow Boat on Harbour FM", "[Harbour FM] Ida Marsh - Slow Boat", "Harbour FM: Ida Marsh - Slow Boat", "Ida Marsh - Slow Boat [Harbour Radio]",
			"Ida Marsh - Slow Boat | Next: Tern - Kiln", "+++ Ida Marsh - Slow Boat", "Various Artists - Ida Marsh - Slow Boat", "Ida Marsh - Slow Boat - 1999",
			"Ida Marsh - Ports - 04 - Slow Boat", "Ports 3 - 041 - Ida Marsh - Slow Boat", "Ida Marsh - Slow Boat - The Best of Ida",
			"Ida Marsh - Anthology - Slow Boat", "Ida Marsh - Slow Boat - Ports - Quay Records", "Ida Marsh - Slow Boat - Ida Marsh - Slow Boat",
		},
		"Ida Marsh feat. Tern|Slow Boat (Live)": {"Ida Marsh - Slow Boat ft. Tern (Live) [HD]"},
		"ida marsh|slow boat":                   {"ida-marsh_slow-boat"},
		"Ida's Band|Slow Boat":                  {"Ida''s Band - Slow Boat", `Ida\'s Band - Slow Boat`},
		"ad":                                    {"Spot*Tyres*Shop*0*ab", "Publicidad 3", "Pubblicità locale", "Harbour FM - Werbung", "Ad Break - 30", "Tyres - Spot Publicitario", "Реклама~" + tilde},
		"station": {
			dalet + `<DB_DALET_ARTIST_NAME /><DB_DALET_TITLE_NAME>All day</DB_DALET_TITLE_NAME>`, "Harbour FM~" + tilde, "Harbour Radio - Good morning", "Harbour - Nonstop hits",
			"You're listening to the quay - stay with us", "Nachrichten - 14 Uhr", "Studio - WhatsApp 0151 2345 6789", "Up next: Ida Marsh - Slow Boat",
			"Tern Voices - Liner 4", "Harbour - ID 6a", "Quay 91.5 - The best mix", "Harbour FM - Nonstop - for the quay", "Made by www.quay.example - Kiln", "Quay 99.1 FM - Good morning", "Now Playing info goes here",
		},
		"unknown": {
			`{"title":"Slow Bo`, "Various - Slow Boat", "Tern - Quay Podcast 12", "Harbour talk - 02-01-2026", "Tern Talks - Monday 5-1-26", "QX2026 - Tape0105", "Jean-Luc Tern",
			"Tern - Kiln" + strings.Repeat(" [1]", maxSong), `Tern - text="Kiln` + strings.Repeat(" [1]", maxSong) + `"`,
			"Non-Stop Evening", "Breakfast presented by Ida", "ÿþI - ÿþS",
		},
	})
}

func TestSongsThatLookLikeDirtStay(t *testing.T) {
	checkUnchanged(t, Station{Name: "Ida Marsh Radio"},
		"Ida Marsh - Thank You for the Music", "Ida Marsh - Radio Nights", "Tern - News", "Ida Marsh - Jingle Bell Boat", "Radio Tern - Kiln",
		"Ida Marsh - 1-800-555-0199", "Ida Marsh / Tern - Kiln", "Nu:Tern - Kiln", "Tern - Kiln (Oska - Wren Remix)", "Tern - Kiln - Vol. 2", "Tern - Suite - Allegro",
		"Tern - Best of You - Ports", "Tern - Kiln (Ida Marsh Radio Edit)", "Tern - Live @ the Quay", "*Tern - Kiln", "FM-12 - Kiln", "Tern - Row by Row", "Tern - Kiln -Second Firing-", "Tern - Quay 66",
		"Рідні Сіті - Її Сон", "Tern - PĂŞUNE",
	)
}

func TestHabits(t *testing.T) {
	checkAll(t, Station{Name: "Harbour FM", TitleFirst: true, Prefixes: []string{"Quay Mix"}, Suffixes: []string{"(on the quay)"}, Slogans: []string{"Wet Feet - All Day"}}, map[string][]string{
		"Ida Marsh|Slow Boat": {
			"Slow Boat - Ida Marsh", "QUAY MIX: Slow Boat - Ida Marsh (On The Quay) [9xQ]", "Slow Boat - Radio Edit - Ida Marsh", "Slow Boat~Ida Marsh" + tilde,
			"Slow Boat / Ida Marsh", "Slow Boat by Ida Marsh", `Ida Marsh - text="Slow Boat" song_spot="M"`,
		},
		"Ida Marsh|Quay Mixture": {"Quay Mixture - Ida Marsh"},
		"station":                {"wet feet – all day!", "Quay Mix - Wet Feet - All Day [9xQ]", "Quay Mix", "Harbour FM - Good morning"},
		"ad":                     {"Commercial - Tyres"},
	})
}

func TestUTF8ReadInAnEasternPage(t *testing.T) {
	for text, page := range map[string]*charmap.Charmap{"Туман - Паром": charmap.Windows1251, "Brüme - Café": charmap.Windows1251, "Zorna - Mały dom": charmap.Windows1250} {
		if raw, err := page.NewDecoder().String(text); err != nil || Repair(raw, Station{}) != text {
			t.Errorf("%q: got %q, %v", text, Repair(raw, Station{}), err)
		}
	}
}

func TestClockInATildeRecordIsNoNewTitle(t *testing.T) {
	playing := "Ida Marsh~Slow Boat" + tilde
	if !Same(playing, strings.Replace(playing, "10:01:00", "10:02:00", 1)) || Same(playing, "Ida Marsh~Kiln"+tilde) {
		t.Error("the song alone must decide")
	}
}
