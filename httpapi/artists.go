package httpapi

import "github.com/tuneping/tuneping/store"

// Artist is whoever leads the credit of some tracks.
type Artist struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Plays      int    `json:"plays"`
	TrackCount int    `json:"track_count"`
}

func newArtist(a *store.Artist) Artist { return Artist{a.ID, a.Name, a.Plays, a.Tracks} }

type artistInput struct {
	ID    string `path:"id"`
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100" doc:"The most tracks."`
}

type artistWithTracks struct {
	Artist
	Tracks []Track `json:"tracks" nullable:"false" doc:"Most played first."`
}

func (s *server) artist(id string) (*store.Artist, error) {
	if a, ok := s.Store.Artist(id); ok {
		return a, nil
	}
	return nil, notFound("artist")
}

func (s *server) getArtist(in *artistInput) (*answer[single[artistWithTracks]], error) {
	a, err := s.artist(in.ID)
	if err != nil {
		return nil, err
	}
	tracks, err := s.Store.ArtistTracks(a, in.Limit)
	return one(artistWithTracks{newArtist(a), newTracks(tracks)}), err
}
