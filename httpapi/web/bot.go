package web

import (
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/poller/policy"
)

type botView struct {
	locale                          *locale
	Languages                       []*locale
	Token, Subject                  string
	Busy                            []refusal.BusyAnswer
	MaxHost, MaxContact, MaxMessage int
	Recheck, Request                formView
}

func (botView) Page() string { return "bot" }

// Lang is the page's language.
func (v botView) Lang() string { return v.locale.Code }

// T is a message in the page's language.
func (v botView) T(id string) (template.HTML, error) { return v.locale.say(id, nil) }

// Meaning says why a server gives an answer.
func (v botView) Meaning(a refusal.BusyAnswer) (template.HTML, error) {
	return v.T("busy." + strings.ReplaceAll(a.What, " ", "-"))
}

// botPage chooses the language and says so in the headers.
func (s *site) botPage(w http.ResponseWriter, r *http.Request) botView {
	l := s.locales.choose(r)
	w.Header().Add("Vary", "Accept-Language")
	w.Header().Set("Content-Language", l.Code)
	return botView{
		locale: l, Languages: s.locales.all, Token: policy.RobotsToken, Subject: optOutSubject, Busy: refusal.BusyAnswers(),
		MaxHost: optout.MaxHost, MaxContact: optout.MaxContact, MaxMessage: optout.MaxMessage,
	}
}

func (s *site) bot(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, s.botPage(w, r))
}

func (s *site) toBot(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, (&url.URL{Path: s.base + "/bot", RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
}
