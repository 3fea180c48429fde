package httpapi_test

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/store"
)

func TestShapes(t *testing.T) {
	s := newSite(t)
	st := s.add(store.Details{ID: "a", Name: "A & <B>", Country: "DE", Codec: "MP3", Bitrate: 128, Homepage: "https://a.example/"})
	s.read(st, march(1, 12, 0), store.Title{Raw: "Caf\xe9", Text: "Café", Kind: store.KindAd})
	s.play(st, march(1, 12, 1), "Queen - Innuendo")
	s.play(st, march(1, 12, 2), "Queen - Innuendo")
	found := get[[]httpapi.Track](s, "/v1/tracks/search?q=innu").Data[0]

	station := `{"id":"a","name":"A & <B>","country":"DE","codec":"MP3","bitrate":128,"is_hls":false,` +
		`"stream_url":"http://radio.example/a","homepage":"https://a.example/","tags":[]}`
	track := `{"id":"` + found.ID + `","title":"Innuendo","artist_credit":"Queen","artist_id":"` + found.ArtistID + `","mbid":null,"plays":1}`
	song := `{"station":` + station + `,"raw_title":"Queen - Innuendo","artist":"Queen","title":"Innuendo","track":` + track +
		`,"classification":"song","confidence":"high","started_at":"2024-03-01T12:00:30Z","start_uncertainty_seconds":30,` +
		`"observed_at":"2024-03-01T12:01:00Z","confirmed_at":"2024-03-01T12:02:00Z","method":"icy","poll_interval_seconds":60`
	advert := `{"station":` + station + `,"raw_title":"Café","raw_title_base64":"Q2Fm6Q==","artist":null,"title":null,"track":null,` +
		`"classification":"ad","confidence":"low","started_at":"2024-03-01T12:00:00Z","start_uncertainty_seconds":null,` +
		`"observed_at":"2024-03-01T12:00:00Z","confirmed_at":"2024-03-01T12:00:00Z"}`
	for path, want := range map[string]string{
		"/v1/stations":                         `{"data":[` + station + `]}`,
		"/v1/stations/a":                       `{"data":` + station + `}`,
		"/v1/stations/a/now-playing":           `{"data":` + song + `,"is_stale":true}}`,
		"/v1/stations/a/history":               `{"data":[` + song + `},` + advert + `]}`,
		"/v1/tracks/search?q=queen":            `{"data":[` + track + `]}`,
		"/v1/tracks/" + found.ID:               `{"data":` + track + `}`,
		"/v1/tracks/" + found.ID + "/plays":    `{"data":[` + song + `}]}`,
		"/v1/now-playing/search?q=queen":       `{"data":[],"truncated":false}`,
		"/v1/stations?q=nothing":               `{"data":[]}`,
		"/v1/tracks/search?q=%22%2A%3A;%FF%00": `{"data":[]}`,
		"/v1/stations/a/history?to=2020-01-01": `{"data":[]}`,
		"/healthz":                             `{"data":{"status":"ok","version":"1.2.3"}}`,
	} {
		s.expect(path, s.get(path), want)
		s.checkAgainstOpenAPI(path)
	}
}

func TestNowPlayingSearch(t *testing.T) {
	s := newSite(t)
	s.play(s.add(store.Details{ID: "a", Country: "DE"}), time.Now(), "Beyoncé - Halo")
	s.play(s.add(store.Details{ID: "b", Country: "FR"}), time.Now().Add(-90*time.Second), "Texas - Halo")
	for query, want := range map[string]string{
		"q=halo": "a b false", "q=halo&limit=1": "a true", "q=halo&country=fr": "b false", "q=halo&max_age_seconds=30": "a false",
		"q=halo+beyonce": "a false", "q=" + strings.Repeat("%D0%B6", 120): "false",
	} {
		answer, got := get[[]httpapi.Row](s, "/v1/now-playing/search?"+query), ""
		for _, row := range answer.Data {
			got += row.Station.ID + " "
		}
		s.expect(query, fmt.Sprint(got, answer.Truncated), want)
	}
	s.checkAgainstOpenAPI("/v1/now-playing/search?q=halo")
	if body := s.get("/v1/stations/a/now-playing"); !strings.Contains(body, `"is_stale":false`) {
		t.Error(body)
	}
}

func TestStationList(t *testing.T) {
	s := newSite(t)
	s.play(s.add(store.Details{ID: "a", Name: "Jazz One", Country: "DE", Votes: 1}), time.Now(), "A - B")
	s.add(store.Details{ID: "b", Name: "Jazz Two", Tags: []string{"swing"}, Votes: 2})
	s.add(store.Details{ID: "c", Name: "Rock", Country: "DE"})
	for query, want := range map[string]string{
		"": "bac", "q=jazz": "ba", "country=de": "ac", "tag=Swing": "b", "has_now_playing=true": "a", "has_now_playing=false": "bc",
	} {
		got := ""
		for cursor, more := "", true; more; more = cursor != "" {
			page := get[[]httpapi.Station](s, "/v1/stations?limit=1&cursor="+cursor+"&"+query)
			got, cursor = got+page.Data[0].ID, page.NextCursor
		}
		s.expect(query, got, want)
	}
}

func TestHistoryWindows(t *testing.T) {
	s := newSite(t)
	st := s.add(store.Details{ID: "a"})
	for i, at := range []time.Time{march(1, 23, 59), march(2, 0, 0), march(2, 23, 59), march(3, 0, 0)} {
		s.play(st, at, fmt.Sprint("A - ", i%3))
	}
	for query, want := range map[string]string{
		"limit=1":                               "A - 0, A - 2, A - 1, A - 0",
		"limit=1&from=2024-03-02&to=2024-03-02": "A - 2, A - 1",
		"to=2024-03-02T00:00:00Z":               "A - 1, A - 0",
		"to=2024-03-02t00:00:00.5z":             "A - 1, A - 0",
		"to=2024-03-02%2000:00:00Z":             "A - 1, A - 0",
		"from=2024-03-03T01:00:00%2B01:00":      "A - 0",
		"from=2024-03-03T01:00:00+01:00":        "A - 0",
		"from=9999-12-31":                       "",
	} {
		s.expect(query, s.titles("/v1/stations/a/history?"+query), want)
	}
	plays := "/v1/tracks/" + get[httpapi.Row](s, "/v1/stations/a/now-playing").Data.Track.ID + "/plays"
	s.expect("a track", s.titles(plays+"?limit=1"), "A - 0, A - 0")
	s.expect("a track's day", s.titles(plays+"?to=2024-03-01"), "A - 0")
}

func TestAnOptedOutStationLooksUnknown(t *testing.T) {
	s := newSite(t)
	s.play(s.add(store.Details{ID: "a", Name: "Secret"}), time.Now(), "Secret - Song")
	track := get[httpapi.Row](s, "/v1/stations/a/now-playing").Data.Track.ID
	paths := []string{
		"/v1/now-playing/search?q=secret", "/v1/stations", "/v1/stations?q=secret", "/v1/stations/a", "/v1/stations/a/now-playing",
		"/v1/stations/a/history", "/v1/stations/a/history?format=csv", "/v1/tracks/search?q=secret",
		"/v1/tracks/" + track, "/v1/tracks/" + track + "/plays", "/v1/tracks/" + track + "/plays?format=csv",
	}
	for _, path := range paths {
		if r := s.do(http.MethodGet, path); !strings.Contains(r.body, "Secret") {
			t.Errorf("%s before the opt-out: %+v", path, r)
		}
	}
	_, err := s.store.Exclude(store.Exclusion{Scope: store.ScopeStation, Target: "a", Cause: store.CauseAdmin})
	s.must(err)
	empty := newSite(t)
	for _, path := range append(paths, "/v1/stations/a/history?cursor=x", "/v1/stations/a/history?from=x") {
		other := strings.NewReplacer("/stations/a", "/stations/other", track, "0123").Replace(path)
		if got, want := s.do(http.MethodGet, path), empty.do(http.MethodGet, other); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", path, got, want)
		}
	}
}
