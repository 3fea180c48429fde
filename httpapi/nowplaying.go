package httpapi

import (
	"strings"
	"time"

	"github.com/tuneping/tuneping/search"
)

type nowPlayingSearchInput struct {
	Q             string `query:"q" required:"true" minLength:"2" maxLength:"120" doc:"Words in any order; the last may be a prefix."`
	MaxAgeSeconds int    `query:"max_age_seconds" minimum:"30" maximum:"900" doc:"Only titles seen this recently. Without it, all that are not stale."`
	Country       string `query:"country" pattern:"^[A-Za-z]{2}$" patternDescription:"a country code such as DE"`
	Limit         int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

type onAirRows struct {
	Data      []Row `json:"data" nullable:"false"`
	Truncated bool  `json:"truncated" doc:"More stations matched than the limit."`
}

func (s *server) searchNowPlaying(in *nowPlayingSearchInput) (*answer[onAirRows], error) {
	if err := needText(in.Q); err != nil {
		return nil, err
	}
	plays, truncated, err := s.Search.OnAir(search.OnAirQuery{
		Text: in.Q, Country: in.Country, MaxAge: time.Duration(in.MaxAgeSeconds) * time.Second, Limit: in.Limit,
	})
	return &answer[onAirRows]{onAirRows{newRows(plays), truncated}}, err
}

func needText(q string) error {
	if strings.TrimSpace(q) == "" {
		return badParameter("q", "expected more than spaces")
	}
	return nil
}

type nowPlaying struct {
	Row
	IsStale bool `json:"is_stale" doc:"The title was not confirmed lately, and may be over."`
}

func (s *server) getNowPlaying(in *idInput) (*answer[single[nowPlaying]], error) {
	st, err := s.station(in.ID)
	if err != nil {
		return nil, err
	}
	plays, err := s.Store.NowPlaying(st.Num)
	if err != nil {
		return nil, err
	}
	if len(plays) == 0 {
		return nil, noTitleYet()
	}
	return one(nowPlaying{NewRow(&plays[0]), plays[0].Stale(time.Now())}), nil
}
