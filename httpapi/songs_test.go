package httpapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/store"
)

// withSongs has "Wren - Kiln" on two stations and "Wren - Tide" twice on one, and returns the first.
func withSongs(t *testing.T) (*site, httpapi.Track) {
	s, now := newSite(t), time.Now()
	de, fr := s.add(store.Details{ID: "de", Country: "DE"}), s.add(store.Details{ID: "fr", Country: "FR"})
	s.play(de, now.Add(-72*time.Hour), "Wren - Tide")
	s.play(de, now.Add(-48*time.Hour), "news")
	s.play(de, now.Add(-47*time.Hour), "Wren - Tide")
	s.play(de, now, "Wren - Kiln")
	s.play(fr, now, "Wren - Kiln")
	return s, *get[httpapi.Row](s, "/v1/stations/fr/now-playing").Data.Track
}

func TestCharts(t *testing.T) {
	s, _ := withSongs(t)
	chart := func(path string) (lines string) {
		for _, e := range get[[]struct {
			httpapi.Standing
			Track  httpapi.Track
			Artist httpapi.Artist
		}](s, path).Data {
			lines += fmt.Sprint(e.Standing, e.Track.Title, e.Artist.Name)
		}
		return lines
	}
	s.expect("tracks", chart("/v1/charts/tracks"), "{1 2 2 [{DE} {FR}]}Kiln{2 2 1 [{DE}]}Tide")
	s.expect("a day", chart("/v1/charts/tracks?days=1"), "{1 2 2 [{DE} {FR}]}Kiln")
	s.expect("a country", chart("/v1/charts/tracks?country=de&limit=1"), "{1 2 1 [{DE}]}Tide")
	s.expect("artists", chart("/v1/charts/artists"), "{1 4 2 [{DE} {FR}]}Wren")
	if body := s.get("/v1/charts/tracks?country=is&days=3"); !strings.HasPrefix(body, `{"country":"IS","days":3,`) || !strings.HasSuffix(body, `"data":[]}`) {
		t.Error(body)
	}
	s.problem(http.MethodGet, "/v1/charts/tracks?days=91", http.StatusBadRequest, "invalid_parameter")
}

func TestArtistsAndStatistics(t *testing.T) {
	s, kiln := withSongs(t)
	artist := get[struct {
		httpapi.Artist
		Tracks []httpapi.Track
	}](s, "/v1/artists/"+kiln.ArtistID+"?limit=1").Data
	s.expect("artist", fmt.Sprint(artist.Name, artist.Plays, artist.TrackCount, len(artist.Tracks)), "Wren4 2 1")
	type stats struct {
		Plays      int
		Repeats    float64               `json:"repeat_share"`
		Stations   int                   `json:"station_count"`
		ByDay      []struct{ Plays int } `json:"plays_by_day"`
		FirstHeard time.Time             `json:"first_heard_at"`
		MostPlayed []struct{ Plays int } `json:"most_played"`
	}
	track := get[stats](s, "/v1/tracks/"+kiln.ID+"/stats?days=5&tz=Asia/Tokyo").Data
	s.expect("track", fmt.Sprint(track.Plays, track.Stations, len(track.ByDay), time.Since(track.FirstHeard).Round(time.Hour)), "2 2 5 0s")
	all := get[stats](s, "/v1/artists/"+kiln.ArtistID+"/stats").Data
	s.expect("all of the artist", fmt.Sprint(all.Plays, time.Since(all.FirstHeard).Round(time.Hour)), "4 72h0m0s")
	station := get[stats](s, "/v1/stations/de/stats").Data
	s.expect("station", fmt.Sprint(station.Plays, station.Repeats, station.MostPlayed), "4 0.333 [{2} {1}]")
	for _, zone := range []string{"Mars/Olympus", "Local", "../../etc/passwd"} {
		s.problem(http.MethodGet, "/v1/stations/de/stats?tz="+zone, http.StatusBadRequest, "invalid_parameter")
	}
	s.problem(http.MethodGet, "/v1/artists/0123", http.StatusNotFound, "not_found")
}

func TestEveryReadFitsTheOpenAPIDocument(t *testing.T) {
	s, kiln := withSongs(t)
	s.must(s.store.PutMatches([]store.Match{{Track: 1, MBID: "0b8e6d3c-1111-4222-8333-444455556666"}}))
	ids := strings.NewReplacer("stations/{id}", "stations/de", "tracks/{id}", "tracks/"+kiln.ID, "artists/{id}", "artists/"+kiln.ArtistID)
	for route := range s.openAPI().Paths {
		if route == "/v1/events" || strings.HasPrefix(route, "/v1/wishlists") { // their own tests check these
			continue
		}
		path := ids.Replace(route)
		if strings.HasSuffix(route, "/search") {
			path += "?q=wren"
		}
		if strings.Contains(s.get(path), `"data":[]`) {
			t.Errorf("%s is empty, and so proves nothing", path)
		}
		s.checkAgainstOpenAPI(path)
		s.checkAgainstOpenAPI(strings.ReplaceAll(route, "{id}", "unknown") + "?limit=-1")
	}
}
