package app

import (
	"crypto/tls"
	"net/http"
	"strings"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/search/musicbrainz"
	"github.com/tuneping/tuneping/search/wishlist"
)

// transport is for all that is no station. It dials only what allow permits, and never through a proxy, which would
// hide the address.
func transport(c wire.Config, allow wire.AllowList) *http.Transport {
	c.Allow = allow
	return &http.Transport{
		DialContext: wire.NewClient(c).DialContext, TLSClientConfig: &tls.Config{RootCAs: c.RootCAs}, ForceAttemptHTTP2: true,
		TLSHandshakeTimeout: headerTimeout, MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConns: 64, MaxIdleConnsPerHost: 8, IdleConnTimeout: 30 * time.Second,
	}
}

// adminTransport reaches any URL that the admin typed, also on this machine, which a --source-ip could not.
func adminTransport(c wire.Config) *http.Transport {
	c.SourceIPs = nil
	return transport(c, wire.Anywhere())
}

// userAgent is not the bot's, as these requests read no station.
func (set *settings) userAgent() string {
	about := set.Contact
	if set.PublicURL != "" {
		about = set.PublicURL
	}
	return strings.TrimSuffix("Tuneping/"+set.Version+" ( "+about+" )", " (  )")
}

func (s *services) openWishlists(set *settings) *wishlist.Service {
	return wishlist.Open(wishlist.Config{
		Store: s.store, Search: s.search, Log: s.log, Parse: s.titles.Parse,
		Repair: func(text string) string { return title.Repair(text, title.Station{}) },
		Row:    httpapi.RowJSON,
		Public: fewAtOnce(transport(set.wire, set.allow.OnlyPublic()), deliveryConnections()), Anywhere: adminTransport(set.wire),
		UserAgent: set.userAgent(), Contact: set.Contact, PublicURL: set.PublicURL, VisitorsOff: set.WishlistsOff,
	})
}

// matcher is nil where MusicBrainz is off. The public one is asked only with a contact, and where --allow-net permits.
func (s *services) matcher(set *settings) *musicbrainz.Matcher {
	way := adminTransport(set.wire)
	if public, _ := musicbrainz.ParseSource(musicbrainz.Default); set.musicBrainz == public {
		way = transport(set.wire, set.wire.Allow)
		if !set.wire.Allow.Public() {
			return nil
		}
	}
	if set.musicBrainz == "" {
		return nil
	}
	return &musicbrainz.Matcher{Store: s.store, Client: &http.Client{Transport: way}, URL: set.musicBrainz, UserAgent: set.userAgent(), Log: s.log}
}
