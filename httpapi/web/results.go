package web

import (
	"net/http"
	"slices"

	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

// How much one search shows.
const (
	playsFound      = 60
	stationsPerSong = 4 // the rest is folded away
	tracksFound     = 10
	stationsFound   = 5
)

type results struct {
	Songs     []song
	Truncated bool
	// Heard has the newest play of each track that is not among Songs.
	Heard    []heard
	Wish     *wishButton // for the words as typed
	Stations []stationRow
}

// song is one track, or one title that is no track, on all the stations that are playing it.
type song struct {
	Shown, More []store.Play
	Wish        *wishButton
}

type heard struct {
	*store.Play
	Wish *wishButton
}

// Count is the number of stations.
func (s song) Count() int { return len(s.Shown) + len(s.More) }

func (s song) has(p store.Play) bool {
	first := s.Shown[0]
	if first.Track == nil || p.Track == nil {
		return first.Track == p.Track && first.Text == p.Text
	}
	return first.Track.Num == p.Track.Num
}

func (s *site) find(r *http.Request, text, country string) (*results, error) {
	plays, truncated, err := s.Search.OnAir(search.OnAirQuery{Text: text, Country: country, Limit: playsFound})
	if err != nil {
		return nil, err
	}
	found := &results{Songs: bySong(plays), Truncated: truncated, Wish: s.wishButton(r, wishlist.NewWish{Text: text})}
	for i := range found.Songs {
		if t := found.Songs[i].Shown[0].Track; t != nil {
			found.Songs[i].Wish = s.wishButton(r, wishlist.NewWish{TrackID: t.ID})
		}
	}
	if found.Heard, err = s.heardBefore(r, text, country, found.Songs); err != nil {
		return nil, err
	}
	found.Stations, _, err = s.findStations(search.StationQuery{Text: text, Country: country, Limit: stationsFound})
	return found, err
}

// bySong keeps the order of plays, which is best first.
func bySong(plays []store.Play) (songs []song) {
	for _, p := range plays {
		switch i := slices.IndexFunc(songs, func(s song) bool { return s.has(p) }); {
		case i < 0:
			songs = append(songs, song{Shown: []store.Play{p}})
		case len(songs[i].Shown) < stationsPerSong:
			songs[i].Shown = append(songs[i].Shown, p)
		default:
			songs[i].More = append(songs[i].More, p)
		}
	}
	return songs
}

func (s *site) heardBefore(r *http.Request, text, country string, onAir []song) (list []heard, err error) {
	depth := tracksFound + len(onAir)
	if country != "" {
		depth += 2 * tracksFound
	}
	tracks, err := s.Search.Tracks(text, depth)
	if err != nil {
		return nil, err
	}
	for _, track := range tracks {
		if len(list) == tracksFound || slices.ContainsFunc(onAir, func(s song) bool { return s.has(store.Play{Track: track}) }) {
			continue
		}
		last, err := s.Store.LastHeard(track.Num, country)
		if err != nil {
			return nil, err
		}
		if last != nil && last.Track != nil {
			list = append(list, heard{last, s.wishButton(r, wishlist.NewWish{TrackID: track.ID})})
		}
	}
	return list, nil
}
