package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	demoSeed     = 1
	demoStations = 300
	demoHistory  = 3 * 24 * time.Hour
)

// Demo is Serve on simulated stations at 127.0.0.1, with a data directory that is deleted at the end.
// Of c it uses Listen, Version, Log and Out alone.
func Demo(ctx context.Context, c Config) (err error) {
	set, err := Config{
		Listen: c.Listen, Version: c.Version, Log: c.Log, Out: c.Out,
		AllowNet: "127.0.0.1/32", Contact: "demo@example.org", RateLimit: DefaultRateLimit,
	}.settings()
	if err != nil {
		return err
	}
	fleet, err := radiosim.StartFleet(demoSeed, demoStations)
	if err != nil {
		return err
	}
	defer fleet.Close()
	set.wire.RootCAs = fleet.CA.Pool()

	dir, err := os.MkdirTemp("", "tuneping-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	set.DataDir = dir
	s, err := openServices(ctx, &set, store.Options{Throwaway: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := fillDemo(s.store, fleet.Stations, time.Now()); err != nil {
		return err
	}
	return s.serve(ctx, set, true, func(url string) {
		fmt.Fprintf(set.Out, "The Tuneping demo is at %s\nIt reads %d simulated stations on this machine. Ctrl-C ends it and leaves nothing behind.\n"+
			"To try a command on it: tuneping status --data %s\n", url, len(fleet.Stations), dir)
	})
}

// fillDemo adds the stations, with the history that polling them would have given.
func fillDemo(s *store.Store, stations []radiosim.Station, now time.Time) error {
	details := make([]store.Details, len(stations))
	for i, st := range stations {
		url, err := streamurl.Parse(st.URL)
		if err != nil {
			return err
		}
		details[i] = store.Details{ID: st.ID, Name: st.Name, URL: url, Country: st.Country, Tags: st.Tags, Codec: string(st.Codec), Bitrate: st.Bitrate}
	}
	added, err := s.PutStations(details)
	if err != nil {
		return err
	}
	songs := map[string]store.Title{}
	for i, st := range stations {
		if st.Dead || st.Untitled {
			continue
		}
		reading := store.Reading{Station: added[i].Station.Num, Method: "icy", Interval: policy.StreamInterval}
		if st.StatusPage {
			reading.Method, reading.Interval = "icecast", policy.StatusInterval
		}
		for _, play := range st.Plays(now.Add(-demoHistory), now) {
			if reading.Title = songs[play.Title]; reading.Title.Text == "" {
				reading.Title = title.Parse(play.Title, false, title.Station{Name: st.Name, Country: st.Country})
			}
			if play.Song {
				songs[play.Title] = reading.Title
			}
			// Polls fall on multiples of the interval. The play's first and last are all that matter.
			first, last := play.Start.Truncate(reading.Interval).Add(reading.Interval), play.End.Truncate(reading.Interval)
			if last.After(now) {
				last = now
			}
			for _, reading.At = range []time.Time{first, last} {
				if !first.After(last) {
					s.Record(reading)
				}
			}
		}
	}
	if err := s.Flush(); err != nil {
		return err
	}
	return s.Seal(now)
}
