package learn

import (
	"cmp"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
)

// slogans finds the titles that come back between many different songs, as no hit does:
// briefly, or after nearly every song, or often and in a slogan's words.
func (r *Reader) slogans(st *store.Station, titles []*heard) (found []string) {
	const leastPlays, leastSongs, brief = 5, 10, 75 * time.Second
	var counts []int
	var lengths []time.Duration
	for _, h := range titles {
		if h.title.Kind == store.KindSong {
			counts, lengths = append(counts, len(h.places)), append(lengths, median(h.lengths))
		}
	}
	if len(counts) <= leastSongs {
		return nil
	}
	usualCount, usualLength := median(counts), median(lengths)
	for _, h := range titles {
		if len(h.places) < max(leastPlays, 3*usualCount) {
			continue
		}
		gaps := make([]int, len(h.places)-1)
		for i := range gaps {
			gaps[i] = h.places[i+1] - h.places[i]
		}
		gap, length := median(gaps), median(h.lengths)
		switch {
		case songsBetween(titles, h) < leastSongs:
		case length <= brief && length <= usualLength/2,
			gap <= 6 && (h.title.Kind != store.KindSong || title.SoundsLikeStation(h.text)),
			gap <= 2 && len(h.places) >= leastSongs && r.playedElsewhere(st, h.title) == 0:
			found = append(found, h.text)
		}
	}
	return found
}

// songsBetween counts the different songs from the first play of h to its last. A looped song has none.
func songsBetween(titles []*heard, h *heard) (songs int) {
	within := func(place int) bool { return h.places[0] < place && place < h.places[len(h.places)-1] }
	for _, other := range titles {
		if other != h && other.title.Kind == store.KindSong && slices.ContainsFunc(other.places, within) {
			songs++
		}
	}
	return songs
}

func median[T cmp.Ordered](values []T) (middle T) {
	switch len(values) {
	case 0:
		return middle
	case 1:
		return values[0]
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
