package store

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// ago is a play that began so many seconds before now.
func ago(st *Station, seconds int, text string) PastPlay {
	return PastPlay{Station: st.Num, First: uint32(time.Now().Unix()) - uint32(seconds), Raw: text}
}

func (f *fixture) addIn(country, id string) *Station {
	return f.put(Details{ID: id, Country: country, URL: f.url("http://" + id + ".example/")}).Station
}

func (f *fixture) chart(q ChartQuery) string {
	f.t.Helper()
	q.Limit = MaxChartLength
	entries, _, err := f.Chart(f.t.Context(), q)
	f.check(err)
	var lines []string
	for _, e := range entries {
		var name string
		if q.Artists {
			name = e.Artist.Name
		} else {
			name = e.Track.Name
		}
		lines = append(lines, fmt.Sprint(name, " ", e.Stations, e.Plays, e.Countries))
	}
	return strings.Join(lines, ", ")
}

func TestOneStationLoopingOneSongCannotTopAChart(t *testing.T) {
	f := newFixture(t)
	looper, de, fr := f.addIn("DE", "looper"), f.addIn("DE", "de"), f.addIn("FR", "fr")
	twin := f.put(Details{ID: "twin", Country: "DE", URL: looper.URL}).Station
	plays := []PastPlay{
		ago(de, 100, "A - Hit"), ago(fr, 100, "A - Hit"), ago(de, 200, "B - Once"), ago(de, 300, "advert"),
		ago(fr, 3*day, "B - Old"), ago(fr, 3*day+2*hour, "B - Old"), ago(fr, 9*day, "B - Too old"),
	}
	for i := range 300 {
		plays = append(plays, ago(looper, 10+200*i, "L - Loop"), ago(twin, 10+200*i, "L - Loop"))
	}
	f.importPast(plays...)
	expect(t, "the week", f.chart(ChartQuery{Days: 7}), "Hit 2 2 [DE FR], Old 1 2 [FR], Once 1 1 [DE], Loop 1 300 [DE]")
	expect(t, "the day", f.chart(ChartQuery{Days: 1}), "Hit 2 2 [DE FR], Once 1 1 [DE], Loop 1 300 [DE]")
	expect(t, "one country", f.chart(ChartQuery{Days: 7, Country: "fr"}), "Old 1 2 [FR], Hit 1 1 [FR]")
	expect(t, "artists", f.chart(ChartQuery{Days: 7, Artists: true}), "B 2 3 [DE FR], A 2 2 [DE FR], L 1 300 [DE]")
	f.Record(Reading{Station: fr.Num, At: time.Now(), Title: song("B - Once")})
	f.check(f.Flush())
	f.charts.kept.Purge() // on a slow machine it would rest
	expect(t, "with the log", f.chart(ChartQuery{Days: 1, Country: "FR"}), "Once 1 1 [FR], Hit 1 1 [FR]")
}

// A chart that is too costly to make again is mended, and must then be the one that a new pass gives.
func TestAKeptChartLosesAnOptedOutStationAtOnce(t *testing.T) {
	random, f := rand.New(rand.NewPCG(3, 3)), newFixture(t)
	var plays []PastPlay
	for i := range 12 {
		st := f.addIn([]string{"DE", "FR", ""}[i%3], fmt.Sprint("s", i))
		for at := 60; at < day; at += 1 + random.IntN(900) {
			plays = append(plays, ago(st, at, fmt.Sprint("A", random.IntN(9), " - ", random.IntN(2+i))))
		}
	}
	f.importPast(plays...)
	all := func() string {
		return f.chart(ChartQuery{Days: 2}) + f.chart(ChartQuery{Days: 2, Country: "FR"}) + f.chart(ChartQuery{Days: 2, Artists: true})
	}
	for _, host := range []string{"s1.example", "s11.example", "s0.example"} {
		before := all()
		for _, c := range f.charts.kept.Values() {
			c.took = time.Hour
		}
		out := f.exclude(ScopeHost, host)
		if host == "s0.example" {
			_, err := f.Purge(out)
			f.check(err)
		}
		mended := all()
		f.charts.kept.Purge()
		if expect(t, "after "+host, mended, all()); mended == before {
			t.Error("the opt-out changed nothing")
		}
	}
}

func TestStatistics(t *testing.T) {
	f := newFixture(t)
	de, fr, gone := f.addIn("DE", "de"), f.addIn("FR", "fr"), f.addIn("IS", "gone")
	twin := f.put(Details{ID: "twin", Country: "AT", URL: de.URL}).Station
	zone := time.FixedZone("", 5*hour+1800)
	period := Period{Days: 3, Zone: zone}
	at := func(st *Station, dayOfPeriod, second int, text string) PastPlay {
		return PastPlay{Station: st.Num, First: uint32(period.midnights()[dayOfPeriod].Unix() + int64(second)), Raw: text}
	}
	f.importPast(at(de, 0, -1, "A - Hit"), at(de, 0, 0, "A - Hit"), at(de, 1, -1, "a - hit"), at(twin, 1, -1, "A - Hit"), at(fr, 1, 0, "A - Hit"),
		at(de, 1, 5, "A - Other"), at(de, 1, 9, "news"), at(gone, 0, -day, "A - Hit"), at(gone, 1, 0, "A - Hit"))
	f.exclude(ScopeHost, "gone.example")
	hit, _ := f.track("A - Hit")

	a := f.Activity([]TrackNum{hit.Num}, period, nil)
	expect(t, "days", fmt.Sprint(a.Plays, a.Days[0].Plays, a.Days[1].Plays, a.Days[2].Plays, a.Hours[0], a.Hours[23]), "3 2 1 0 2 1")
	expect(t, "places", fmt.Sprint(a.Stations[0].Station.ID, len(a.Stations), a.Countries), "de2 [{DE 2 1} {FR 1 1}]")
	expect(t, "on a duplicate alone", f.Activity([]TrackNum{hit.Num}, period, func(st *Station) bool { return st.Country == "AT" }).Plays, 1)
	first, on := f.FirstHeard(hit.Num)
	expect(t, "first heard", fmt.Sprint(period.midnights()[0].Sub(first), on.ID), "1sde")

	r, err := f.Rotation(de.Num, period, 1)
	f.check(err)
	expect(t, "rotation", fmt.Sprintf("%d %d %d %d %.2f %s %d", r.Plays, r.SongPlays, r.Tracks, r.Artists, r.RepeatShare(), r.MostPlayed[0].Track.Name, r.MostPlayed[0].Plays), "4 3 2 1 0.33 Hit 2")
	artist, _ := f.Artist(hit.ArtistID)
	expect(t, "the artist", fmt.Sprint(artist.Name, artist.Plays, artist.Tracks), "A5 2")
}
