package web

import (
	"errors"
	"net/http"
	"time"

	"github.com/tuneping/tuneping/store"
)

const rotationDays, mostPlayedShown = 7, 10

type stationView struct {
	history
	Zone    string
	Station *store.Station
	Newest  *store.Play // nil before the first title
	Live    bool
	// Why there is no title on air.
	Why      string
	Moment   moment
	Rotation store.Rotation
	// Wishlists is set where the visitor has one or may make one.
	Wishlists, Followed bool
}

func (stationView) Page() string { return "station" }

func (s *site) station(r *http.Request) (view, error) {
	st, ok := s.Store.Station(r.PathValue("id"))
	if !ok {
		return nil, errNotFound
	}
	zone, o := zoneOf(r), s.owner(r)
	v := stationView{
		Zone: zone.String(), Station: st, Moment: readMoment(r.URL.Query(), zone),
		Wishlists: o != nil || !s.Wishlists.VisitorsOff, Followed: o != nil && o.Follows(st.ID),
	}
	var errs [4]error
	page, err := s.Store.StationPlays(st.Num, v.Moment.narrow(window(r)))
	errs[0] = v.Moment.find(s.Store, st)
	v.history = newHistory(r, page, zone, v.Moment.Play)
	v.Rotation, errs[1] = s.Store.Rotation(st.Num, store.Period{Days: rotationDays, Rolling: true}, mostPlayedShown)
	v.Newest, errs[2] = s.newestPlay(st)
	v.Live = v.Newest != nil && !v.Newest.Stale(time.Now())
	var health store.Health
	health, _, errs[3] = s.Store.StreamHealth().Get(st.URL.String())
	v.Why = whyNoTitle(health.State, v.Newest != nil)
	return v, errors.Join(err, errors.Join(errs[:]...))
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
