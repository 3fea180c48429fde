package optout

import (
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// Lifted is the result of Remove.
type Lifted struct {
	Exclusions []*store.Exclusion `json:"exclusions"`
	Back       []Named            `json:"stations_back"`
	StillOut   []StillOut         `json:"stations_still_out"`
}

// StillOut is a station that another exclusion covers too.
type StillOut struct {
	Named
	Exclusion *store.Exclusion `json:"exclusion"`
}

// Remove lifts the exclusions that targets name. One bad target changes nothing. A host never lifts the
// exclusions of streams on it, nor a stream that of its host, since those may be other operators'.
func (l *List) Remove(targets []string) (Lifted, error) {
	if len(targets) > MaxTargets {
		return Lifted{}, refusef(ErrTooMany, "there are %d targets and the limit is %d; split them", len(targets), MaxTargets)
	}
	result := Lifted{StillOut: []StillOut{}}
	var keys []string
	for _, pasted := range targets {
		found, err := l.exclusionsNamed(pasted)
		if err != nil {
			return Lifted{}, err
		}
		for _, e := range found {
			if !slices.Contains(keys, e.Key()) {
				keys, result.Exclusions = append(keys, e.Key()), append(result.Exclusions, e)
			}
		}
	}
	// First, so that a refusal on its way cannot exclude the host again.
	for _, e := range result.Exclusions {
		if e.Scope == store.ScopeHost && speaksForHost(e.Cause) {
			l.lifted.Put(e.Target, time.Now().UTC())
		}
	}
	if err := l.store.Flush(); err != nil {
		return Lifted{}, err
	}
	back, err := l.store.RemoveExclusions(keys...)
	if err != nil {
		return Lifted{}, err
	}
	result.Back = allNamed(back)
	for _, st := range l.covered(result.Exclusions...) {
		if e := l.store.ExclusionOf(st.Num); e != nil {
			result.StillOut = append(result.StillOut, StillOut{named(st), e})
		}
	}
	return result, nil
}

func (l *List) exclusionsNamed(pasted string) ([]*store.Exclusion, error) {
	t, err := ParseTarget(pasted)
	if err != nil {
		return nil, err
	}
	where := func(keep func(*store.Exclusion) bool) []*store.Exclusion {
		return slices.DeleteFunc(l.store.Exclusions(), func(e *store.Exclusion) bool { return !keep(e) })
	}
	ofHost := func(e *store.Exclusion) bool { return !narrow(e) && e.Target == t.Host }
	hop := store.Hop{URL: streamurl.URL{Host: t.Host}}
	var found []*store.Exclusion
	var other *store.Exclusion
	switch st := l.stationOf(t); {
	case st != nil:
		other = l.store.ExclusionOf(st.Num)
		found = where(func(e *store.Exclusion) bool {
			return e.Key() == "station:"+strings.ToLower(st.ID) || ofStream(e, st.URL) || ofStream(e, st.ResolvedURL) ||
				e == other && narrow(e)
		})
	case t.ID != "":
		found = where(func(e *store.Exclusion) bool { return e.Scope == store.ScopeStation && e.Target == t.ID })
	case t.URL.IsZero():
		other, found = l.store.Excluded(hop), where(ofHost)
		if len(found) == 0 {
			found = where(func(e *store.Exclusion) bool { return ofStream(e, hop.URL.At("/")) })
		}
	default:
		other, found = l.store.Excluded(hop), where(func(e *store.Exclusion) bool { return ofStream(e, t.URL) })
		if len(found) == 0 && !l.namesStream(t) {
			found = where(ofHost)
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case other != nil:
		return nil, refusef(ErrNotExcluded, "%s has no exclusion of its own, but is out under the %s %s; to lift that: tuneping optout remove %[3]s",
			t, other.Scope, other.Target)
	}
	return nil, refusef(ErrNotExcluded, "%s is not on the exclusion list; give a target as `tuneping optout list` shows it", t)
}

func narrow(e *store.Exclusion) bool {
	return e.Scope == store.ScopeStream || e.Scope == store.ScopeStation
}

func ofStream(e *store.Exclusion, u streamurl.URL) bool {
	if u.IsZero() {
		return false
	}
	if u.Scheme == "" {
		u.Scheme, u.Port = "http", 80
	}
	stream := u.Stream()
	return e.Scope == store.ScopeStream && e.Target == stream || slices.Contains(e.Streams, stream) || slices.Contains(e.Listed, u)
}
