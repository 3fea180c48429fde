package radiosim

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// programmes hands out endless runs of titles. Each has a coined word of its own in every artist.
type programmes struct {
	acts, songs []string
	issued      int
}

func newProgrammes(seed uint64) *programmes {
	english := languages()[0]
	return &programmes{
		acts:  strings.Split(english.acts, "|"),
		songs: combine(rand.New(rand.NewPCG(seed, 2)), english.titles, english.subjects),
	}
}

// next returns titles that change every three to five minutes.
func (p *programmes) next(rng *rand.Rand) func(time.Time) string {
	word, seconds, offset := coin(p.issued), 180+rng.Uint64N(121), rng.Uint64N(1<<20)
	p.issued++
	return func(t time.Time) string {
		play := (uint64(t.Unix()) + offset) / seconds
		return fmt.Sprintf(p.acts[play%uint64(len(p.acts))], word) + " - " + p.songs[play%uint64(len(p.songs))]
	}
}

// coin spells a number in syllables. It has no digits, which a client might take for a track number.
func coin(n int) string {
	const syllables = "velomirakudanesotibufegahojilupamozeriwo"
	const base = len(syllables) / 2
	var word []byte
	for ; n > 0 || len(word) < 8; n /= base {
		word = append(word, syllables[n%base*2:][:2]...)
	}
	word[0] -= 'a' - 'A'
	return string(word)
}
