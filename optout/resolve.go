package optout

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/tuneping/tuneping/store"
)

// meaning is the exclusion that a target stands for.
type meaning struct {
	target    Target
	exclusion store.Exclusion
	// widened is set where a URL was taken for its host.
	widened bool
}

func (l *List) resolve(pasted string) (meaning, error) {
	t, err := ParseTarget(pasted)
	if err != nil {
		return meaning{}, err
	}
	m := meaning{target: t}
	if st := l.stationOf(t); st != nil {
		m.exclusion = stationExclusion(st)
		return m, nil
	}
	switch {
	case t.ID != "":
		return m, refusef(ErrBadHost, "no station has the id %s; give its stream URL or its host", t.ID)
	case l.namesStream(t):
		m.exclusion = store.Exclusion{Scope: store.ScopeStream, Target: t.URL.Stream()}
		return m, nil
	}
	// A URL that we do not list may be another spelling of one that we do. Reading on after an operator
	// said no breaks a promise, whereas a host taken out by mistake comes back with all its history.
	m.widened = !t.URL.IsZero()
	m.exclusion, err = l.hostExclusion(t.Host)
	return m, err
}

// stationOf also finds a station that is out, and one whose id came from a file and is no UUID.
func (l *List) stationOf(t Target) *store.Station {
	if !t.URL.IsZero() || strings.ContainsAny(t.Host, ".:") {
		return nil
	}
	if found := l.store.Covered(&store.Exclusion{Scope: store.ScopeStation, Target: t.String()}); len(found) > 0 {
		return found[0]
	}
	return nil
}

func stationExclusion(st *store.Station) store.Exclusion {
	e := store.Exclusion{Scope: store.ScopeStation, Target: strings.ToLower(st.ID), Streams: []string{st.URL.Stream()}}
	if !st.ResolvedURL.IsZero() && st.ResolvedURL.Stream() != e.Streams[0] {
		e.Streams = append(e.Streams, st.ResolvedURL.Stream())
	}
	return e
}

// namesStream reports whether the target is the stream of a station that we list. A bare port is one only
// where it serves no other mount.
func (l *List) namesStream(t Target) bool {
	if t.URL.IsZero() {
		return false
	}
	own := numbers(l.store.Covered(&store.Exclusion{Scope: store.ScopeStream, Target: t.URL.Stream()}))
	if len(own) == 0 || t.URL.Target != "/" {
		return len(own) > 0
	}
	return !slices.ContainsFunc(l.onHost(t.Host), func(st *store.Station) bool {
		return !own[st.Num] && st.URL.Authority() == t.URL.Authority()
	})
}

func (l *List) onHost(host string) []*store.Station {
	return l.covered(&store.Exclusion{Scope: store.ScopeHost, Target: host})
}

func (l *List) hostExclusion(host string) (store.Exclusion, error) {
	if isAddress(host) {
		return store.Exclusion{Scope: store.ScopeAddress, Target: host}, nil
	}
	if suffix, _ := publicsuffix.PublicSuffix(host); suffix != host {
		return store.Exclusion{Scope: store.ScopeDomain, Target: host}, nil
	}
	// Some clouds list each of their machines as a suffix, and its operator must be able to opt out.
	if len(l.onHost(host)) > 0 {
		return store.Exclusion{Scope: store.ScopeHost, Target: host}, nil
	}
	return store.Exclusion{}, refusef(ErrPublicSuffix,
		"%s is a public suffix, not one operator's host; give the full name, like radio.%[1]s", host)
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}
