package admin

import (
	"errors"
	"net/http"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
)

// Imported counts what an import did.
type Imported struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	// OptedOut are the records that were left out.
	OptedOut []OptedOut `json:"opted_out,omitempty"`
}

// OptedOut is a record of an import, by its index, that an exclusion covers.
type OptedOut struct {
	Index  int    `json:"index"`
	Reason string `json:"reason"`
}

func (c Config) addStation(d store.Details) (httpapi.Station, error) {
	d, err := c.Clean(d)
	if err != nil {
		return httpapi.Station{}, badInput("%v", err)
	}
	if err := c.permitted(d); err != nil {
		return httpapi.Station{}, err
	}
	puts, err := c.Store.PutStations([]store.Details{d})
	if err != nil {
		return httpapi.Station{}, err
	}
	if e := c.exclusionOf(puts[0]); e != nil {
		return httpapi.Station{}, optedOut(e)
	}
	return httpapi.NewStation(puts[0].Station), nil
}

// permitted keeps a slip in a URL from hiding a station that did not opt out.
func (c Config) permitted(d store.Details) error {
	for _, hop := range []store.Hop{{URL: d.URL}, {URL: d.StatusURL}} {
		if e := c.Store.Excluded(hop); e != nil {
			return optedOut(e)
		}
	}
	return nil
}

// exclusionOf also sees an update that was stored and now leads to an excluded place.
func (c Config) exclusionOf(put store.Put) *store.Exclusion {
	if put.Outcome == store.OptedOut {
		return put.Exclusion
	}
	return c.Store.ExclusionOf(put.Station.Num)
}

// importStations takes details that the file's reader has cleaned.
func (c Config) importStations(list []store.Details) (result Imported, err error) {
	for i := range list {
		if list[i].URL.IsZero() {
			return result, badInput("record %d has no stream URL", i+1)
		}
	}
	puts, err := c.Store.PutStations(list)
	if err != nil {
		return result, err
	}
	for i, put := range puts {
		switch e := c.exclusionOf(put); {
		case e != nil:
			result.OptedOut = append(result.OptedOut, OptedOut{i, "opted out: " + Explain(e)})
		case put.Outcome == store.Added:
			result.Added++
		case put.Outcome == store.Updated:
			result.Updated++
		default:
			result.Unchanged++
		}
	}
	return result, nil
}

func (c Config) removeStation(ref StationRef) (httpapi.Station, error) {
	s, err := c.change(ref, c.Store.RemoveStation)
	return s.Station, err
}

func (c Config) follow(on bool) func(StationRef) (Station, error) {
	return func(ref StationRef) (Station, error) {
		s, err := c.change(ref, func(id string) (*store.Station, error) { return c.Store.Follow(id, on, policy.MaxFollowed) })
		if errors.Is(err, store.ErrTooManyFollowed) {
			err = problem(http.StatusConflict, "too_many_followed",
				"%d stations are followed, which is the limit; unfollow one of `tuneping station list --followed`", policy.MaxFollowed)
		}
		return s, err
	}
}

func (c Config) change(ref StationRef, do func(id string) (*store.Station, error)) (Station, error) {
	st, err := c.find(ref)
	if err == nil {
		st, err = do(st.ID)
	}
	if err != nil {
		return Station{}, err
	}
	return c.describe(st)
}
