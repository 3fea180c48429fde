package httpapi

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/store"
)

type trackSearchInput struct {
	Q     string `query:"q" required:"true" maxLength:"120" doc:"Words in any order; the last may be a prefix."`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"20"`
}

func (s *server) searchTracks(in *trackSearchInput) (*answer[list[Track]], error) {
	if err := needText(in.Q); err != nil {
		return nil, err
	}
	found, err := s.Search.Tracks(in.Q, in.Limit)
	return &answer[list[Track]]{list[Track]{Data: newTracks(found)}}, err
}

func (s *server) track(id string) (*store.Track, error) {
	if t, ok := s.Store.Track(id); ok {
		return t, nil
	}
	return nil, notFound("track")
}

func (s *server) getTrack(in *idInput) (*answer[single[Track]], error) {
	t, err := s.track(in.ID)
	if err != nil {
		return nil, err
	}
	return one(*NewTrack(t)), nil
}

func (s *server) listTrackPlays(in *playsInput) (*huma.StreamResponse, error) {
	t, err := s.track(in.ID)
	if err != nil {
		return nil, err
	}
	return s.plays(in, "plays.csv", func(w store.Window) (store.Page, error) { return s.Store.TrackPlays(t.Num, w) })
}
