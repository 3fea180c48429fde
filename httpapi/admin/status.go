package admin

import (
	"errors"
	"slices"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/search/musicbrainz"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/store"
)

// Status is how polling is going.
type Status struct {
	Running bool        `json:"running"`
	Server  *ServerInfo `json:"server,omitempty"`
	DataDir string      `json:"data_dir"`

	Stations   int                 `json:"stations"`
	ByState    map[store.State]int `json:"by_state"`
	ByMethod   map[string]int      `json:"by_method"`
	OnAir      int                 `json:"on_air"`
	Tracks     int                 `json:"tracks"`
	Plays      int64               `json:"plays"`
	Exclusions int                 `json:"exclusions"`
	OptedOut   int                 `json:"stations_opted_out"`
	// InReserve are the directory's stations that the budget has never had room for. They are shown nowhere.
	InReserve int `json:"stations_in_reserve"`

	Pace      store.Pace           `json:"pace"`
	Traffic   store.Traffic        `json:"traffic"`
	Disk      store.Disk           `json:"disk"`
	Directory store.DirectoryState `json:"directory"`

	MusicBrainz Matching `json:"musicbrainz"`

	// Failure is why the last write failed, and Damaged the history files that cannot be read.
	Failure string   `json:"failure,omitempty"`
	Damaged []string `json:"damaged,omitempty"`

	Requests []optout.Request `json:"pending_requests"`
	Alerts   []notify.Alert   `json:"alerts"`
}

// Matching is how far tracks have been matched with MusicBrainz.
type Matching struct {
	musicbrainz.Status
	Matched int `json:"matched"`
	Missed  int `json:"missed"`
}

func (c Config) status(None) (Status, error) {
	totals := c.Store.Totals(time.Now())
	s := Status{
		Running: c.Server != nil, Server: c.Server, DataDir: c.Store.Dir(),
		Stations: totals.Stations, OnAir: totals.OnAir, Tracks: totals.Tracks, Plays: totals.Plays,
		Exclusions: len(c.Store.Exclusions()), OptedOut: len(c.Store.OptedOutStations()), Alerts: c.Alerts.Recent(),
	}
	if err := c.Store.Failure(); err != nil {
		s.Failure = err.Error()
	}
	for _, fault := range c.Store.Damaged() {
		s.Damaged = append(s.Damaged, fault.Error())
	}
	s.Pace = c.Pace()
	s.InReserve = len(c.Store.WaitingStations())
	var errs [5]error
	s.ByState, s.ByMethod, errs[0] = c.Store.Census()
	s.Traffic, errs[1] = c.Traffic()
	s.Disk, errs[2] = c.Store.Disk()
	s.Directory, errs[3] = c.Store.DirectoryState().Get()
	s.MusicBrainz.Status, errs[4] = musicbrainz.State(c.Store)
	s.MusicBrainz.Matched, s.MusicBrainz.Missed = c.Store.MatchCounts()
	err := errors.Join(errs[:]...)
	if err != nil {
		return s, err
	}
	s.Requests, err = c.OptOuts.Requests()
	s.Requests = slices.DeleteFunc(s.Requests, func(r optout.Request) bool { return r.State != optout.Pending })
	return s, err
}
