package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/tuneping/tuneping/store"
)

const statusDays, statusHours = 14, 48

// census is how reading is going, in numbers.
type census struct {
	Stations, Tried, Untitled, Unreachable int
	States, Methods                        []share
}

func takeCensus(s *store.Store) (census, error) {
	states, methods, err := s.Census()
	c := census{
		Untitled: states[store.StateNoTitles], Unreachable: states[store.StatePaused] + states[store.StateFailing] + states[store.StateRetired],
	}
	c.Tried = states[store.StateOK] + c.Untitled + c.Unreachable
	c.Stations = c.Tried + states[store.StateNew]
	c.States = scaled(slices.DeleteFunc([]share{
		{Label: "Read on schedule", Count: states[store.StateOK]}, {Label: "Not read yet", Count: states[store.StateNew]},
		{Label: "Publish no titles", Count: c.Untitled}, {Label: "Left alone for a while", Count: states[store.StatePaused]},
		{Label: "Cannot be reached", Count: states[store.StateFailing] + states[store.StateRetired]},
		{Label: "Not being read", Count: states[store.StateWaiting] + states[store.StateUnlisted]},
	}, func(s share) bool { return s.Count == 0 }))
	names := map[string]string{
		"icy": "In the stream (ICY)", "ogg": "In the stream (Ogg)", "hls": "HLS", "icecast": "Icecast status page",
		"shoutcast": "SHOUTcast status page", "azuracast": "AzuraCast API",
	}
	for _, m := range byStations(methods, func(method string) string { return cmp.Or(names[method], method) }) {
		c.Methods = append(c.Methods, share{Label: m.Label, Count: m.Stations})
	}
	scaled(c.Methods)
	return c, err
}

type statusView struct {
	census
	Totals    store.Totals
	Freshness []share
	Charts    []bars
	Failing   bool
}

func (statusView) Page() string { return "status" }

func (s *site) status(*http.Request) (view, error) {
	now := time.Now()
	c, censusErr := s.census.get()
	charts, err := s.volume.get()
	v := statusView{census: c, Totals: s.Store.Totals(now), Charts: charts, Failing: s.Store.Failure() != nil, Freshness: []share{
		{Label: "Within 30 seconds"}, {Label: "Within 90 seconds"}, {Label: "Within 6 minutes"}, {Label: "Longer ago"},
	}}
	s.Store.EachAiring(func(a store.Airing) {
		i, _ := slices.BinarySearch([]time.Duration{30 * time.Second, 90 * time.Second, 6 * time.Minute}, now.Sub(a.Last))
		v.Freshness[i].Count++
	})
	scaled(v.Freshness)
	return v, cmp.Or(censusErr, err)
}

func volumeCharts(volume *store.Volume) []bars {
	start := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-statusDays)
	hours, days := volume.ByHour(start), make([]store.DayPlays, statusDays)
	for i, plays := range hours[:min(len(hours), 24*statusDays)] {
		days[i/24] = store.DayPlays{Day: start.AddDate(0, 0, i/24), Plays: days[i/24].Plays + plays}
	}
	skipped := len(hours) - statusHours
	clock := func(i int) string { return start.Add(time.Duration(skipped+i) * time.Hour).Format("Mon 15:04") }
	return []bars{newBars("Plays an hour", hours[skipped:], clock, clock), dayBars(days)}
}
