package httpapi

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/search/wishlist"
)

const (
	tokenScheme = "wishlistToken"
	listPath    = "/v1/wishlists/{id}"
	maxBody     = 64 << 10
	// BodyPatience is how long a client may take to send a form, a file or JSON.
	BodyPatience = time.Minute
)

type ownerKey struct{}

func (s *server) registerWishlists() {
	s.api.OpenAPI().Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		tokenScheme: {Type: "http", Scheme: "bearer", Description: "The token that making the wishlist gave."},
	}
	open := func(method, path, id, summary string, status int) huma.Operation {
		return huma.Operation{Method: method, Path: path, OperationID: id, Summary: summary, DefaultStatus: status, MaxBodyBytes: maxBody, BodyReadTimeout: BodyPatience}
	}
	owned := func(method, path, id, summary string, status int) huma.Operation {
		op := open(method, listPath+path, id, summary, status)
		op.Security, op.Middlewares = []map[string][]string{{tokenScheme: {}}}, huma.Middlewares{s.needOwner}
		return op
	}
	costly := func(op huma.Operation, limit *visitor.Limit, cost int) huma.Operation {
		op.Middlewares = append(op.Middlewares, func(ctx huma.Context, next func(huma.Context)) {
			if r, w := humago.Unwrap(ctx); admitted(w, r, limit, cost) {
				next(ctx)
			}
		})
		return op
	}
	const get, post, patch, del = http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete
	const ok, created, gone = http.StatusOK, http.StatusCreated, http.StatusNoContent
	route(s, costly(open(post, "/v1/wishlists", "createWishlist", "Make a wishlist", created), s.Limits.Lists, 1), s.createWishlist)
	route(s, open(get, "/v1/wishlists/preview", "previewWish", "See what a wish would have done last week", ok), s.previewWish)
	route(s, owned(get, "", "getWishlist", "Get, or export, a wishlist", ok), s.getWishlist)
	route(s, owned(patch, "", "changeWishlist", "Change its settings", ok), s.changeWishlist)
	route(s, owned(del, "", "deleteWishlist", "Delete it", gone), s.deleteWishlist)
	route(s, owned(post, "/wishes", "addWish", "Add a wish", created), s.addWish)
	route(s, owned(del, "/wishes/{entry}", "removeWish", "Remove a wish", gone), removing(func(o wishlist.Owner, id string) error { return o.Remove(id) }))
	upload := costly(owned(post, "/import", "importWishes", "Add the wishes in lines of text, M3U or CSV", ok), s.Limits.Requests, ExportCost)
	upload.MaxBodyBytes = wishlist.MaxFile
	upload.Middlewares = append(upload.Middlewares, s.seatUpload)
	route(s, upload, s.importWishes)
	route(s, costly(owned(post, "/destinations", "addDestination", "Add a destination, which is sent a code", created), s.Limits.Codes, 1), s.addDestination)
	route(s, owned(post, "/confirm", "confirmDestination", "Switch on the destination that got this code", ok), s.confirmDestination)
	route(s, costly(owned(post, "/destinations/{entry}/test", "testDestination", "Send a test, and switch it on again if that arrives", ok), s.Limits.Codes, 1), s.testDestination)
	route(s, owned(del, "/destinations/{entry}", "removeDestination", "Remove a destination", gone), removing(wishlist.Owner.RemoveDestination))
	route(s, costly(owned(post, "/follows", "followStation", "Have a station read more often", ok), s.Limits.Requests, ExportCost), s.followStation)
	route(s, owned(del, "/follows/{entry}", "unfollowStation", "Stop following a station", gone), removing(func(o wishlist.Owner, id string) error { return o.Follow(id, false) }))
	route(s, costly(owned(get, "/stations", "rankStations", "Rank the stations that play most of it", ok), s.Limits.Requests, ExportCost), s.rankStations)
	route(s, owned(get, "/alerts", "listAlerts", "List its newest alerts", ok), s.listAlerts)
	route(s, owned(get, "/events", "streamAlerts", "Follow its alerts as server-sent events", ok), s.streamAlerts)
}

func (s *server) seatUpload(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	if leave := seated(w, r, s.Limits.Uploads, "Too many files are arriving at once."); leave != nil {
		defer leave()
		next(ctx)
	}
}

// needOwner answers a wrong token as it does an unknown list.
func (s *server) needOwner(ctx huma.Context, next func(huma.Context)) {
	_, w := humago.Unwrap(ctx)
	w.Header().Set("Cache-Control", "no-store")
	scheme, token, _ := strings.Cut(ctx.Header("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		w.Header().Set("WWW-Authenticate", "Bearer")
		WriteProblem(w, Problem{http.StatusUnauthorized, "token_needed", "Token needed", "Send the wishlist's token as Authorization: Bearer TOKEN."})
		return
	}
	o, err := s.Wishlists.ByToken(strings.TrimSpace(token))
	if err == nil && o.ID != ctx.Param("id") {
		err = wishlist.ErrNoList
	}
	if err != nil {
		WriteProblem(w, s.problem(listPath, err))
		return
	}
	next(huma.WithValue(ctx, ownerKey{}, o))
}

func owner(ctx context.Context) wishlist.Owner {
	o, _ := ctx.Value(ownerKey{}).(wishlist.Owner)
	return o
}

// WishlistProblem is the answer to an error that is the caller's to mend or to wait out.
func WishlistProblem(err error) (p Problem, ok bool) {
	if bad, ok := errors.AsType[wishlist.BadInput](err); ok {
		return Problem{http.StatusBadRequest, "invalid_request", "Invalid request", string(bad)}, true
	}
	for known, p := range map[error]Problem{
		wishlist.ErrNoList: notFound("wishlist"), wishlist.ErrNotFound: notFound("entry on the wishlist"),
		wishlist.ErrOff:      {http.StatusForbidden, "wishlists_off", "Wishlists are off", "This instance has no wishlists for visitors."},
		wishlist.ErrFull:     {http.StatusConflict, "instance_full", "No room", "This instance has no room for more wishlists or wishes."},
		wishlist.ErrTooOften: {http.StatusTooManyRequests, "rate_limited", "Too many requests", "Too many codes and tests were sent lately. Try again in an hour."},
	} {
		if errors.Is(err, known) {
			return p, true
		}
	}
	return p, false
}
