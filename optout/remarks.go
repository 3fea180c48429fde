package optout

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// maxSuggested is how many station ids a remark spells out.
const maxSuggested = 5

// remarks tells the admin where a target covers more or less than its operator may have meant.
// going is the stations that the whole command takes out.
func (l *List) remarks(m meaning, covers int, going map[store.StationNum]bool, purge bool) (list []string) {
	say := func(format string, args ...any) { list = append(list, fmt.Sprintf(format, args...)) }
	stillRead := func(stations []*store.Station) []*store.Station {
		return slices.DeleteFunc(stations, func(st *store.Station) bool { return going[st.Num] || !l.store.Shown(st.Num) })
	}
	host := m.target.Host
	switch {
	case m.exclusion.Scope == store.ScopeStation:
		return nil
	case m.exclusion.Scope == store.ScopeStream:
		if n := len(stillRead(l.onHost(host))); n > 0 {
			say("That is this stream alone. Still read on the same host: %s. To remove them too: tuneping optout add %s",
				countStations(n), host)
		}
		return list
	case m.widened:
		say("%s is not the stream of one station that we list, so it was taken to mean its whole host, %s.", m.target, host)
		if covers > 1 {
			say("If other operators share that host, run `tuneping optout remove %s` and add this operator's stations by id.", host)
		}
		if purge && covers > 0 {
			say("Its history is hidden but not deleted, since the host is a guess. To delete it: tuneping optout add --purge %s", host)
		}
	}
	if covers > 0 || isAddress(host) {
		return list
	}
	// Operators often give the name of their web site, not that of their stream.
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return list
	}
	if site != host {
		if n := len(stillRead(l.covered(&store.Exclusion{Scope: store.ScopeDomain, Target: site}))); n > 0 {
			say("Still read elsewhere under %s: %s. To remove them too: tuneping optout add %[1]s", site, countStations(n))
		}
	}
	if own := stillRead(l.withHomepage(host)); len(own) > 0 {
		var ids []string
		for _, st := range own[:min(len(own), maxSuggested)] {
			ids = append(ids, st.ID)
		}
		say("Still read, with a home page on %s and a stream elsewhere: %s. To remove %d of them: tuneping optout add %s",
			host, countStations(len(own)), len(ids), strings.Join(ids, " "))
	}
	return list
}

func (l *List) withHomepage(host string) []*store.Station {
	host = strings.TrimPrefix(host, "www.")
	return slices.DeleteFunc(l.store.Stations(), func(st *store.Station) bool {
		if !strings.Contains(st.Homepage, host) {
			return true
		}
		u, err := streamurl.Parse(st.Homepage)
		return err != nil || !under(u.Host, host)
	})
}

func under(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }
