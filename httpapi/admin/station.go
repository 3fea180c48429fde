package admin

import (
	"cmp"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/store"
)

// StateOptedOut is the state of a station under an exclusion.
const StateOptedOut store.State = "opted-out"

// Station is a station with what only the admin sees.
type Station struct {
	httpapi.Station
	store.Health
	StatusURL string   `json:"status_url,omitempty"`
	Followed  bool     `json:"followed"`
	Corrected []string `json:"corrected,omitempty"`
	// NowPlaying is its newest title, and Why says why none is on air. Lists leave both out.
	NowPlaying *httpapi.Row        `json:"now_playing,omitempty"`
	Why        string              `json:"why_no_title,omitempty"`
	Exclusion  *store.Exclusion    `json:"exclusion,omitempty"`
	Habits     store.StationHabits `json:"habits,omitzero"`
}

// StationFilter selects stations. Fields that are not set select all.
type StationFilter struct {
	Text     string      `json:"q,omitempty"`
	Country  string      `json:"country,omitempty"`
	Tag      string      `json:"tag,omitempty"`
	State    store.State `json:"state,omitempty"`
	Followed bool        `json:"followed,omitempty"`
	Limit    int         `json:"limit,omitempty"`
}

// States lists the states of a station that is shown.
func States() []store.State {
	return []store.State{store.StateOK, store.StateNew, store.StateNoTitles, store.StatePaused, store.StateFailing, store.StateRetired, store.StateWaiting, store.StateUnlisted}
}

func newStation(st *store.Station, health store.Health) Station {
	if health.State = cmp.Or(health.State, store.StateNew); st.Waiting {
		health = store.Health{State: store.StateWaiting}
	}
	return Station{
		Station: httpapi.NewStation(st), Health: health,
		StatusURL: st.StatusURL.String(), Followed: st.Followed, Corrected: fieldNames(st.Corrected),
	}
}

func (c Config) listStations(f StationFilter) (_ []Station, err error) {
	stations, list := c.Store.Stations(), []Station{}
	if f.Text != "" || f.Country != "" || f.Tag != "" {
		q := search.StationQuery{Text: f.Text, Country: f.Country, Tag: f.Tag, Limit: len(stations)}
		if f.Limit > 0 && f.State == "" && !f.Followed {
			q.Limit = f.Limit
		}
		stations, _, err = c.Search.Stations(q)
	}
	for i := 0; i < len(stations) && err == nil && (f.Limit == 0 || len(list) < f.Limit); i++ {
		if st := stations[i]; st.Followed || !f.Followed {
			var health store.Health
			if health, _, err = c.Store.StreamHealth().Get(st.URL.String()); f.State == "" || f.State == cmp.Or(health.State, store.StateNew) {
				list = append(list, newStation(st, health))
			}
		}
	}
	return list, err
}

func (c Config) showStation(ref StationRef) (Station, error) {
	st, err := c.lookUp(ref)
	if err != nil {
		return Station{}, err
	}
	return c.describe(st)
}

func (c Config) describe(st *store.Station) (Station, error) {
	if e := c.Store.ExclusionOf(st.Num); e != nil {
		return Station{
			ID: st.ID, Name: st.Name, StreamURL: st.URL.String(), Tags: []string{},
			State: StateOptedOut, Exclusion: e, Why: "It opted out: " + Explain(e) + ".",
		}, nil
	}
	health, _, err := c.Store.StreamHealth().Get(st.URL.String())
	if err != nil {
		return Station{}, err
	}
	s := newStation(st, health)
	s.Habits = c.Titles.Habits(st)
	plays, err := c.Store.NowPlaying(st.Num)
	if len(plays) > 0 {
		s.NowPlaying = new(httpapi.NewRow(&plays[0]))
	}
	if len(plays) == 0 || plays[0].Stale(time.Now()) {
		s.Why = c.whyNoTitle(s)
	}
	return s, err
}

func (c Config) whyNoTitle(s Station) string {
	why := map[store.State]string{
		store.StateNew: "It has not been read yet", store.StateOK: "It is read, but has given no title lately",
		store.StateNoTitles: "It answers, but has no title to read", store.StatePaused: "Reading it is paused",
		store.StateFailing: "Reading it fails", store.StateRetired: "It failed for so long that it was retired",
		store.StateWaiting: "The traffic budget has no room for it", store.StateUnlisted: "It left the directory, or the choice made with --country, --tag and --max-stations",
	}[s.State]
	if s.State == store.StateOK && c.Server == nil {
		why = "It was read without trouble"
	}
	if s.Reason != "" {
		why += ": " + s.Reason
	}
	switch {
	case s.State == store.StateRetired:
		return why + ". To start afresh: tuneping station retry " + s.ID
	case s.State == store.StateWaiting && s.Followed:
		return why + ". Raise --budget, or follow fewer stations."
	case s.State == store.StateWaiting, s.State == store.StateUnlisted:
		return why + ". To read it all the same: tuneping station follow " + s.ID
	case c.Server == nil:
		return why + ". The server is not running; start it with `tuneping serve`."
	}
	return why + "."
}
