package radiosim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const (
	shortestSong = 150 * time.Second
	longestSong  = 300 * time.Second
)

type song struct {
	raw    string // "Artist - Title"
	length time.Duration
}

type genre struct {
	name, related string
}

func genres() []genre {
	return []genre{
		{"pop", "hits|top 40|80s|90s"},
		{"rock", "indie|alternative|classic rock"},
		{"jazz", "smooth jazz|swing|lounge"},
		{"electronic", "house|ambient|dance"},
		{"folk", "acoustic|country|world music"},
		{"soul", "funk|r&b|oldies"},
	}
}

// catalogue holds songs by language, then by genre, the most popular first.
type catalogue [][][]song

func newCatalogue(seed uint64) catalogue {
	rng := rand.New(rand.NewPCG(seed, 0))
	genreCount := len(genres())
	var c catalogue
	for _, l := range languages() {
		artists, titles := combine(rng, l.acts, l.coined), combine(rng, l.titles, l.subjects)
		artists = artists[:len(artists)/genreCount*genreCount] // so that each artist keeps to one genre
		byGenre := make([][]song, genreCount)
		for i, title := range titles[:l.songs] {
			length := shortestSong + time.Duration(rng.Int64N(int64(longestSong-shortestSong))).Truncate(time.Second)
			byGenre[i%genreCount] = append(byGenre[i%genreCount], song{artists[i%len(artists)] + " - " + title, length})
		}
		c = append(c, byGenre)
	}
	return c
}

// combine fills every pattern with every word, and shuffles the results.
func combine(rng *rand.Rand, patterns, words string) []string {
	var all []string
	for pattern := range strings.SplitSeq(patterns, "|") {
		for word := range strings.SplitSeq(words, "|") {
			all = append(all, fmt.Sprintf(pattern, word))
		}
	}
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func pick(rng *rand.Rand, list string) string {
	items := strings.Split(list, "|")
	return items[rng.IntN(len(items))]
}

// Songs lists the invented songs of a seed, as "Artist - Title".
func Songs(seed uint64) (titles []string) {
	for _, genres := range newCatalogue(seed) {
		for _, s := range slices.Concat(genres...) {
			titles = append(titles, s.raw)
		}
	}
	return titles
}
