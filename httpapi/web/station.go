package web

import (
	"net/http"
	"time"

	"github.com/tuneping/tuneping/store"
)

type stationView struct {
	history
	Station *store.Station
	Newest  *store.Play // nil before the first title
	Live    bool
	// Why there is no title on air.
	Why string
}

func (stationView) Page() string { return "station" }

func (s *site) station(w http.ResponseWriter, r *http.Request) {
	st, ok := s.Store.Station(r.PathValue("id"))
	if !ok {
		s.notFound(w, r)
		return
	}
	v, err := s.describe(st, r)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	s.render(w, http.StatusOK, v)
}

func (s *site) describe(st *store.Station, r *http.Request) (v stationView, err error) {
	page, err := s.Store.StationPlays(st.Num, window(r))
	if err != nil {
		return v, err
	}
	v = stationView{history: newHistory(r, page), Station: st}
	if v.Newest, err = s.newestPlay(st); err != nil {
		return v, err
	}
	v.Live = v.Newest != nil && !v.Newest.Stale(time.Now())
	health, _, err := s.Store.StreamHealth().Get(st.URL.String())
	v.Why = whyNoTitle(health.State, v.Newest != nil)
	return v, err
}

func (s *site) newestPlay(st *store.Station) (*store.Play, error) {
	plays, err := s.Store.NowPlaying(st.Num)
	if len(plays) == 0 {
		return nil, err
	}
	return &plays[0], err
}

// whyNoTitle goes by the state alone: the scheduler's own reason is for the admin, and may name addresses.
func whyNoTitle(state store.State, heardBefore bool) string {
	switch state {
	case store.StateNoTitles:
		return "The stream answers, but carries no titles that we can read."
	case store.StatePaused:
		return "We are leaving its server alone for a while."
	case store.StateFailing:
		return "We cannot reach the stream at the moment, and will try again."
	case store.StateRetired:
		return "The stream could not be reached for days, so we no longer read it."
	case store.StateWaiting:
		return "This instance reads as many stations as its traffic allows, and has no room for this one at the moment."
	case store.StateUnlisted:
		return "We no longer read this station."
	}
	switch {
	case heardBefore:
		return ""
	case state == store.StateOK:
		return "We are reading this station, but it has not published a title so far."
	default:
		return "This station has not been read yet."
	}
}
