package wishlist_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

func TestAWishMatchesEverySpellingAndNoOtherSong(t *testing.T) {
	type n = wishlist.NewWish
	for _, c := range []struct {
		wish    n
		yes, no string
	}{
		{n{Text: "Queen"}, "QUEEN - Kiln|Queen & Wren - Tide|Wren feat. Queen - Moss|Wren - Queen", "Queens of the Stone Age - Kiln|Queen Latifah - Kiln|Wren - Dancing Queen"},
		{n{Artist: "Queen"}, "Wren - Moss (feat. Queen)", "Wren - Queen|Queensrÿche - Kiln|ADBREAK_1 Queen"},
		{n{Text: "Brüme - Café Vide"}, "BRUME - CAFE VIDE (Radio Edit)|BrÃ¼me - CafÃ© vide [2lKs]|Brüme ft. Wren - Café vide|Café vide - Brüme|Brume Cafe Vide",
			"Wren - Café Vide|Brüme - Café Vide II|Brüme - Café|Brüme - Café Vide (Live)"},
		{n{Text: "back in black acdc"}, "AC/DC - Back In Black|AC DC - Back in Black - 2003 Remaster", "AC/DC - Black Ice|Wren - Back In Black"},
		{n{Text: "help by the beatles"}, "Beatles - Help!|Beatles, The - HELP", "The Beatles - Helter Skelter"},
		{n{Text: "simon and garfunkel the boxer"}, "Simon & Garfunkel - The Boxer", "Simon & Garfunkel - The Box"},
		{n{Text: "pink so what"}, "P!nk - So What", "Pink Floyd - So What"},
		{n{Artist: "Wren, Oska Tern", Title: "Kiln - Remastered 2011"}, "Wren - Kiln|Wren x Oska Tern - KILN|Wren - Kiln (feat. Oska Tern)", "Wren - Kilns|Oska - Kiln"},
		{n{Text: "Кино - Группа крови"}, "КИНО - ГРУППА КРОВИ", "Кино - Звезда"},
		{n{Text: "安開 紙の船"}, "安開 - 紙の船", "安開 - 紙"},
		{n{Text: "The The"}, "The The - Kiln", "The Who - Kiln"},
	} {
		simulate(t, func(w *world) {
			st, o := w.station("a", ""), w.list("mine", noCooldown())
			w.play("Wren - Moss", st) // so that its spelling has no guest
			_, err := o.Add(c.wish)
			w.must(err)
			time.Sleep(time.Second)
			w.take()
			for want, titles := range []string{c.no, c.yes} {
				for raw := range strings.SplitSeq(titles, "|") {
					w.play(raw, st)
					expect(t, fmt.Sprintf("alerts for %+v by %q", c.wish, raw), len(w.take()), want)
				}
			}
		})
	}
}

func TestAWishCanBeLimitedToPlaces(t *testing.T) {
	simulate(t, func(w *world) {
		de, fr, is, twin := w.station("de", "DE"), w.station("fr", "FR"), w.station("is", "IS"), w.station("is+twin", "AT")
		_, err := w.list("mine", noCooldown()).Add(wishlist.NewWish{Text: "Wren", Countries: []string{"de", "AT"}, Stations: []string{"fr"}})
		w.must(err)
		w.play("Wren - Kiln", de, fr, is, twin)
		var heard []string
		for _, r := range w.take() {
			heard = append(heard, r.Data.Text[strings.LastIndex(r.Data.Text, " "):])
		}
		expect(t, "stations", strings.Join(heard, ""), " de. fr. is+twin.")
	})
}

func TestOneAlertAPlayAcrossWishesDuplicatesAndRestarts(t *testing.T) {
	simulate(t, func(w *world) {
		a, twin := w.station("a", ""), w.station("a+twin", "")
		w.list("mine", noCooldown(), "Wren", "Wren - Kiln", "WREN - KILN (Radio Edit)")
		expect(t, "wishes", len(w.mine().Wishes), 2)
		w.play("Wren - Tide's End", a)
		w.take()
		time.Sleep(29 * time.Second)
		w.play("Wren - Kiln", a, twin)
		w.restart()
		w.play("Wren - Kiln", a, twin)
		got := w.take()
		if expect(t, "alerts", len(got), 1); len(got) == 1 {
			expect(t, "the alert", got[0].Type+": "+got[0].Data.Text, "wish.playing: Wren - Kiln. Started 15 seconds ago on Radio a.")
		}
	})
}

func TestAHitOnManyStationsRestsAndIsCappedAndKeepsQuietHours(t *testing.T) {
	simulate(t, func(w *world) {
		var stations []*store.Station
		for i := range 200 {
			stations = append(stations, w.station(fmt.Sprint("s", i), ""))
		}
		w.list("plain", wishlist.Change{}, "Wren - Hit")
		w.list("capped", wishlist.Change{DailyCap: new(3), CooldownMinutes: new(0)}, "Wren - Hit")
		w.list("quiet", wishlist.Change{QuietFrom: new("22:00"), QuietUntil: new("7:00"), TimeZone: new("Asia/Tokyo")}, "Wren - Hit")
		hours := map[string]string{}
		for half := range 50 {
			w.play("Wren - Hit", stations...)
			w.play("Wren - Other", stations...)
			for _, r := range w.take() {
				hours[r.url] += fmt.Sprint(" ", float64(half)/2)
			}
			if time.Sleep(30 * time.Minute); half%16 == 0 {
				w.restart()
			}
		}
		expect(t, "plain", len(strings.Fields(hours["http://plain.example/"])), 25)
		expect(t, "capped", hours["http://capped.example/"], " 0 0 0 24 24 24")
		expect(t, "quiet from 13:00 to 22:00 UTC", hours["http://quiet.example/"], " 0 1 2 3 4 5 6 7 8 9 10 11 12 22 23 24")
	})
}

func TestAnOptedOutStationIsInNoAlertOrExport(t *testing.T) {
	simulate(t, func(w *world) {
		gone, o := w.station("gone", ""), w.list("mine", noCooldown())
		_, err := o.Add(wishlist.NewWish{Text: "Wren", Stations: []string{"gone"}})
		w.must(err)
		w.must(o.Follow("gone", true))
		w.answering(status(503))
		w.play("Wren - Kiln", gone)
		shown := func() string {
			alerts, err := o.Alerts(0)
			w.must(err)
			return fmt.Sprint(len(alerts), len(w.take()), strings.Count(fmt.Sprint(w.mine()), "gone"))
		}
		expect(t, "before", shown(), "1 1 3")
		_, err = w.store.Exclude(store.Exclusion{Scope: store.ScopeHost, Target: "gone.example", Cause: store.CauseAdmin})
		w.must(err)
		time.Sleep(time.Minute)
		expect(t, "after", shown(), "0 0 0")
		expect(t, "wishes that would look unlimited", len(w.mine().Wishes), 0)
	})
}

func TestPreviewAndBestStations(t *testing.T) {
	w := newWorld(t)
	de, fr := w.station("de", "DE"), w.station("fr", "FR")
	for i, p := range []struct {
		st  *store.Station
		raw string
	}{
		{de, "Queen - Too Old"}, {de, "Queen - Kiln"}, {de, "Queens of the Stone Age - Kiln"}, {de, "QUEEN - KILN"}, {de, "Wren feat. Queen - Tide"},
		{fr, "Queen - Kiln"}, {fr, "Oska - Moss"},
	} {
		ago := time.Duration(10-i)*time.Hour + time.Duration(max(1-i, 0))*7*24*time.Hour
		w.store.Record(store.Reading{Station: p.st.Num, At: time.Now().Add(-ago), Title: parse(p.st, p.raw, false)})
	}
	w.must(w.store.Flush())
	for want, n := range map[string]wishlist.NewWish{
		"4 2": {Text: "queen"}, "3 2": {Text: "kiln queen"}, "1 1": {Artist: "Queen", Countries: []string{"FR"}}, "0 0": {Text: "Queen - Unheard"},
	} {
		wish, err := w.Interpret(n)
		w.must(err)
		a, err := w.Preview(&wish)
		w.must(err)
		expect(t, wish.Text, fmt.Sprint(a.Plays, len(a.Stations)), want)
	}
	fits, err := w.list("mine", noCooldown(), "Queen", "Oska - Moss").BestStations(5)
	w.must(err)
	expect(t, "ranking", fmt.Sprint(fits[0].Station.ID, fits[0].Wishes, fits[0].Plays, fits[1].Station.ID, fits[1].Wishes, fits[1].Plays), "fr2 2de1 3")
}

func TestAGuestIsFoundWhateverTheTrackCredits(t *testing.T) {
	simulate(t, func(w *world) {
		st := w.station("a", "")
		w.list("mine", noCooldown(), "Tern")
		w.play("Wren feat. Oska - Moss", st)
		w.play("Wren feat. Tern - Moss", st)
		expect(t, "alerts", len(w.take()), 1)
	})
}

func TestAStreamThatIsListedAgainMidSongAlertsOnce(t *testing.T) {
	simulate(t, func(w *world) {
		a := w.station("a", "DE")
		w.list("all", noCooldown(), "Wren")
		_, err := w.list("austria", noCooldown()).Add(wishlist.NewWish{Text: "Wren", Countries: []string{"AT"}})
		w.must(err)
		w.play("Wren - Kiln", a)
		w.play("Wren - Kiln", a, w.station("a+twin", "AT"))
		var to string
		for _, r := range w.take() {
			to += r.url
		}
		expect(t, "alerts", to, "http://all.example/http://austria.example/")
	})
}
