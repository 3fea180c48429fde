package web

import (
	"slices"

	"github.com/tuneping/tuneping/search"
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
	Heard    []store.Play
	Stations []stationRow
}

// song is one track, or one title that is no track, on all the stations that are playing it.
type song struct{ Shown, More []store.Play }

// Count is the number of stations.
func (s song) Count() int { return len(s.Shown) + len(s.More) }

func (s song) has(p store.Play) bool {
	first := s.Shown[0]
	if first.Track == nil || p.Track == nil {
		return first.Track == p.Track && first.Text == p.Text
	}
	return first.Track.Num == p.Track.Num
}

func (s *site) find(text, country string) (*results, error) {
	plays, truncated, err := s.Search.OnAir(search.OnAirQuery{Text: text, Country: country, Limit: playsFound})
	if err != nil {
		return nil, err
	}
	found := &results{Songs: bySong(plays), Truncated: truncated}
	if found.Heard, err = s.heardBefore(text, found.Songs); err != nil {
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

func (s *site) heardBefore(text string, onAir []song) (heard []store.Play, err error) {
	tracks, err := s.Search.Tracks(text, tracksFound+len(onAir))
	if err != nil {
		return nil, err
	}
	for _, track := range tracks {
		if len(heard) == tracksFound || slices.ContainsFunc(onAir, func(s song) bool { return s.has(store.Play{Track: track}) }) {
			continue
		}
		page, err := s.Store.TrackPlays(track.Num, store.Window{Limit: 1})
		if err != nil {
			return nil, err
		}
		heard = append(heard, page.Plays...)
	}
	return heard, nil
}
