package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store"
)

const (
	recheckPath = "/bot/recheck"
	requestPath = "/bot/opt-out"
	visitor     = "203.0.113.9"
)

func hostForm(host string) url.Values { return url.Values{"host": {host}} }

func (w *world) requests() []optout.Request {
	w.Helper()
	list, err := w.optOuts.Requests()
	w.must(err)
	return list
}

func (w *world) nothingWasDone() {
	w.Helper()
	if len(w.rechecked) > 0 || len(w.requests()) > 0 {
		w.Errorf("rechecked %q and saved %+v", w.rechecked, w.requests())
	}
}

func TestRecheckTakesHostsAsPeoplePasteThem(t *testing.T) {
	for _, pasted := range []string{"alpha.example", " ALPHA.example. ", "HTTPS://Alpha.Example:8000/live?x=1", "alpha.example:8000/live"} {
		w := newWorld(t)
		w.add(store.Details{ID: "alpha"})
		w.post(visitor, recheckPath, hostForm(pasted)).ok().first("#recheck").first(".notice").
			says("will read robots.txt on alpha.example within 60 seconds")
		if !slices.Equal(w.rechecked, []string{"alpha.example"}) {
			t.Errorf("%q rechecked %q", pasted, w.rechecked)
		}
	}
	newWorld(t).post(visitor, recheckPath, hostForm("bücher.example")).ok().says("We list no station on xn--bcher-kva.example")
}

func TestARequestIsSavedAndAlertsTheAdmin(t *testing.T) {
	w := newWorld(t)
	w.add(store.Details{ID: "alpha"})
	form := url.Values{"host": {"Alpha.example"}, "contact": {"dj@alpha.example"}, "message": {"no <b>thanks</b>\r\nbye"}}
	w.post(visitor, requestPath, form).ok().first("#request").first(".notice").says("request for alpha.example", "20 hours")
	want := optout.Words{Contact: "dj@alpha.example", Message: "no <b>thanks</b>\nbye"}
	if got := w.requests(); len(got) != 1 || got[0].Host != "alpha.example" || got[0].Words != want || len(w.alerts) != 1 {
		t.Errorf("saved %+v and alerted %q", got, w.alerts)
	}
	if again := w.post("203.0.113.10", requestPath, hostForm("alpha.example")).ok(); strings.Contains(again.body, "dj@") {
		t.Error("the next visitor sees the first one's contact")
	}
	if kept := fmt.Sprint(w.log.String(), w.alerts, w.requests()); strings.Contains(kept, visitor) {
		t.Errorf("the visitor's address was kept: %s", kept)
	}
}

func TestFormsAnswerInTheLanguageOfTheirPage(t *testing.T) {
	w := newWorld(t)
	for lang, want := range map[string]string{"it": "Abbiamo ricevuto", "ja": "受け付けました", "ko": "접수했습니다", "tr": "talebinizi aldık"} {
		action := w.get("/bot?lang=" + lang).first("#request").attr("action")
		w.post(visitor, action, hostForm("alpha.example"), "Accept-Language", "en").ok().
			hasHeader("Content-Language", lang).first(".notice").says(want)
	}
	w.post(visitor, recheckPath, hostForm("?"), "Accept-Language", "it").is(http.StatusBadRequest).says("non è un nome host")
}

func TestBadInputIsExplainedAndLosesNothing(t *testing.T) {
	w := newWorld(t)
	for _, host := range []string{"", "two words", `"><script>alert(1)</script>`, "dj@alpha.example", "960e57c5-0601-11e8-ae97-52543be04c81", "\xff"} {
		for _, path := range []string{recheckPath, requestPath} {
			w.post(visitor, path, hostForm(host)).is(http.StatusBadRequest).isInert().first(".failed").says("not a host name")
		}
	}
	form := url.Values{"host": {"co.uk"}, "contact": {`"me"`}, "message": {"</textarea><b>hello"}}
	kept := w.post(visitor, requestPath, form).is(http.StatusBadRequest).isInert().first("#request").says("shared by many unrelated sites")
	kept.first("textarea").says("</textarea><b>hello")
	if inputs := kept.all("input"); inputs[0].attr("value") != "co.uk" || inputs[1].attr("value") != `"me"` {
		t.Errorf("the form now holds %q and %q", inputs[0].attr("value"), inputs[1].attr("value"))
	}
	w.nothingWasDone()
}

func TestFormsHaveASizeLimit(t *testing.T) {
	w := newWorld(t)
	send := func(characters int) page {
		return w.post(visitor, requestPath, url.Values{"host": {"alpha.example"}, "message": {strings.Repeat("𠮷", characters)}})
	}
	send(optout.MaxMessage+1).is(http.StatusBadRequest).says("too long", "2,000 for the message")
	send(100_000).is(http.StatusRequestEntityTooLarge).says("too long")
	w.nothingWasDone()
	send(optout.MaxMessage).ok()
}

func TestFormsFromOtherSitesAreRefused(t *testing.T) {
	w := newWorld(t)
	form := hostForm("alpha.example")
	for _, path := range []string{recheckPath, requestPath} {
		w.post(visitor, path, form, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden).says("came from another site")
		w.post(visitor, path, form, "Origin", "https://other.example").is(http.StatusForbidden)
		w.get(path + "?host=alpha.example").is(http.StatusFound)
	}
	w.nothingWasDone()
	w.post(visitor, requestPath, form, "Sec-Fetch-Site", "same-origin").ok()
	// The request's Host is not the public one, as behind a proxy that rewrites it.
	w.post(visitor, requestPath, form, "Origin", "https://tunes.example").ok()
}
