package optout

import (
	"fmt"
	"slices"
	"time"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// Refusal is a server's own word that we must stay away.
type Refusal struct {
	Cause    store.Cause
	Evidence string
	// URL is the one that answered or that the rule covers. It is zero when a status page spoke for its stations.
	URL streamurl.URL
	// AboutServer is set where URL is robots.txt or a status page, and so names no stream.
	AboutServer bool
	Stations    []*store.Station
}

// refusals are those of one cause on one host, which make one alert.
type refusals struct {
	cause          store.Cause
	host, evidence string
	wholeHost      bool
	exclusions     []*store.Exclusion
}

// Refuse stores the exclusions that follow from refusals in one commit, and alerts the admin with the
// cause as the alert's kind.
func (l *List) Refuse(rs ...Refusal) error {
	now := time.Now().UTC()
	var all []store.Exclusion
	var groups []*refusals
	for _, r := range rs {
		list := r.streams()
		if len(list) == 0 && r.URL.IsZero() {
			continue
		}
		host := r.URL.Host
		if host == "" {
			host = r.Stations[0].URL.Host
		}
		i := slices.IndexFunc(groups, func(g *refusals) bool { return g.cause == r.Cause && g.host == host })
		if i < 0 {
			i, groups = len(groups), append(groups, &refusals{cause: r.Cause, host: host, evidence: r.Evidence})
		}
		g := groups[i]
		if !g.wholeHost && speaksForHost(r.Cause) && !r.URL.IsZero() && !l.isLifted(host) {
			g.wholeHost, list = true, append(list, store.Exclusion{Scope: store.ScopeHost, Target: host})
		}
		for _, e := range list {
			e.Cause, e.Evidence, e.At = r.Cause, r.Evidence, now
			all, g.exclusions = append(all, e), append(g.exclusions, &e)
		}
	}
	if len(all) == 0 {
		return nil
	}
	out, err := l.store.Exclude(all...)
	l.report(groups, numbers(out))
	return err
}

// report is silent about a refusal that took nobody out, which is one that was known.
func (l *List) report(groups []*refusals, out map[store.StationNum]bool) {
	for _, g := range groups {
		affected := slices.DeleteFunc(l.covered(g.exclusions...), func(st *store.Station) bool { return !out[st.Num] })
		if len(affected) == 0 {
			continue
		}
		text := fmt.Sprintf("%s opted out %s (%s).", g.host, countStations(len(affected)), g.evidence)
		if g.wholeHost {
			text += " The whole host is excluded. If it is a shared platform, run: tuneping optout remove " + g.host
		}
		l.alerts.Alert(string(g.cause), text)
	}
}

func speaksForHost(cause store.Cause) bool {
	return cause == store.CauseRefusal || cause == store.CauseChallenge
}

// isLifted takes a record that cannot be read as none, which excludes more.
func (l *List) isLifted(host string) bool {
	_, found, err := l.lifted.Get(host)
	return found && err == nil
}

func (r *Refusal) streams() (list []store.Exclusion) {
	if r.URL.IsZero() || r.AboutServer {
		for _, st := range r.Stations {
			list = append(list, store.Exclusion{Scope: store.ScopeStream, Target: st.URL.Stream()})
		}
		return list
	}
	e := store.Exclusion{Scope: store.ScopeStream, Target: r.URL.Stream()}
	for _, st := range r.Stations {
		if !slices.Contains(e.Listed, st.URL) {
			e.Listed = append(e.Listed, st.URL)
		}
	}
	return []store.Exclusion{e}
}
