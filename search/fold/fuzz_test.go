package fold

import (
	"testing"
	"unicode/utf8"
)

func FuzzFold(f *testing.F) {
	f.Add("Wrens, The feat. P!nk & A$AP", "Livin' Pt. II (with Oska) [2011 Remaster] - Radio Edit")
	f.Add("Ｂrüme ß İ ㍿ ガ", "!!! ♯\xff")
	f.Fuzz(func(t *testing.T, artist, name string) {
		key := Key(artist)
		if !utf8.ValidString(key) || Key(key) != key {
			t.Fatalf("the key %+q has the key %+q", key, Key(key))
		}
		if song := Identify(artist, name); utf8.ValidString(artist) && utf8.ValidString(name) {
			if !utf8.ValidString(song.Artist) || !utf8.ValidString(song.Name) || Identify(song.Artist, song.Name) != song {
				t.Fatalf("%+q becomes %+q", song, Identify(song.Artist, song.Name))
			}
		}
		for _, one := range Artists(artist) {
			if one == "" {
				t.Fatalf("the artists are %+q", Artists(artist))
			}
		}
	})
}
