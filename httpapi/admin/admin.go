// Package admin is the API behind the commands. It has no authentication, so it is served on the Unix socket
// in the data directory and nowhere else.
package admin

import (
	"context"
	"io"
	"net/netip"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/trace"
	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/musicbrainz"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
)

// Config is what the routes work on.
type Config struct {
	Store       *store.Store
	Search      *search.Index
	OptOuts     *optout.List
	Alerts      *notify.Admin
	Connections *connlog.Log
	Titles      Titles
	Wishlists   *wishlist.Service
	// Clean checks and normalises details as an import does.
	Clean   func(store.Details) (store.Details, error)
	Probe   func(context.Context, ProbeQuery) (trace.Report, error)
	Traffic func() (store.Traffic, error)
	Pace    func() store.Pace
	// Server is nil when no server is running.
	Server *ServerInfo
}

// ServerInfo is how the running server was started.
type ServerInfo struct {
	URL           string       `json:"url"`
	Started       time.Time    `json:"started"`
	Version       string       `json:"version"`
	Contact       string       `json:"contact,omitempty"`
	AbuseContact  string       `json:"abuse_contact,omitempty"`
	PublicURL     string       `json:"public_url,omitempty"`
	RDNSName      string       `json:"rdns_name,omitempty"`
	SourceIPs     []netip.Addr `json:"source_ips,omitempty"`
	NextSourceIPs []netip.Addr `json:"next_source_ips,omitempty"`
	UserAgent     string       `json:"user_agent"`
	AllowNet      string       `json:"allow_net,omitempty"`
	// Directory is empty when it is off.
	Directory string `json:"directory,omitempty"`
	// MusicBrainz is empty when it is off, or may not be reached.
	MusicBrainz string `json:"musicbrainz,omitempty"`
}

// The routes.
const (
	GetServer Route[None, *ServerInfo] = "GET /admin/server"
	GetStatus Route[None, Status]      = "GET /admin/status"

	AddStation     Route[store.Details, httpapi.Station] = "POST /admin/stations/add"
	ImportStations Route[[]store.Details, Imported]      = "POST /admin/stations/import"
	ListStations   Route[StationFilter, []Station]       = "POST /admin/stations/list"
	ShowStation    Route[StationRef, Station]            = "POST /admin/stations/show"
	EditStation    Route[Edit, Station]                  = "POST /admin/stations/edit"
	RemoveStation  Route[StationRef, httpapi.Station]    = "POST /admin/stations/remove"
	Follow         Route[StationRef, Station]            = "POST /admin/stations/follow"
	Unfollow       Route[StationRef, Station]            = "POST /admin/stations/unfollow"
	Retry          Route[StationRef, Station]            = "POST /admin/stations/retry"

	ListOptOuts    Route[None, []optout.Entry]     = "GET /admin/optouts"
	AddOptOuts     Route[Targets, optout.Added]    = "POST /admin/optouts/add"
	ImportOptOuts  Route[TargetFile, optout.Added] = "POST /admin/optouts/import"
	RemoveOptOuts  Route[[]string, optout.Lifted]  = "POST /admin/optouts/remove"
	ListRequests   Route[None, []optout.Request]   = "GET /admin/requests"
	AcceptRequests Route[[]string, optout.Decided] = "POST /admin/requests/accept"
	RejectRequests Route[[]string, optout.Decided] = "POST /admin/requests/reject"

	Probe       Route[ProbeQuery, trace.Report]    = "POST /admin/probe"
	Search      Route[Query, Found]                = "POST /admin/search"
	ShowHistory Route[HistoryQuery, []httpapi.Row] = "POST /admin/history"

	ExportHistory Download[ExportQuery]      = "POST /admin/history/export"
	ImportHistory Upload[ImportedPlays]      = "POST /admin/history/import"
	ImportDump    Upload[musicbrainz.Report] = "POST /admin/musicbrainz/import"
	Reindex       Route[[]string, Reindexed] = "POST /admin/reindex"

	Backup Download[None]                   = "POST /admin/backup"
	Check  Route[CheckQuery, store.Checked] = "POST /admin/check"

	CreateWishlist Route[WishlistEdit, Wishlist]         = "POST /admin/wishlists/create"
	EditWishlist   Route[WishlistEdit, Wishlist]         = "POST /admin/wishlists/edit"
	ListWishlists  Route[[]string, []Wishlist]           = "POST /admin/wishlists/list"
	TestWishlist   Route[string, []wishlist.Destination] = "POST /admin/wishlists/test"
	AddWishes      Route[Wishes, AddedWishes]            = "POST /admin/wishlists/add"
	RemoveWishes   Route[Removal, Removed]               = "POST /admin/wishlists/remove"

	ShowLog       Route[LogQuery, Log[Connection]] = "POST /admin/log"
	ShowHourlyLog Route[LogQuery, Log[Hour]]       = "POST /admin/log/hourly"
)

// Targets is what the admin pasted.
type Targets struct {
	Targets []string `json:"targets"`
	optout.Options
}

// TargetFile is what the command found in a file.
type TargetFile struct {
	File optout.File `json:"file"`
	optout.Options
}

// Register adds the routes to mux.
func Register(mux httpapi.Mux, c Config) {
	GetServer.handle(mux, func(None) (*ServerInfo, error) { return c.Server, nil })
	GetStatus.handle(mux, c.status)

	AddStation.handle(mux, c.addStation)
	ImportStations.handle(mux, c.importStations)
	ListStations.handle(mux, c.listStations)
	ShowStation.handle(mux, c.showStation)
	EditStation.handleUntilGone(mux, c.editStation)
	RemoveStation.handle(mux, c.removeStation)
	Follow.handle(mux, c.follow(true))
	Unfollow.handle(mux, c.follow(false))
	Retry.handle(mux, func(ref StationRef) (Station, error) { return c.change(ref, c.Store.Retry) })

	ListOptOuts.handle(mux, func(None) ([]optout.Entry, error) { return c.OptOuts.Entries(), nil })
	AddOptOuts.handle(mux, func(in Targets) (optout.Added, error) { return c.pruned(c.OptOuts.Add(in.Targets, in.Options)) })
	ImportOptOuts.handle(mux, func(in TargetFile) (optout.Added, error) { return c.pruned(c.OptOuts.Import(in.File, in.Options)) })
	RemoveOptOuts.handle(mux, c.OptOuts.Remove)
	ListRequests.handle(mux, func(None) ([]optout.Request, error) { return c.OptOuts.Requests() })
	AcceptRequests.handle(mux, func(hosts []string) (optout.Decided, error) { return c.OptOuts.Accept(hosts...) })
	RejectRequests.handle(mux, func(hosts []string) (optout.Decided, error) { return c.OptOuts.Reject(hosts...) })

	CreateWishlist.handleUntilGone(mux, c.createWishlist)
	EditWishlist.handleUntilGone(mux, c.editWishlist)
	ListWishlists.handle(mux, c.listWishlists)
	TestWishlist.handleUntilGone(mux, c.testWishlist)
	AddWishes.handle(mux, c.addWishes)
	RemoveWishes.handle(mux, c.removeWishes)

	Probe.handleUntilGone(mux, c.Probe)
	Search.handle(mux, c.search)
	ShowHistory.handle(mux, c.history)
	ExportHistory.handle(mux, c.exportHistory)
	ImportHistory.handle(mux, c.importHistory)
	ImportDump.handle(mux, func(ctx context.Context, dump io.Reader) (musicbrainz.Report, error) {
		return musicbrainz.Import(ctx, c.Store, dump)
	})
	Reindex.handleUntilGone(mux, c.reindex)
	Backup.handle(mux, c.backup)
	Check.handleUntilGone(mux, c.check)
	ShowLog.handle(mux, c.connections)
	ShowHourlyLog.handle(mux, c.hours)
}
