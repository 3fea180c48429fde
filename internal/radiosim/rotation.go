package radiosim

import (
	"math/rand/v2"
	"slices"
	"time"
)

// AdvertTitle is what a fleet's stations show during an advert. An ident shows the station's name.
const AdvertTitle = "Commercial break"

const (
	shortestIdent  = 15 * time.Second
	shortestAdvert = 45 * time.Second
)

// Play is one title's time on air.
type Play struct {
	Start, End time.Time // End is the next play's Start
	Title      string    // as the encoder sends it, in UTF-8
	Song       bool      // false for an ident or an advert
}

// rotation plans each hour from its own seed, so that any moment is found without replaying the past.
type rotation struct {
	seed          uint64
	offset        time.Duration // so that the stations' hours do not all end together
	ident         string
	local, global []song
}

func (r *rotation) hourStart(t time.Time) time.Time {
	return t.Add(-r.offset).Truncate(time.Hour).Add(r.offset)
}

// hour fills an hour with songs, none twice, then an advert if there is room, then the ident.
func (r *rotation) hour(start time.Time) []Play {
	rng := rand.New(rand.NewPCG(r.seed, uint64(start.Unix())))
	plays := make([]Play, 0, time.Hour/shortestSong+2)
	at, end := start, start.Add(time.Hour)
	add := func(title string, length time.Duration, isSong bool) {
		plays = append(plays, Play{Start: at, End: at.Add(length), Title: title, Song: isSong})
		at = at.Add(length)
	}
	left := func() time.Duration { return end.Sub(at) - shortestIdent }
	for left() >= shortestSong {
		next := r.choose(rng)
		if !slices.ContainsFunc(plays, func(p Play) bool { return p.Title == next.raw }) {
			add(next.raw, min(next.length, left()), true)
		}
	}
	if left() >= shortestAdvert {
		add(AdvertTitle, left(), false)
	}
	add(r.ident, end.Sub(at), false)
	return plays
}

// choose favours the start of a list, which makes hits that many stations share.
func (r *rotation) choose(rng *rand.Rand) song {
	songs := r.global
	if rng.IntN(2) == 0 {
		songs = r.local
	}
	return songs[rng.IntN(1+rng.IntN(len(songs)))]
}

func (r *rotation) plays(from, to time.Time) []Play {
	var plays []Play
	for start := r.hourStart(from); start.Before(to); start = start.Add(time.Hour) {
		for _, p := range r.hour(start) {
			if p.End.After(from) && p.Start.Before(to) {
				plays = append(plays, p)
			}
		}
	}
	return plays
}

func (r *rotation) titleAt(t time.Time) string {
	return r.plays(t, t.Add(time.Nanosecond))[0].Title
}
