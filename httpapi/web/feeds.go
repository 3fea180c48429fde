package web

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/feeds"

	"github.com/tuneping/tuneping/store"
)

func (s *site) stationFeed(w http.ResponseWriter, r *http.Request) {
	st, ok := s.Store.Station(r.PathValue("id"))
	if !ok {
		s.notFound(w, r)
		return
	}
	page, err := s.Store.StationPlays(st.Num, store.Window{Limit: playsPerPage})
	feed := s.newFeed(r, stationName(st), stationPath(st))
	for _, p := range page.Plays {
		if p.Kind == store.KindSong || p.Kind == store.KindUnknown {
			feed.Add(s.entry(r, &p, fmt.Sprint(st.ID, ":", p.First.Unix())))
		}
	}
	s.sendFeed(w, r, feed, err)
}

func (s *site) wishlistFeed(w http.ResponseWriter, r *http.Request) {
	name, alerts, err := s.Wishlists.Feed(r.PathValue("key"))
	feed := s.newFeed(r, name, "/wishlist")
	for _, a := range alerts {
		entry := s.entry(r, &a.Play, a.ID)
		entry.Title += " on " + stationName(a.Play.Station)
		feed.Add(entry)
	}
	s.sendFeed(w, r, feed, err)
}

func (s *site) newFeed(r *http.Request, title, page string) *feeds.Feed {
	return &feeds.Feed{
		Title: title + " · Tuneping", Link: &feeds.Link{Href: s.absolute(r, page)}, Author: &feeds.Author{Name: "Tuneping"}, Updated: s.Instance.Started,
	}
}

// entry gives the start as a time, since a feed is read later. Its description is HTML, and its title text.
func (s *site) entry(r *http.Request, p *store.Play, id string) *feeds.Item {
	title := p.Text
	if p.Track != nil {
		title = p.Track.Artist + " - " + p.Track.Name
	}
	return &feeds.Item{
		Id: "urn:tuneping:" + id, Title: title, Link: &feeds.Link{Href: s.absolute(r, stationPath(p.Station))}, Updated: started(*p),
		Description: fmt.Sprintf(`On %s from %s UTC. <a href="%s">Listen</a>`,
			html.EscapeString(stationName(p.Station)), started(*p).Format(time.DateTime), html.EscapeString(p.Station.URL.String())),
	}
}

func (s *site) sendFeed(w http.ResponseWriter, r *http.Request, feed *feeds.Feed, err error) {
	if err != nil {
		s.fail(w, r, err)
		return
	}
	if len(feed.Items) > 0 {
		feed.Updated = feed.Items[0].Updated
	}
	w.Header().Set("Content-Type", "application/atom+xml; charset=utf-8")
	w.Header().Set("Cache-Control", "private, no-cache")
	_ = feed.WriteAtom(w) // it fails only when the reader has left
}

// playlist hands a stream to the visitor's own player. A name is one line, so it cannot add an entry.
func (s *site) playlist(w http.ResponseWriter, r *http.Request) {
	st, ok := s.Store.Station(r.PathValue("id"))
	if !ok {
		s.notFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "audio/x-mpegurl; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="listen.m3u"`)
	w.Header().Set("Cache-Control", "private, no-cache")
	fmt.Fprintf(w, "#EXTM3U\n#EXTINF:-1,%s\n%s\n", strings.Join(strings.Fields(stationName(st)), " "), st.URL)
}
