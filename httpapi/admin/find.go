package admin

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const maxCandidates = 5

// StationRef names a station by its id, its stream URL or an unambiguous name.
type StationRef struct {
	Station string `json:"station"`
}

// lookUp may return a station that opted out, but only one that was named in full.
func (c Config) lookUp(ref StationRef) (*store.Station, error) {
	text := strings.TrimSpace(ref.Station)
	u, notURL := streamurl.Parse(text)
	stream := u.Stream()
	lists := [][]*store.Station{c.Store.Stations(), c.Store.OptedOutStations(), c.Store.WaitingStations()}
	for _, matches := range []func(*store.Station) bool{
		func(st *store.Station) bool { return strings.EqualFold(st.ID, text) },
		func(st *store.Station) bool { return st.URL == u },
		func(st *store.Station) bool { return st.URL.Host == u.Host && st.URL.Stream() == stream },
		func(st *store.Station) bool { return notURL == nil && st.ResolvedURL == u },
		func(st *store.Station) bool { return st.Name == text },
		func(st *store.Station) bool { return strings.EqualFold(st.Name, text) },
	} {
		for _, list := range lists {
			var found []*store.Station
			for _, st := range list {
				if matches(st) {
					found = append(found, st)
				}
			}
			if len(found) > 0 {
				return only(text, found)
			}
		}
	}
	if notURL != nil && text != "" {
		found, _, err := c.Search.Stations(search.StationQuery{Text: text, Limit: maxCandidates + 1})
		if err != nil {
			return nil, err
		}
		// Search forgives, and a command must not act on a station that merely resembles the name.
		if len(found) > 1 || len(found) == 1 && strings.Contains(strings.ToLower(found[0].Name), strings.ToLower(text)) {
			return only(text, found)
		} else if len(found) == 1 {
			return nil, problem(http.StatusNotFound, "not_found", "no station is called %q; did you mean %s?", text, candidate(found[0]))
		}
	}
	return nil, problem(http.StatusNotFound, "not_found", "no station has the id, stream URL or name %q; see `tuneping station list`", text)
}

func only(text string, found []*store.Station) (*store.Station, error) {
	if len(found) == 1 {
		return found[0], nil
	}
	var candidates []string
	for _, st := range found[:min(len(found), maxCandidates)] {
		candidates = append(candidates, candidate(st))
	}
	if len(found) > maxCandidates {
		candidates = append(candidates, "and more")
	}
	return nil, problem(http.StatusConflict, "ambiguous", "%q fits several stations; give one id: %s", text, strings.Join(candidates, ", "))
}

func candidate(st *store.Station) string {
	where := slices.DeleteFunc([]string{st.Name, st.Country, st.URL.Host}, func(s string) bool { return s == "" })
	return fmt.Sprintf("%s (%s)", st.ID, strings.Join(where, ", "))
}

// find returns a station that is shown.
func (c Config) find(ref StationRef) (*store.Station, error) {
	st, err := c.lookUp(ref)
	if err != nil {
		return nil, err
	}
	if e := c.Store.ExclusionOf(st.Num); e != nil {
		return nil, optedOut(e)
	}
	return st, nil
}

func optedOut(e *store.Exclusion) httpapi.Problem {
	return problem(http.StatusForbidden, "opted_out",
		"that station opted out: %s; only at its operator's wish, run: tuneping optout remove %s", Explain(e), e.Target)
}

// Explain says in a clause what is excluded, since when and why.
func Explain(e *store.Exclusion) string {
	why := string(e.Cause)
	if e.Evidence != "" {
		why += ": " + e.Evidence
	}
	return fmt.Sprintf("the %s %s is excluded since %s (%s)", e.Scope, e.Target, e.At.UTC().Format(time.DateOnly), why)
}
