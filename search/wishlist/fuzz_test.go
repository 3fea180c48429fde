package wishlist

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/poller/title"
)

// FuzzWishFile also holds that whatever was imported can be exported and imported again.
func FuzzWishFile(f *testing.F) {
	f.Add("1. Brüme – Café Vide\n'=A\n\"B, C\",D")
	f.Add("#EXTM3U\n#EXTINF:1 a=\"b,\",A - B\na.mp3\nC:\\A\\B\\03 C.flac\nfile:///a%20b.ogg")
	f.Add("Mine;\nArtist Name(s);Track Name;only_countries\n\"A;B\\, C\";D - Live;de FR\n")
	f.Add("A,Album,B,31 Jan 2021 12:34\n")
	f.Add(`{"data":{"wishes":[{"text":"A - B"},{"artist":"+A","countries":["DE"]}]}}`)
	s := Open(Config{Repair: title.OneLine}) // Repair guesses, and may guess again at its own result
	read := func(content string) (l List, err error) {
		err = readFile([]byte(content), 1000, func(n NewWish) error {
			n.Stations = nil // there is no store to find them in
			w, err := s.Interpret(n)
			l.Wishes = append(l.Wishes, w)
			return err
		})
		return l, err
	}
	f.Fuzz(func(t *testing.T, content string) {
		var l List
		var err error
		if fuzztest.Frugal(t, len(content), func() { l, err = read(content) }); err != nil {
			return
		}
		var export strings.Builder
		if err := csv.NewWriter(&export).WriteAll(l.CSV()); err != nil {
			t.Fatal(err)
		}
		again, err := read(export.String())
		if err != nil || len(again.Wishes) != len(l.Wishes) {
			t.Fatalf("%q gave %+v, %v", export.String(), again.Wishes, err)
		}
		for i, w := range l.Wishes {
			if fuzztest.OneLine(t, w.Text, w.Artist, w.Title); again.Wishes[i].ID != w.ID {
				t.Fatalf("%+v comes back as %+v", w, again.Wishes[i])
			}
		}
	})
}
