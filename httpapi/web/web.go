// Package web serves the pages: search, stations, tracks, and what station operators need to know about the bot.
// Nothing that names a station or a title is cached, so an opt-out leaves every page at once.
package web

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

// Instance is what one Tuneping says about itself.
type Instance struct {
	Version, UserAgent, PublicURL string
	// AbuseContact defaults to Contact.
	Contact, AbuseContact string
	Operator, RDNSName    string
	// NextSourceIPs are an announced change of SourceIPs.
	SourceIPs, NextSourceIPs []netip.Addr
	Started                  time.Time
	// Directory is set where stations are fetched from one.
	Demo, Directory bool
}

// RobotsChecker is the poller's part in the self-service on /bot.
type RobotsChecker interface {
	// RecheckRobots queues a fresh read of robots.txt on every origin of our stations on a canonical host, done
	// within a minute. 0 means that we list none there, and nothing is contacted.
	RecheckRobots(host string) (origins int)
}

// Config is what the pages need. Only Log and the limits may be nil.
type Config struct {
	Store     *store.Store
	Search    *search.Index
	OptOuts   *optout.List
	Robots    RobotsChecker
	Instance  Instance
	Log       *slog.Logger
	Wishlists *wishlist.Service
	API       *huma.OpenAPI
	Limits    visitor.Limits
}

type site struct {
	Config
	static  staticFiles
	pages   map[string]*template.Template
	locales locales
	base    string // the path under which a proxy serves us, or ""
	places  placeCache
	census  kept[census]
	volume  kept[[]bars]
	manual  func() docsView
	origins *http.CrossOriginProtection
	// The forms count apart, so that a flood of one leaves the other open.
	recheckLimit, requestLimit *formLimit
}

// Register adds the pages to mux. It takes "/", so that any path that nothing else claims gets the 404 page.
func Register(mux httpapi.Mux, c Config) error {
	s, err := newSite(c)
	if err != nil {
		return fmt.Errorf("setting up the pages: %w", err)
	}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /{$}":                      s.page(s.home),
		"GET /stations":                 s.page(s.stations),
		"GET /stations/{id}":            s.page(s.station),
		"GET /stations/{id}/listen.m3u": s.limited(1, s.playlist),
		"GET /tracks/{id}":              s.page(s.track),
		"GET /artists/{id}":             s.page(s.artist),
		"GET /charts":                   s.page(s.charts),
		"GET /status":                   s.page(s.status),
		"GET /docs":                     s.page(s.docs),

		"GET /wishlist":             s.limited(1, s.wishlist),
		"GET /wishlist/{token}":     atSecretAddress(s.limited(1, s.openLink)),
		"GET /wishlist/stations":    s.limited(httpapi.ExportCost, s.owned(s.bestStations)),
		"GET /wishlist/export":      s.limited(1, s.owned(s.export)),
		"GET /wishlist/events":      s.limited(1, s.alertEvents),
		"POST /wishlist/{action}":   s.limited(2, s.changeWishlist),
		"GET /feeds/stations/{id}":  s.limited(1, s.stationFeed),
		"GET /feeds/wishlist/{key}": atSecretAddress(s.limited(1, s.wishlistFeed)),

		"GET /bot":           s.bot,
		"POST /bot/recheck":  s.recheck,
		"POST /bot/opt-out":  s.request,
		"GET /bot/ips.json":  s.ips,
		"GET /privacy":       s.privacy,
		"GET /imprint":       s.imprint,
		"GET /robots.txt":    s.static.named("robots.txt"),
		"GET /favicon.ico":   s.static.named("icon.svg"),
		"GET /sw.js":         s.static.named("sw.js"),
		"GET /manifest.json": s.static.named("manifest.json"),
		"GET /icon-192.png":  s.static.named("icon-192.png"),
		"GET /icon-512.png":  s.static.named("icon-512.png"),
		"GET /static/{file}": s.staticFile,
		"/":                  s.notFound,

		// A link copied from a log often keeps the User-Agent's closing bracket.
		"GET /bot)":        s.toBot,
		"GET /bot/{$}":     s.toBot,
		"GET /bot/recheck": s.toBot,
		"GET /bot/opt-out": s.toBot,
	} {
		mux.HandleFunc(pattern, secured(handler))
	}
	return nil
}

func newSite(c Config) (s *site, err error) {
	if c.Store == nil || c.Search == nil || c.OptOuts == nil || c.Robots == nil || c.Wishlists == nil || c.API == nil {
		return nil, errors.New("the store, the index, the exclusion list, the robots.txt checker, the wishlists and the API are all needed")
	}
	c.Log = cmp.Or(c.Log, slog.Default())
	c.Instance.AbuseContact = cmp.Or(c.Instance.AbuseContact, c.Instance.Contact)
	if c.Instance.Started.IsZero() {
		c.Instance.Started = time.Now()
	}
	s = &site{Config: c, recheckLimit: newFormLimit(hostPaces()...), requestLimit: newFormLimit()}
	s.base = httpapi.BasePath(c.Instance.PublicURL)
	s.manual = sync.OnceValue(func() docsView { return newManual(c.API) })
	volume := c.Store.NewVolume()
	s.census.make = func() (census, error) { return takeCensus(c.Store) }
	s.census.small, s.volume.small = c.Store.Small, c.Store.Small
	s.volume.patience = time.Second / 2
	s.volume.make = func() ([]bars, error) { return volumeCharts(volume), nil }
	if s.origins, err = originProtection(c.Instance.PublicURL); err != nil {
		return nil, err
	}
	if s.static, err = loadStatic(); err != nil {
		return nil, err
	}
	if s.locales, err = loadLocales(c.Instance); err != nil {
		return nil, err
	}
	s.pages, err = parsePages(s.funcs())
	return s, err
}
