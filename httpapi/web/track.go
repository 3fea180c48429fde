package web

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

const (
	stationsOnTrack = 20
	activityDays    = 30
	placesShown     = 8
	tracksOnArtist  = 100
)

// songs is what the pages of a track and of an artist share.
type songs struct {
	Zone      string
	Wish      *wishButton
	OnAir     []store.Play
	MoreOnAir int
	// The rest is about the last activityDays.
	Plays, StationCount int
	Charts              []bars
	Stations, Countries []share
	FirstHeard          time.Time
	FirstOn             *store.Station
	Elsewhere           []link
}

type link struct{ Label, URL string }

func (s *site) describeSongs(r *http.Request, tracks []store.TrackNum, name string, wish wishlist.NewWish) (v songs, err error) {
	zone := zoneOf(r)
	a := s.Store.Activity(tracks, store.Period{Days: activityDays, Zone: zone}, nil)
	v = songs{
		Zone: zone.String(), Wish: s.wishButton(r, wish), Plays: a.Plays, StationCount: len(a.Stations),
		Charts: []bars{dayBars(a.Days), hourBars(a.Hours)}, Elsewhere: elsewhere(name),
	}
	for _, on := range a.Stations[:min(placesShown, len(a.Stations))] {
		v.Stations = append(v.Stations, share{Label: stationName(on.Station), Link: stationPath(on.Station), Count: on.Plays})
	}
	for _, in := range a.Countries[:min(placesShown, len(a.Countries))] {
		v.Countries = append(v.Countries, share{Label: countryName(in.Country), Link: "/charts?country=" + url.QueryEscape(in.Country), Count: in.Plays})
	}
	v.Stations, v.Countries = scaled(v.Stations), scaled(v.Countries)
	v.FirstHeard, v.FirstOn = s.Store.FirstHeard(tracks...)
	v.FirstHeard = v.FirstHeard.In(zone)
	slices.Sort(tracks)
	v.OnAir, v.MoreOnAir, err = s.newestOnAir(stationsOnTrack, func(a store.Airing) bool {
		_, found := slices.BinarySearch(tracks, a.Track)
		return found
	})
	v.MoreOnAir = max(0, v.MoreOnAir-stationsOnTrack)
	return v, err
}

// elsewhere has plain links, which tell those sites nothing until one is followed.
func elsewhere(name string) []link {
	q := url.QueryEscape(name)
	return []link{
		{"YouTube", "https://www.youtube.com/results?search_query=" + q}, {"Spotify", "https://open.spotify.com/search/" + url.PathEscape(name)},
		{"Bandcamp", "https://bandcamp.com/search?q=" + q}, {"Discogs", "https://www.discogs.com/search/?q=" + q},
	}
}

type trackView struct {
	songs
	history
	Track *store.Track
}

func (trackView) Page() string { return "track" }

func (s *site) track(r *http.Request) (view, error) {
	track, ok := s.Store.Track(r.PathValue("id"))
	if !ok {
		return nil, errNotFound
	}
	page, err := s.Store.TrackPlays(track.Num, store.Window{Limit: playsPerPage / 2, Cursor: window(r).Cursor})
	if err != nil {
		return nil, err
	}
	name := track.Lead + " " + track.Name
	v, err := s.describeSongs(r, []store.TrackNum{track.Num}, name, wishlist.NewWish{TrackID: track.ID})
	musicBrainz := link{"Search MusicBrainz", "https://musicbrainz.org/search?type=recording&query=" + url.QueryEscape(name)}
	if track.MBID != "" {
		musicBrainz = link{"MusicBrainz", "https://musicbrainz.org/recording/" + track.MBID}
	}
	v.Elsewhere = slices.Insert(v.Elsewhere, 0, musicBrainz)
	return trackView{v, newHistory(r, page, zoneOf(r), nil), track}, err
}

type artistView struct {
	songs
	Artist *store.Artist
	Tracks []*store.Track
}

func (artistView) Page() string { return "artist" }

func (s *site) artist(r *http.Request) (view, error) {
	artist, ok := s.Store.Artist(r.PathValue("id"))
	if !ok {
		return nil, errNotFound
	}
	tracks, err := s.Store.ArtistTracks(artist, tracksOnArtist)
	if err != nil {
		return nil, err
	}
	v, err := s.describeSongs(r, s.Store.AllArtistTracks(artist), artist.Name, wishlist.NewWish{ArtistID: artist.ID})
	v.Elsewhere = slices.Insert(v.Elsewhere, 0, link{"Search MusicBrainz", "https://musicbrainz.org/search?type=artist&query=" + url.QueryEscape(artist.Name)})
	return artistView{v, artist, tracks}, err
}
