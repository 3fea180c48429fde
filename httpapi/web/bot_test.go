package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/httpapi/web"
	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/optout/robots"
	"github.com/tuneping/tuneping/poller/policy"
)

func languages() []string { return []string{"en", "it", "ja", "ko", "tr"} }

func TestBotPageGivesTheWaysOutFirstAndThenTheRest(t *testing.T) {
	w := newWorld(t)
	want := []string{"opt-out", "self-service", "facts", "requests", "backoff", "rules", "verify", "kept", "contacts", "changes"}
	for _, lang := range languages() {
		p := w.get("/bot?lang=" + lang).ok()
		var sections []string
		for _, section := range p.all("section") {
			sections = append(sections, section.attr("id"))
		}
		if !slices.Equal(sections, want) {
			t.Errorf("%s has the sections %q, want %q", lang, sections, want)
		}
		p.first("#opt-out").says("User-agent: TunepingBot Disallow: /", "User-agent: *", "X-Robots-Tag: TunepingBot: noindex", "401", "403").
			says("Opt-out").linksTo("mailto:radio@tunes.example?subject=Opt-out")
		p.first("#requests").says("/robots.txt", "Icy-MetaData: 1", "HLS", "?mount=", "/status-json.xsl", "laut.fm", "FIN")
		p.first("#contacts").linksTo("mailto:radio@tunes.example", "mailto:abuse@tunes.example", "/privacy", "/imprint")
		p.first("#changes").says("1.2.3")
		p.omits("{{", "<no value>")
	}
}

func TestBotPageStatesThePromisedNumbers(t *testing.T) {
	w := newWorld(t)
	w.get("/bot").ok().says(
		"within 24 hours", "counts as no file", "after 20 hours",
		"Every 20 seconds", "Every 60 seconds", "Every 30 seconds", "at most 50", "Every 5 minutes", "for 30 minutes", "up to 10%",
		"At most 2 at a time", "5 seconds to connect, 10 seconds in all, and at most 5 redirects",
		"again every 12 hours", "opened only every 12 hours", "newest segment, at most 32 KB", "at most 3 URLs", "miss for 7 days", "16,000 bytes a minute",
		"at most 26 KB on the wire", "38 MB a day", "short listener session", "log counts more bytes than went on the wire",
		"429 or 503", "waits 60 seconds", "up to 24 hours", "After 7 days", "5 times in a row", "for 60 minutes",
		"kept for 7 days", "totals for 30 days", "made by a language model; the English text is binding")
	w.get("/bot?lang=it").says("entro 24 ore", "Ogni 20 secondi", "16.000 byte", "30 giorni")
	w.get("/bot?lang=ja").says("24時間以内", "20秒ごと", "16,000バイト", "30日間")
	w.get("/bot?lang=ko").says("24시간 이내", "20초마다", "16,000바이트", "30일")
	w.get("/bot?lang=tr").says("24 saat içinde", "20 saniye arayla", "%10", "16.000 bayt", "30 gün")
}

func TestBotPageListsEveryBusyAnswer(t *testing.T) {
	w := newWorld(t)
	for _, lang := range languages() {
		rows := w.get("/bot?lang=" + lang).first("tbody").all("tr")
		if len(rows) != len(refusal.BusyAnswers()) {
			t.Fatalf("%s lists %d answers, want %d", lang, len(rows), len(refusal.BusyAnswers()))
		}
		for i, a := range refusal.BusyAnswers() {
			rows[i].says(a.Server, fmt.Sprint(a.Status), a.Header, a.Words)
		}
	}
}

func TestTheLinesToPasteDoOptOut(t *testing.T) {
	paste := newWorld(t).get("/bot").all(".paste")
	file := paste[0].first("code").root.FirstChild.Data
	rules := robots.Parse([]byte(file), policy.RobotsToken)
	if allowed, _ := rules.Check("/live"); allowed || rules.BareDefault() {
		t.Errorf("%q does not opt out", file)
	}
	name, value, _ := strings.Cut(paste[1].text(), ": ")
	if _, found := refusal.NoIndex(http.Header{name: {value}}, policy.RobotsToken, time.Now()); !found {
		t.Errorf("%s: %s does not opt out", name, value)
	}
}

func TestBotPageNamesThisInstanceAndNoOther(t *testing.T) {
	w := newWorld(t)
	for _, lang := range languages() {
		p := w.get("/bot?lang=" + lang).ok()
		p.first("#verify").says("TunepingBot/1.2.3 (+https://tunes.example/bot)", "192.0.2.10", "2001:db8::10", "198.51.100.7", "bot.tunes.example").
			linksTo("/bot/ips.json")
		p.first("#verify").first(".notice").says("198.51.100.7").omits("2001:db8::10")
		p.first("#contacts").says("Example Radio Club")
	}
	for _, path := range []string{"/", "/bot", "/bot?lang=it", "/bot?lang=ja", "/bot?lang=ko", "/bot?lang=tr", "/privacy", "/imprint"} {
		if strings.Contains(strings.ToLower(w.get(path).ok().body), "tuneping.com") {
			t.Errorf("%s names another instance", path)
		}
	}
}

func TestAnInstanceWithoutDetailsSaysSo(t *testing.T) {
	w := newWorldOf(t, web.Instance{Version: "dev", UserAgent: policy.UserAgent("dev", "", "")})
	w.get("/bot").ok().says("has published no e-mail address", "TunepingBot/dev", "no fixed addresses", "No address is published").
		omits("reverse DNS", "is run by", "A change is announced")
	w.get("/imprint").ok().says("No name is published", "No address is published")
	w.get("/privacy").ok().says("has not published a name", "No contact address is published")
	for _, path := range []string{"/bot", "/bot?lang=ja", "/privacy", "/imprint"} {
		if strings.Contains(w.get(path).body, "mailto:") {
			t.Errorf("%s links to an empty address", path)
		}
	}

	newWorldOf(t, web.Instance{Contact: "me@tunes.example"}).get("/imprint").says("Abuse", "me@tunes.example")
}

func TestPrivacyAndImprintHaveTheInstancesDetails(t *testing.T) {
	w := newWorld(t)
	w.get("/privacy").ok().says("one cookie", "30 days after it is settled", "7 days", "30 days", "Example Radio Club").
		linksTo("mailto:radio@tunes.example")
	w.get("/imprint").ok().says("Example Radio Club", "https://tunes.example", "1.2.3").
		linksTo("mailto:radio@tunes.example", "mailto:abuse@tunes.example")
}

func TestBotPageChoosesItsLanguage(t *testing.T) {
	w := newWorld(t)
	headings := map[string]string{"en": "How to opt out", "it": "Come farsi escludere", "ja": "オプトアウトの方法", "ko": "수집을 거부하는 방법", "tr": "Kapsam dışı kalmanın yolları"}
	for _, c := range []struct{ query, accept, want string }{
		{"", "", "en"},
		{"", "it-CH,it;q=0.9,en;q=0.5", "it"},
		{"", "ja-JP", "ja"},
		{"", "de, ko;q=0.8, en;q=0.3", "ko"},
		{"", "en;q=0.2, TR", "tr"},
		{"", "fr-FR", "en"},
		{"", ";;;q=x", "en"},
		{"?lang=en", "ja", "en"},
		{"?lang=KO", "it", "ko"},
		{"?lang=xx", "tr", "tr"},
		{"?lang=%3Cb%3E", "it", "it"},
	} {
		p := w.get("/bot"+c.query, "Accept-Language", c.accept).ok().says(headings[c.want]).
			hasHeader("Content-Language", c.want).hasHeader("Vary", "Accept-Language")
		if got := p.first("html").attr("lang"); got != c.want {
			t.Errorf("%+v: the page's lang is %q", c, got)
		}
		for _, lang := range languages() {
			p.first(".languages").linksTo("/bot?lang=" + lang)
		}
	}
}

func TestNearMissesLeadToTheBotPage(t *testing.T) {
	w := newWorld(t)
	for _, path := range []string{"/bot)", "/bot%29", "/bot/", "/bot/recheck", "/bot/opt-out"} {
		w.get(path+"?lang=ja").is(http.StatusFound).hasHeader("Location", "/bot?lang=ja")
	}
}
