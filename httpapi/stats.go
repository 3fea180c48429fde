package httpapi

import (
	"math"
	"time"
	_ "time/tzdata" // a static binary may have no zone files beside it

	"github.com/tuneping/tuneping/store"
)

type statsInput struct {
	ID    string `path:"id"`
	Days  int    `query:"days" minimum:"1" maximum:"90" default:"30" doc:"How many calendar days, ending with today."`
	Zone  string `query:"tz" maxLength:"64" default:"UTC" doc:"The time zone of days and hours, such as Europe/Berlin."`
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"50" doc:"The longest list of stations or tracks."`
}

// Zone finds a time zone by its IANA name.
func Zone(name string) (zone *time.Location, found bool) {
	zone, err := time.LoadLocation(name)
	return zone, err == nil && name != "Local"
}

func (in *statsInput) period() (store.Period, error) {
	zone, found := Zone(in.Zone)
	if !found {
		return store.Period{}, badParameter("tz", "expected a time zone such as Europe/Berlin")
	}
	return store.Period{Days: in.Days, Zone: zone}, nil
}

type playStats struct {
	FirstHeardAt *time.Time     `json:"first_heard_at" doc:"In all history."`
	Days         int            `json:"days"`
	Plays        int            `json:"plays"`
	PlaysByDay   []dayPlays     `json:"plays_by_day" nullable:"false" doc:"Oldest first."`
	PlaysByHour  []int          `json:"plays_by_hour" nullable:"false" doc:"24 counts, from midnight."`
	StationCount int            `json:"station_count"`
	Stations     []stationPlays `json:"stations" nullable:"false" doc:"Most plays first."`
	Countries    []countryPlays `json:"countries" nullable:"false"`
}

type dayPlays struct {
	Date  string `json:"date" format:"date"`
	Plays int    `json:"plays"`
}

type stationPlays struct {
	Station     Station   `json:"station"`
	Plays       int       `json:"plays"`
	LastHeardAt time.Time `json:"last_heard_at"`
}

func newStationPlays(list []store.PlaysOn, limit int) []stationPlays {
	return mapped(list[:min(limit, len(list))], func(p store.PlaysOn) stationPlays { return stationPlays{NewStation(p.Station), p.Plays, p.Last} })
}

type countryPlays struct {
	Country  string `json:"country"`
	Plays    int    `json:"plays"`
	Stations int    `json:"stations"`
}

func (s *server) getTrackStats(in *statsInput) (*answer[single[playStats]], error) {
	t, err := s.track(in.ID)
	if err != nil {
		return nil, err
	}
	return s.playStats(in, []store.TrackNum{t.Num})
}

func (s *server) getArtistStats(in *statsInput) (*answer[single[playStats]], error) {
	a, err := s.artist(in.ID)
	if err != nil {
		return nil, err
	}
	return s.playStats(in, s.Store.AllArtistTracks(a))
}

func (s *server) playStats(in *statsInput, tracks []store.TrackNum) (*answer[single[playStats]], error) {
	period, err := in.period()
	if err != nil {
		return nil, err
	}
	a := s.Store.Activity(tracks, period, nil)
	stats := playStats{
		Days: in.Days, Plays: a.Plays, PlaysByHour: a.Hours[:], StationCount: len(a.Stations), Stations: newStationPlays(a.Stations, in.Limit),
		PlaysByDay: mapped(a.Days, func(d store.DayPlays) dayPlays { return dayPlays{d.Day.Format(time.DateOnly), d.Plays} }),
		Countries:  mapped(a.Countries, func(c store.CountryPlays) countryPlays { return countryPlays(c) }),
	}
	if at, station := s.Store.FirstHeard(tracks...); station != nil {
		stats.FirstHeardAt = &at
	}
	return one(stats), nil
}

type stationStats struct {
	Days        int          `json:"days"`
	Plays       int          `json:"plays" doc:"Adverts and idents too."`
	SongPlays   int          `json:"song_plays"`
	TrackCount  int          `json:"track_count"`
	ArtistCount int          `json:"artist_count"`
	RepeatShare float64      `json:"repeat_share" doc:"From 0 to 1: the part of the song plays that were of a track already played in these days."`
	MostPlayed  []trackPlays `json:"most_played" nullable:"false"`
}

type trackPlays struct {
	Track Track `json:"track"`
	Plays int   `json:"plays"`
}

func (s *server) getStationStats(in *statsInput) (*answer[single[stationStats]], error) {
	st, err := s.station(in.ID)
	if err != nil {
		return nil, err
	}
	period, err := in.period()
	if err != nil {
		return nil, err
	}
	r, err := s.Store.Rotation(st.Num, period, in.Limit)
	return one(stationStats{
		in.Days, r.Plays, r.SongPlays, r.Tracks, r.Artists, math.Round(r.RepeatShare()*1000) / 1000,
		mapped(r.MostPlayed, func(p store.PlaysOf) trackPlays { return trackPlays{*NewTrack(p.Track), p.Plays} }),
	}), err
}
