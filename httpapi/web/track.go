package web

import (
	"net/http"

	"github.com/tuneping/tuneping/store"
)

const stationsOnTrack = 20

type trackView struct {
	history
	Track     *store.Track
	OnAir     []store.Play
	MoreOnAir int
}

func (trackView) Page() string { return "track" }

func (s *site) track(w http.ResponseWriter, r *http.Request) {
	track, ok := s.Store.Track(r.PathValue("id"))
	if !ok {
		s.notFound(w, r)
		return
	}
	page, err := s.Store.TrackPlays(track.Num, window(r))
	if err != nil {
		s.fail(w, r, err)
		return
	}
	onAir, total, err := s.newestOnAir(stationsOnTrack, func(a store.Airing) bool { return a.Track == track.Num })
	if err != nil {
		s.fail(w, r, err)
		return
	}
	s.render(w, http.StatusOK, trackView{newHistory(r, page), track, onAir, max(0, total-stationsOnTrack)})
}
