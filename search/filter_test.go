package search

import (
	"testing"

	"github.com/tuneping/tuneping/store"
)

func subjectOf(t store.Title) *Subject {
	p := store.Play{Text: t.Text, Kind: t.Kind}
	if t.Kind == store.KindSong {
		p.Track = &store.Track{Artist: t.Artist, Name: t.Name, Lead: t.Lead}
	}
	return NewSubject(&p)
}

func TestFilter(t *testing.T) {
	for title, cases := range map[string]map[string]bool{
		"AC/DC - Thunderstruck":      {"acdc": true, "thunderstruck ac dc": true, "acdc thun": true, "acdc thundrstruck": false, "*": false, " ": true},
		"Eagles - Take It Easy":      {"the eagles": true, "take it easy remastered": true, "eagles radio": false, "the easy": false},
		"P!nk - Who Knew":            {"pink": true, "the who": false, "pink feat nobody who knew": true, "pink feat nobody": false},
		"Salt & Wren - Rock & Roll":  {"salt and wren": true, "rock and ro": true, "salt or wren": false},
		"Die Sendung mit dem Wetter": {"wetter": true, "wetter heute": false},
	} {
		subject := subjectOf(titleOf(title))
		for typed, want := range cases {
			f := NewFilter(typed)
			if f.Match(subject) != want {
				t.Errorf("%q on %q: want %v", typed, title, want)
			}
			if n := testing.AllocsPerRun(5, func() { f.Match(subject) }); n > 0 {
				t.Errorf("%q on %q allocates", typed, title)
			}
		}
	}
	for _, kind := range []store.Kind{store.KindAd, store.KindStation} {
		if subject := subjectOf(store.Title{Text: "Blue", Kind: kind}); NewFilter("blue").Match(subject) || NewFilter("").Match(subject) {
			t.Errorf("a title of kind %v matches", kind)
		}
	}
}
