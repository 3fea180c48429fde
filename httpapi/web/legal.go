package web

import (
	"net/http"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/policy"
)

type privacyView struct{ KeepRequests, KeepConnections, KeepHourlyTotals string }

func (privacyView) Page() string { return "privacy" }

func (s *site) privacy(w http.ResponseWriter, _ *http.Request) {
	s.render(w, http.StatusOK, privacyView{span(optout.KeepRequests), span(policy.KeepConnections), span(policy.KeepHourlyTotals)})
}

type imprintView struct{}

func (imprintView) Page() string { return "imprint" }

func (s *site) imprint(w http.ResponseWriter, _ *http.Request) {
	s.render(w, http.StatusOK, imprintView{})
}
