package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

// FuzzQuery holds that no text is syntax: any query gets an answer, and any query finds a text of its own words.
func FuzzQuery(f *testing.F) {
	w := newWorld(f)
	for _, song := range []string{"The Wrens feat. Oska - Blue Kiln (Live)", "AC/DC - 7", "宇多田 - 晴天の日", "!!! - ???"} {
		w.play(song, 1)
		f.Add(song)
	}
	w.write()
	f.Add(`name:"bleu kiln"~2 +wren* /.*/ by the`)
	f.Fuzz(func(t *testing.T, typed string) {
		fuzztest.Frugal(t, len(typed), func() {
			tracks, err := w.index.Tracks(typed, 3)
			if err != nil || len(tracks) > 3 || w.rebuilds() > 0 {
				t.Fatalf("got %d tracks, %v, and %d rebuilds", len(tracks), err, w.rebuilds())
			}
		})
		own := nameText(typed)
		for _, q := range interpret(typed).plain {
			if i := slices.IndexFunc(q.words, func(w word) bool { return !strings.Contains(own.words, w.needle) }); i >= 0 {
				t.Fatalf("%+q lacks %+q", own.words, q.words[i].needle)
			}
		}
	})
}
