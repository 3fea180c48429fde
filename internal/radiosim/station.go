package radiosim

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"
)

// Station is one of a Fleet's stations. All but its URL follows from the seed and its place in the fleet.
type Station struct {
	ID       string // shaped like a UUID
	Name     string
	URL      string // may be a redirect or a playlist
	Country  string // ISO 3166-1 alpha-2
	Language string // its English name, in lower case
	Tags     []string
	Codec    Codec
	Bitrate  int // kbit/s

	Kind       Kind
	StatusPage bool // its server has a status page that lists it
	Dead       bool // its stream answers 404
	Untitled   bool // it streams without titles

	rotation *rotation
}

// TitleAt is the title on air at t, or "" if the station is dead or untitled.
func (s Station) TitleAt(t time.Time) string {
	if s.Dead || s.Untitled {
		return ""
	}
	return s.rotation.titleAt(t)
}

// Plays lists, oldest first and uncut, the plays on air at any time from from until just before to.
// A dead or untitled station has none.
func (s Station) Plays(from, to time.Time) []Play {
	if s.Dead || s.Untitled || !from.Before(to) {
		return nil
	}
	return s.rotation.plays(from, to)
}

// inventor makes up stations, each with a name of its own.
type inventor struct {
	rng       *rand.Rand
	catalogue catalogue
	unused    [][]string // names, by language
	taken     map[string]bool
}

func newInventor(seed uint64) *inventor {
	v := &inventor{rng: rand.New(rand.NewPCG(seed, 1)), catalogue: newCatalogue(seed), taken: map[string]bool{}}
	v.unused = make([][]string, len(v.catalogue))
	return v
}

func (v *inventor) station() Station {
	rng := v.rng
	index, l := v.language()
	genreIndex := rng.IntN(len(genres()))
	g := genres()[genreIndex]
	s := Station{
		ID:       inventID(rng),
		Name:     v.name(index, l),
		Country:  pick(rng, l.countries),
		Language: l.name,
		Tags:     []string{g.name, pick(rng, g.related)},
		Codec:    MP3,
		Bitrate:  []int{96, 128, 128, 192, 256, 320}[rng.IntN(6)],
	}
	if rng.IntN(4) == 0 {
		s.Codec, s.Bitrate = AAC, s.Bitrate/2
	}
	s.rotation = &rotation{
		seed:   rng.Uint64(),
		offset: time.Duration(rng.IntN(3600)) * time.Second,
		ident:  s.Name,
		local:  v.catalogue[index][genreIndex],
		global: v.catalogue[0][genreIndex],
	}
	return s
}

func inventID(rng *rand.Rand) string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", rng.Uint32(), rng.IntN(1<<16), rng.IntN(1<<12), rng.IntN(1<<12), rng.Int64N(1<<48))
}

func (v *inventor) language() (int, language) {
	all, draw := languages(), v.rng.IntN(100)
	for i, l := range all {
		if draw -= l.share; draw < 0 {
			return i, l
		}
	}
	return 0, all[0]
}

// name numbers a name once all in its language have been used.
func (v *inventor) name(index int, l language) string {
	if len(v.unused[index]) == 0 {
		v.unused[index] = combine(v.rng, l.stations, l.places)
	}
	base := v.unused[index][0]
	v.unused[index] = v.unused[index][1:]
	name := base
	for n := 2; v.taken[name]; n++ {
		name = base + " " + strconv.Itoa(n)
	}
	v.taken[name] = true
	return name
}
