package wishlist_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tuneping/tuneping/search/wishlist"
)

func (w *world) imported(file string) (wishlist.List, error) {
	o, _ := w.visitor()
	defer func() { w.must(o.Delete()) }()
	_, refused := o.Import([]byte(file))
	l, err := o.List()
	w.must(err)
	return l, refused
}

func ids(l wishlist.List) string {
	var list []string
	for _, wish := range l.Wishes {
		list = append(list, wish.ID)
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}

func TestEveryKindOfFileGivesTheSameWishes(t *testing.T) {
	w := newWorld(t)
	const plain = "Brüme - Café Vide\nSalt, Wren & Tern - Kiln"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Artist\tTitle\r\nBrüme\tCafé Vide\r\nSalt, Wren & Tern\tKiln\r\n")
	want, err := w.imported(plain)
	w.must(err)
	for _, file := range []string{
		utf16, "\ufeff1. Brüme – Café Vide\r\n\r\n2) Salt, Wren & Tern - Kiln  \r\n", "Br\xfcme - Caf\xe9 Vide\rSalt, Wren & Tern - Kiln",
		"Brüme\tCafé Vide\nSalt, Wren & Tern\tKiln", "Brüme,Café Vide\n\"Salt, Wren & Tern\",Kiln", "Brüme - Café Vide\n\"Salt, Wren & Tern - Kiln\"",
		"#EXTM3U\n#EXTINF:201,Brüme - Café Vide\nC:\\Music\\a.mp3\n#EXTINF:-1,Salt, Wren & Tern - Kiln\nhttp://nas.example/b\n",
		"D:\\Music\\Brüme\\An Album\\03 Café Vide.flac\nfile:///music/07%20-%20Salt,%20Wren%20&%20Tern%20-%20Kiln.mp3",
		`"Track URI","Track Name","Artist URI(s)","Artist Name(s)","Album Name"` + "\n" +
			`"spotify:track:1","Café Vide - 2011 Remaster","x","Brüme","A"` + "\n" + `"spotify:track:2","Kiln","x","Salt\, Wren & Tern","B"` + "\n,,,Withdrawn,\n",
		"My songs;;\n;;\nTRACK NAME;ARTIST NAME;Album\nCafé Vide;Brüme;A\n;;\nKiln;Salt, Wren & Tern;B",
		"uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n1,\"1 Jan 2021, 10:00\",Brüme,,A,,Café Vide,\n2,x,\"Salt, Wren & Tern\",,B,,Kiln,\n3,x,Brüme,,A,,Café Vide,",
		"Brüme,An Album,Café Vide,31 Jan 2021 12:34\n\"Salt, Wren & Tern\",,Kiln,30 Jan 2021 09:00\n",
		"sep=;\nMy scrobbles;;;\nJanuary\nBrüme;An Album;Café Vide;31 Jan 2021 12:34;\nSalt, Wren & Tern;;Kiln;30 Jan 2021 09:00;\n",
		"Brüme,An Album,Café Vide,\n\"Salt, Wren & Tern\",,Kiln,30 Jan 2021 09:00\n",
		"sep=;\nMy songs;\n;\nBrüme;Café Vide\nSalt, Wren & Tern;Kiln", "```\nBrüme,Café Vide\n\"Salt,\nWren & Tern\",Kiln\n```",
		"Title,Artist,Seconds\nCafé Vide,Brüme,200\nKiln,\"Salt, Wren & Tern\",100\nTotal,,300",
		"Artist - Title\n" + plain, "Song;Band\nCafé Vide;Brüme\nKiln;Salt, Wren & Tern",
		"| Künstler | Titel |\n|---|---|\n| Brüme | Café Vide |\n| Salt, Wren & Tern | Kiln |",
		"Name\tArtist\tAlbum\rCafé Vide\tBrüme\t12\" Mixes\rKiln\tSalt, Wren & Tern\t\"A\nB\"",
		"M/Brüme/An Album/1-03 Café Vide.m4a\nM/Salt, Wren & Tern/B/12 Kiln.m4a",
		"#EXTM3U\n#EXTINF:201 album=\"A, B\",Brüme - Café Vide\na.mp3\n#EXTINF:9,Salt, Wren & Tern - Kiln\nb.mp3",
	} {
		if got, err := w.imported(file); err != nil || ids(got) != ids(want) {
			t.Errorf("%q gave %+v, %v", file, got.Wishes, err)
		}
	}
}

func TestAFaultyFileAddsNothing(t *testing.T) {
	w := newWorld(t)
	for file, want := range map[string]string{
		"A - B\nhttps://open.spotify.com/track/1":                     "line 2: a link cannot be a wish",
		"A - B\n" + strings.Repeat("long ", 50):                       "line 2: a wish has at most 200 characters",
		"artist,title\nA,B\nEarth, Wind,C":                            "line 3: it has 3 cells",
		"artist,title\nA,B\n\"C,D":                                    "line 3: its quotation marks",
		"A,Album,B\nC,Album,D":                                        "no header row",
		"A,B,Album,3:45\nC,D,Album,4:01":                              "no header row",
		"A,B,C,1 Jan 2021 12:34\nA,B,D,1 Jan 2021 12:30\nWren - Kiln": "line 3: it does not have the four cells",
		"Artist,Album\nA,B":                                           "no title column",
		strings.Repeat("a\n", 20*wishlist.MaxWishes+1):                "more than 20,000 entries",
		`{"wishes":[` + strings.Repeat(`{"text":"a"},`, 20*wishlist.MaxWishes) + `{"text":"a"}]}`: "more than 20,000 entries",
		"PK\x03\x04": "not text",
		"// mine\n{\n\"wishes\": [\n{\"text\": \"A\"}]}": "line 2 is JSON",
		"{\"wishes\": [\n{\"text\": \"A\"},]}":           "line 2: this is not a whole export",
		"[playlist]\nFile1=a.mp3":                        "save it as M3U",
		"<?xml version=\"1.0\"?>\n<plist>":               "XML",
		"\n\n":                                           "no song in it",
		`{"wishes":[{"text":"A - B"},{"text":"C - `:      "not a whole export",
	} {
		if got, err := w.imported(file); !strings.Contains(fmt.Sprint(err), want) || len(got.Wishes) > 0 {
			t.Errorf("%.80q gave %d wishes and %v, want %s", file, len(got.Wishes), err, want)
		}
	}
}

func TestAnExportImportsAsTheSameList(t *testing.T) {
	w := newWorld(t)
	w.station("a", "")
	text := rapid.StringOfN(rapid.SampledFrom([]rune("ab é=+-@,\"()&")), 0, 12, -1)
	rapid.Check(t, func(t *rapid.T) {
		o, _ := w.visitor()
		for range 4 {
			// One that is refused is simply not on the list.
			_, _ = o.Add(wishlist.NewWish{
				Text: "t" + text.Draw(t, "text"), Artist: text.Draw(t, "artist"), Title: text.Draw(t, "title"),
				Countries: []string{"DE", "FR"}[:rapid.IntRange(0, 2).Draw(t, "countries")], Stations: []string{"a"}[:rapid.IntRange(0, 1).Draw(t, "stations")],
			})
		}
		l, err := o.List()
		w.must(err)
		var table strings.Builder
		w.must(csv.NewWriter(&table).WriteAll(l.CSV()))
		export, err := json.Marshal(l)
		w.must(err)
		for _, file := range []string{table.String(), string(export)} {
			if got, err := w.imported(file); ids(got) != ids(l) {
				t.Fatalf("%s gave %+v, %v", file, got.Wishes, err)
			}
		}
		w.must(o.Delete())
	})
}

func TestNamesAreNotTakenApart(t *testing.T) {
	w := newWorld(t)
	for file, want := range map[string]string{
		"Earth, Wind & Fire\nTyler, The Creator":                "Earth, Wind & Fire|Tyler, The Creator",
		"Artist\nEarth, Wind & Fire\nOska":                      "Earth, Wind & Fire|Oska",
		"10,000 Wrens\nEarth, Wind & Fire":                      "10,000 Wrens|Earth, Wind & Fire",
		"wish,artist,title\nA; B,A; B,":                         "A; B",
		"name,playcount\nOska,120\nWren,80":                     "Oska|Wren",
		"Rank,Artist,Plays\n1,Oska,120\n2,Wren,80":              "Oska|Wren",
		"Music/Old/99 Kilns.mp3\nMusic/Old/50 Wrens - Tide.mp3": "50 Wrens - Tide|99 Kilns",
	} {
		l, err := w.imported(file)
		var texts []string
		for _, wish := range l.Wishes {
			texts = append(texts, wish.Text)
		}
		slices.Sort(texts)
		expect(t, fmt.Sprint(file, err), strings.Join(texts, "|"), want)
	}
}

func TestAnOverlongWishIsRefusedUnread(t *testing.T) {
	read := 0
	s := wishlist.Open(wishlist.Config{Repair: func(text string) string {
		read += len(text)
		return text
	}})
	long := strings.Repeat("with you ", 1000)
	for _, n := range []wishlist.NewWish{{Text: long}, {Artist: long, Title: "Kiln"}, {Artist: "Wren", Title: long}} {
		_, err := s.Interpret(n)
		expect(t, "answer and bytes read", fmt.Sprintf("%v, %d", err, read), "a wish has at most 200 characters, 0")
	}
}
