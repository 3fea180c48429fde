//go:build linux

package main

import (
	"compress/gzip"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/tuneping/tuneping/internal/radiosim"
)

type song struct{ artist, name string }

// catalogue has the given songs, most played first, and then songs of their words in new company. A third of those
// have a made-up word, as a larger collection has more words too.
func (b *bench) catalogue(n int) ([]song, error) {
	songs, err := b.givenSongs()
	if err != nil {
		return nil, err
	}
	random, given := rand.New(rand.NewPCG(7, 8)), len(songs)
	pick := func() song { return songs[random.IntN(given)] }
	vary := func(s, other string) string {
		words, others := strings.Fields(s), strings.Fields(other)
		at, word := random.IntN(len(words)), []rune(others[random.IntN(len(others))])
		if old := []rune(words[at]); random.IntN(3) == 0 {
			word = slices.Concat(old[:(len(old)+1)/2], word[len(word)/2:])
		}
		words[at] = string(word)
		return strings.Join(words, " ")
	}
	for len(songs) < n {
		artist := pick().artist
		if random.IntN(2) == 0 {
			artist = vary(artist, pick().artist)
		}
		for range 4 {
			songs = append(songs, song{artist, vary(pick().name, pick().name)})
		}
	}
	return songs[:n], nil
}

func (b *bench) givenSongs() (songs []song, err error) {
	if b.songs == "" {
		for _, title := range radiosim.Songs(1) {
			artist, name, _ := strings.Cut(title, " - ")
			songs = append(songs, song{artist, name})
		}
		return songs, nil
	}
	file, err := os.Open(b.songs)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(unzipped)
	counts := map[song]int{}
	for line := range strings.Lines(string(content)) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); len(cells) == 3 && number(cells[2]) > 0 && strings.TrimSpace(cells[1]) != "" {
			songs, counts[song{cells[0], cells[1]}] = append(songs, song{cells[0], cells[1]}), number(cells[2])
		}
	}
	slices.SortStableFunc(songs, func(a, b song) int { return counts[b] - counts[a] })
	return songs, err
}

// typed is a query for the song: two of its words, a prefix as while typing, a common word, or all of it.
func (s song) typed(random *rand.Rand) string {
	whole := s.artist + " " + s.name
	switch words, runes := strings.Fields(whole), []rune(whole); random.IntN(4) {
	case 0:
		return words[random.IntN(len(words))] + " " + words[len(words)-1]
	case 1:
		return string(runes[:min(len(runes), 1+random.IntN(12))])
	case 2:
		return []string{"the", "love", "you", "the love", "me", "in the"}[random.IntN(6)]
	}
	return whole
}

func (s song) mistyped(random *rand.Rand) string {
	runes := []rune(s.artist + " " + s.name)
	if at := random.IntN(len(runes)); unicode.IsLetter(runes[at]) && random.IntN(2) == 0 {
		runes[at] = 'a' + random.Int32N(26)
	} else {
		runes = slices.Delete(runes, at, at+1)
	}
	return string(runes)
}
