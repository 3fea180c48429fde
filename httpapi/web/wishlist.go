package web

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

const (
	suggestionsShown = 5
	alertsShown      = 10
	wishesShown      = wishlist.MaxWishes
	bestShown        = 25
)

type wishlistView struct {
	searchForm
	Off             bool
	Notice          string
	Failed          bool
	Typed           url.Values     // the form that failed
	Only            *store.Station // the station that a new wish is limited to
	Draft           *draft
	List            *wishlist.List
	MoreWishes      int
	Alerts          []wishlist.Alert
	Link, Feed, Key string
}

func (wishlistView) Page() string { return "wishlist" }

func (v wishlistView) status() int {
	if v.Failed {
		return http.StatusBadRequest
	}
	return v.searchForm.status()
}

// draft is a wish that is being typed, with what it would have done.
type draft struct {
	Wish        *wishButton
	Past        string
	Stations    []store.PlaysOn
	Suggestions []*wishButton
}

func (s *site) wishlist(w http.ResponseWriter, r *http.Request) {
	s.showWishlist(w, r, wishlistView{})
}

func (s *site) showWishlist(w http.ResponseWriter, r *http.Request, v wishlistView) {
	o := s.owner(r)
	v.searchForm, v.Off = s.readSearch(r.URL.Query()), o == nil && s.Wishlists.VisitorsOff
	v.Only, _ = s.Store.Station(r.URL.Query().Get("station"))
	err := s.fillDraft(r, &v)
	if o != nil && err == nil {
		s.setCookie(w, r, token(r), cookieLife)
		// The page has the secret beside text from the address, and its compressed size would tell of it.
		w.Header().Set(gzhttp.HeaderNoCompression, "1")
		err = s.fillList(r, *o, &v)
	}
	if !v.Failed && err == nil {
		v.Notice, err = s.notice(r.URL.Query(), v.List)
	}
	s.show(w, r, v, err)
}

func (s *site) fillDraft(r *http.Request, v *wishlistView) error {
	if v.Query == "" || v.Hint != "" || v.Off {
		return nil
	}
	place := wishlist.NewWish{}
	if v.Only != nil {
		place.Stations = []string{v.Only.ID}
	} else if v.Countries.Chosen != "" {
		place.Countries = []string{v.Countries.Chosen}
	}
	with := func(n wishlist.NewWish) wishlist.NewWish {
		n.Countries, n.Stations = place.Countries, place.Stations
		return n
	}
	wish, err := s.Wishlists.Interpret(with(wishlist.NewWish{Text: v.Query}))
	if bad, ok := errors.AsType[wishlist.BadInput](err); ok {
		v.Hint = sentence(string(bad))
		return nil
	}
	past, pastErr := s.Wishlists.Preview(&wish)
	tracks, err := s.Search.Tracks(v.Query, suggestionsShown)
	v.Draft = &draft{Wish: s.wishButton(r, with(wishlist.NewWish{Text: v.Query})), Past: pastWeek(past), Stations: past.Stations[:min(len(past.Stations), placesShown)]}
	for i, t := range tracks {
		if i == 0 && strings.Contains(fold.Key(t.Lead), strings.SplitN(fold.Key(v.Query), " ", 2)[0]) {
			v.Draft.Suggestions = append(v.Draft.Suggestions, s.wishButton(r, with(wishlist.NewWish{ArtistID: t.ArtistID})))
		}
		v.Draft.Suggestions = append(v.Draft.Suggestions, s.wishButton(r, with(wishlist.NewWish{TrackID: t.ID})))
	}
	v.Draft.Suggestions = slices.DeleteFunc(v.Draft.Suggestions, func(b *wishButton) bool { return b == nil })
	return errors.Join(pastErr, err)
}

func pastWeek(a store.Activity) string {
	if a.Plays == 0 {
		return "It did not play last week."
	}
	return fmt.Sprintf("It played %s last week, on %s.", count(a.Plays, "time"), count(len(a.Stations), "station"))
}

func (s *site) fillList(r *http.Request, o wishlist.Owner, v *wishlistView) error {
	l, listErr := o.List()
	alerts, alertsErr := o.Alerts(0)
	key, err := s.Wishlists.PushKey()
	v.MoreWishes, l.Wishes = max(0, len(l.Wishes)-wishesShown), l.Wishes[:min(len(l.Wishes), wishesShown)]
	v.List, v.Alerts, v.Key = &l, alerts[:min(len(alerts), alertsShown)], key
	v.Link, v.Feed = s.absolute(r, "/wishlist/"+token(r)), s.absolute(r, "/feeds/wishlist/"+o.FeedKey)
	return errors.Join(listErr, alertsErr, err)
}

// notice says what a form did. The address carries only codes, so that no link can make the page say anything else.
func (s *site) notice(query url.Values, l *wishlist.List) (string, error) {
	if l != nil && query.Get("done") == "add" {
		i := slices.IndexFunc(l.Wishes, func(w wishlist.Wish) bool { return w.ID == query.Get("wish") })
		if i < 0 {
			return "It is on your wishlist.", nil
		}
		past, err := s.Wishlists.Preview(&l.Wishes[i])
		return "“" + l.Wishes[i].Text + "” is on your wishlist. " + pastWeek(past), err
	}
	added, _ := strconv.Atoi(query.Get("added"))
	return map[string]string{
		"import": count(max(added, 0), "wish") + " added.", "remove": "Removed.", "drop": "Removed.", "settings": "Saved.",
		"destination": "A code was sent there. Enter it below to switch the alerts on.", "confirm": "Confirmed. Alerts will go there.",
		"test": "The test was sent.", "follow": "You follow this station.", "unfollow": "You no longer follow this station.",
		"delete": "Your wishlist is deleted.",
	}[query.Get("done")], nil
}

type bestView struct{ Fits []wishlist.Fit }

func (bestView) Page() string { return "best" }

func (s *site) bestStations(w http.ResponseWriter, r *http.Request, o wishlist.Owner) {
	fits, err := o.BestStations(bestShown)
	s.show(w, r, bestView{fits}, err)
}

func (s *site) alertEvents(w http.ResponseWriter, r *http.Request) {
	o := s.owner(r)
	if o == nil {
		w.WriteHeader(http.StatusNoContent) // which tells a browser not to ask again
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	httpapi.Stream(w, r, httpapi.AlertEvents(s.Wishlists, *o, r.Header.Get("Last-Event-ID")), s.Limits.Streams)
}

// export is CSV with the wishes, or JSON with everything.
func (s *site) export(w http.ResponseWriter, r *http.Request, o wishlist.Owner) {
	l, err := o.List()
	if err != nil {
		s.fail(w, r, err)
		return
	}
	name, kind, write := "wishlist.json", "application/json", func() error { return json.NewEncoder(w).Encode(l) }
	if r.URL.Query().Get("format") == "csv" {
		name, kind, write = "wishlist.csv", "text/csv; charset=utf-8", func() error { return csv.NewWriter(w).WriteAll(l.CSV()) }
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	w.Header().Set("Cache-Control", "no-store")
	_ = write() // it fails only when the visitor has left
}

// owned sends a visitor without a wishlist to its page.
func (s *site) owned(page func(http.ResponseWriter, *http.Request, wishlist.Owner)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if o := s.owner(r); o != nil {
			page(w, r, *o)
		} else {
			s.redirect(w, r, "/wishlist")
		}
	}
}
