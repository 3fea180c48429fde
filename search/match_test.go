package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/store"
)

func TestDistance(t *testing.T) {
	for pair, want := range map[[2]string]int{
		{"love", "love"}: 0, {"love", "olve"}: 1, {"love", "glove"}: 1, {"love", "lov"}: 1, {"love", "live"}: 1,
		{"kitten", "sitting"}: 3, {"кино", "кнои"}: 2, {"ab", ""}: 2,
	} {
		a, b := []rune(pair[0]), []rune(pair[1])
		if there, back := distance(a, b), distance(b, a); there != want || back != want {
			t.Errorf("%q: %d and %d, want %d", pair, there, back, want)
		}
	}
}

func TestBestIsTheStartOfTheSortedList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		top, all := best[int]{limit: 1 + random.IntN(9), compare: func(a, b int) int { return a - b }}, random.Perm(random.IntN(60))
		for _, v := range all {
			top.offer(v)
		}
		if slices.Sort(all); !slices.Equal(top.sorted(), all[:min(top.limit, len(all))]) || top.truncated() != (len(all) > top.limit) {
			t.Fatalf("the best %d of %d are %v", top.limit, len(all), top.sorted())
		}
	}
}

// The tail is a plain scan with the matcher, so any difference is a track that Bleve's terms lose.
func TestTheDiskAnswersAsTheTailDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "b", "lo", "ve", "the", "É", "ж", "ı", "7", "東", "京", "봄", "ー", "ก", "ั", "/", ".", "'", "!", " ", " ", " "}
	phrase := func(most int) string {
		var s strings.Builder
		for range 1 + random.IntN(most) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		return s.String()
	}
	w := newWorld(t)
	var typed []string
	for range 300 {
		artist, name := phrase(6), phrase(8)
		w.play(artist+" - "+name, 1+random.IntN(3))
		slip := []rune(artist + " " + name)
		at := random.IntN(len(slip))
		typed = append(typed, phrase(4), name+" "+artist, string(slip[:at]), string(slices.Delete(slip, at, at+1)))
	}
	w.must(w.store.Flush())
	answers, found := map[string][]string{}, 0
	for _, text := range typed {
		answers[text] = w.tracks(text, 5)
		found += min(len(answers[text]), 1)
	}
	if tail := store.TrackNum(len(w.index.tail.tracks)); tail != w.store.LastTrack() || found < len(typed)/2 {
		t.Fatalf("%d tracks in the tail answered %d queries", tail, found)
	}
	w.write()
	for text, want := range answers {
		w.expect(text, w.tracks(text, 5), want...)
	}
}
