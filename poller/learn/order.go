package learn

import (
	"strings"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
)

// order says which side of a title is the artist. The first two index a tally.
type order int

const (
	artistFirst order = iota
	titleFirst
	unsure
)

type tally [2]int

// winner is the order with at least least votes and times as many as the other.
func (t tally) winner(least, times int) order {
	for o := range unsure {
		if t[o] >= least && t[o] >= times*t[1-o] {
			return o
		}
	}
	return unsure
}

// readings is one title read in each order.
type readings [2]store.Title

// order weighs a station's songs. Nothing is decided against the artists or against the wording.
func (r *Reader) order(st *store.Station, songs []*heard, plain title.Station) order {
	plain.TitleFirst = true
	var both []readings
	worded := [2]map[string]bool{{}, {}} // the names that read as songs
	seen := map[[2]string]bool{}
	for _, h := range songs {
		swapped, key := title.Parse(h.title.Raw, false, plain), [2]string{h.title.ArtistKey, h.title.NameKey}
		unclear := !h.title.Confident && !swapped.Confident && strings.Contains(h.title.Name, " - ") // there may be an album in it
		if swapped.Kind != store.KindSong || swapped.ArtistKey == h.title.ArtistKey || unclear || seen[key] {
			continue
		}
		seen[key] = true
		both = append(both, readings{h.title, swapped})
		if left, right := title.ReadsAsSong(swapped.Name), title.ReadsAsSong(h.title.Name); left && !right {
			worded[titleFirst][swapped.NameKey] = true
		} else if right && !left {
			worded[artistFirst][h.title.NameKey] = true
		}
	}
	words := tally{len(worded[artistFirst]), len(worded[titleFirst])}
	wording := words.winner(3, 3)
	artists, tracks := r.repertoires(both)
	found := artists.winner(4, 4)
	if found != unsure && found != wording && tracks[found] < len(both)/8 {
		found = unsure
	}
	if found == unsure && (tracks.winner(8, 4) == wording || words.winner(12, 6) != unsure) { // one artist, or none twice
		found = wording
	}
	if found == unsure {
		found = r.majority(st, both, wording)
	}
	if found != unsure && (words.winner(3, 2) == 1-found || artists[1-found] > max(1, artists[found])) {
		return unsure
	}
	return found
}

// repertoires counts, for each order, the artists that it gives several tracks, here or anywhere, and their titles.
// An artist has many songs and a song few artists, whichever way round this station's own plays are stored.
func (r *Reader) repertoires(both []readings) (artists, titles tally) {
	here := [2]map[string]int{{}, {}}
	for _, b := range both {
		here[artistFirst][b[artistFirst].ArtistKey]++
		here[titleFirst][b[titleFirst].ArtistKey]++
	}
	counted := map[string]bool{}
	for _, b := range both {
		var tracks tally
		for o := range unsure {
			tracks[o] = max(here[o][b[o].ArtistKey], r.tracksBy(b[o].ArtistKey))
		}
		o := tracks.winner(2, 2)
		if o == unsure {
			continue
		}
		if titles[o]++; !counted[b[o].ArtistKey] {
			counted[b[o].ArtistKey] = true
			artists[o]++
		}
	}
	return artists, titles
}

// majority asks which way round most stations have the same songs. One other station is no majority,
// or the two would swap for ever.
func (r *Reader) majority(st *store.Station, both []readings, wording order) order {
	const mostAsked, least = 16, 5
	var votes tally
	asked := 0
	for _, b := range both {
		// This station's own plays are under one reading, so only a song that has both is disputed.
		if r.store.SongPlays(b[0].ArtistKey, b[0].NameKey) == 0 || r.store.SongPlays(b[1].ArtistKey, b[1].NameKey) == 0 {
			continue
		}
		switch lead := r.playedElsewhere(st, b[titleFirst]) - r.playedElsewhere(st, b[artistFirst]); {
		case lead > 1, lead == 1 && wording == titleFirst:
			votes[titleFirst]++
		case lead < -1, lead == -1 && wording == artistFirst:
			votes[artistFirst]++
		}
		if asked++; asked == mostAsked {
			break
		}
	}
	return votes.winner(max(least, asked/2), 4)
}
