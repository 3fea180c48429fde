package wishlist_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

func status(code int, header ...string) func(*http.Request) (int, http.Header) {
	return func(*http.Request) (int, http.Header) {
		if len(header) > 0 {
			return code, http.Header{header[0]: header[1:]}
		}
		return code, http.Header{}
	}
}

func seconds(got []request) (list string) {
	for _, r := range got {
		if list += fmt.Sprint(" ", r.at.Sub(got[0].at).Round(time.Second).Seconds()); r.id != got[0].id {
			list += "!"
		}
	}
	return list
}

func TestRetriesKeepTheirIdAndStopWhenTheSongIsOver(t *testing.T) {
	simulate(t, func(w *world) {
		st := w.station("a", "")
		w.list("mine", noCooldown(), "Wren")
		w.answering(status(http.StatusFound, "Location", "http://elsewhere.example/"))
		w.play("Wren - Kiln", st)
		time.Sleep(10 * time.Second)
		w.restart()
		time.Sleep(25 * time.Second)
		expect(t, "state", fmt.Sprint(w.mine().Destinations[0].State, w.mine().Destinations[0].Reason), "failingit answered 302 Found")
		w.play("Oska - Next", st)
		time.Sleep(time.Hour)
		expect(t, "attempts", seconds(w.take()), " 0 2 6 14 30")

		w.answering(status(http.StatusTooManyRequests, "Retry-After", "40"))
		w.play("Wren - Tide", st)
		w.answering(nil)
		time.Sleep(time.Hour)
		expect(t, "attempts with Retry-After", seconds(w.take()), " 0 40")
		expect(t, "state at last", w.mine().Destinations[0].State, "on")
	})
}

func TestAStallingDestinationDelaysNobodyAndAStopLosesNothing(t *testing.T) {
	simulate(t, func(w *world) {
		st := w.station("a", "")
		for i := range 50 {
			w.list(fmt.Sprint("slow", i), noCooldown(), "Wren")
		}
		_, err := w.list("slow", noCooldown(), "Wren").AddDestination(w.Context(), webhook("http://quick.example/"))
		w.must(err)
		w.answering(func(r *http.Request) (int, http.Header) {
			if strings.HasPrefix(r.Host, "slow") {
				<-r.Context().Done()
			}
			return http.StatusOK, nil
		})
		w.play("Wren - Kiln", st)
		w.play("Wren - Tide", st)
		expect(t, "at once: each slow one, and the quick one twice", len(w.take()), 51+2)
		w.answering(nil)
		w.restart()
		expect(t, "after a restart", len(w.take()), 2*51)
	})
}

func TestADestinationThatIsGoneIsSwitchedOff(t *testing.T) {
	for code, c := range map[int]struct {
		songs  int
		reason string
	}{410: {1, "it says that it is gone: it answered 410 Gone"}, 500: {9, "no alert has reached it since 2000-01-01: it answered 500 Internal Server Error"}} {
		simulate(t, func(w *world) {
			st := w.station("a", "")
			w.list("mine", noCooldown(), "Wren")
			w.answering(status(code))
			for i := range c.songs {
				expect(t, "off too soon", w.mine().Destinations[0].State == "off", false)
				w.play(fmt.Sprint("Wren - Song ", i), st)
				time.Sleep(3 * time.Hour)
			}
			w.take()
			w.answering(nil)
			w.restart()
			w.play("Wren - Unsent", st)
			d := w.mine().Destinations[0]
			expect(t, "switched off", fmt.Sprint(len(w.take()), d.State, ": ", d.Reason), "0off: "+c.reason)
			o, err := w.Named("mine")
			w.must(err)
			_, err = o.Test(w.Context(), d.ID)
			w.must(err)
			w.play("Wren - Sent", st)
			expect(t, "a test, and an alert", len(w.take()), 2)
		})
	}
}

func (w *world) visitor() (wishlist.Owner, string) {
	o, token, err := w.Create(noCooldown())
	w.must(err)
	return o, token
}

func TestAVisitorsDestinationGetsNoAlertBeforeItIsConfirmed(t *testing.T) {
	simulate(t, func(w *world) {
		st := w.station("a", "")
		o, _ := w.visitor()
		_, err := o.Add(wishlist.NewWish{Text: "Wren"})
		w.must(err)
		d, err := o.AddDestination(w.Context(), webhook("https://hook.example/"))
		w.must(err)
		asked := w.take()
		w.play("Wren - Kiln", st)
		_, wrong := o.Confirm("AAAAAAAA")
		_, untested := o.Test(w.Context(), d.ID)
		expect(t, "before", fmt.Sprint(asked[0].Type, len(w.take()), wrong != nil, untested != nil, d.State), "destination.confirm0 true trueunconfirmed")
		_, err = o.Confirm(" " + strings.ToLower(asked[0].Data.Code))
		w.must(err)
		w.play("Wren - Tide", st)
		expect(t, "after", len(w.take()), 1)

		_, err = w.store.Exclude(store.Exclusion{Scope: store.ScopeHost, Target: "out.example", Cause: store.CauseAdmin})
		w.must(err)
		_, err = o.AddDestination(w.Context(), webhook("https://out.example/"))
		l, _ := o.List()
		expect(t, "a host that opted out", fmt.Sprint(err != nil, len(w.take()), len(l.Destinations)), "true 0 1")
	})
}

func TestCodesCannotFloodAnybody(t *testing.T) {
	for want, url := range map[int]func(int) string{
		3:  func(i int) string { return fmt.Sprintf("https://Victim.example:%d/hook?%d", 1000+i, i) },
		20: func(i int) string { return fmt.Sprintf("https://h%d.victim.example/%d", i, i) },
		60: func(i int) string { return fmt.Sprintf("https://victim%d.example/", i) },
	} {
		simulate(t, func(w *world) {
			for i := range 80 {
				o, _ := w.visitor()
				if _, err := o.AddDestination(w.Context(), webhook(url(i))); (i < want) != (err == nil) || err != nil && !errors.Is(err, wishlist.ErrTooOften) {
					t.Fatalf("%s: %v", url(i), err)
				}
			}
			expect(t, "sent", len(w.take()), want)
		})
	}
}

func TestRenewingADestinationMidSendLosesNoLaterAlert(t *testing.T) {
	simulate(t, func(w *world) {
		st, o := w.station("a", ""), w.list("mine", noCooldown(), "Wren")
		w.answering(func(r *http.Request) (int, http.Header) {
			<-r.Context().Done()
			return 0, nil
		})
		w.play("Wren - Kiln", st)
		_, err := o.AddDestination(w.Context(), webhook("http://mine.example/"))
		w.must(err)
		w.answering(status(http.StatusServiceUnavailable))
		w.play("Wren - Tide", st)
		time.Sleep(20 * time.Second)
		w.take()
		w.answering(nil)
		time.Sleep(time.Minute)
		expect(t, "delivered", len(w.take()), 1)
	})
}
