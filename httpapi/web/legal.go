package web

import (
	"net/http"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/search/wishlist"
)

type privacyView struct{ KeepRequests, KeepConnections, KeepHourlyTotals, KeepAlerts, KeepLists string }

func (privacyView) Page() string { return "privacy" }

func (s *site) privacy(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, privacyView{span(optout.KeepRequests), span(policy.KeepConnections), span(policy.KeepHourlyTotals), span(wishlist.KeepAlerts), span(wishlist.KeepUnused)})
}

type imprintView struct{}

func (imprintView) Page() string { return "imprint" }

func (s *site) imprint(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, imprintView{})
}
