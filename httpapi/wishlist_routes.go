package httpapi

import (
	"context"
	"encoding/json"
	"math"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi/sse"
	"github.com/tuneping/tuneping/search/wishlist"
)

// Wishlist is a list with what its owner needs to use it.
type Wishlist struct {
	wishlist.List
	Token   string `json:"token,omitempty" doc:"Only when the list is made. It is not kept, so it cannot be had again."`
	URL     string `json:"url,omitempty" doc:"The secret link to the list's page. Only when it is made."`
	FeedURL string `json:"feed_url,omitempty" doc:"Its alerts as an Atom feed. It gives no other access."`
	PushKey string `json:"push_key" doc:"The applicationServerKey for a push subscription."`
}

// NewWishlist shows a list. Its links are relative where the instance has no public URL.
func NewWishlist(s *wishlist.Service, o wishlist.Owner, token string) (v Wishlist, err error) {
	if v.List, err = o.List(); err != nil {
		return v, err
	}
	if v.Token = token; token != "" {
		v.URL = s.PublicURL + "/wishlist/" + token
	}
	if o.FeedKey != "" {
		v.FeedURL = s.PublicURL + "/feeds/wishlist/" + o.FeedKey
	}
	v.PushKey, err = s.PushKey()
	return v, err
}

type withBody[T any] struct {
	ID   string `path:"id"`
	Body T
}

type entryInput struct {
	ID    string `path:"id"`
	Entry string `path:"entry"`
}

type wishlistAnswer = answer[single[Wishlist]]

// shown is the list after a change that ended with err.
func (s *server) shown(o wishlist.Owner, token string, err error) (*wishlistAnswer, error) {
	if err != nil {
		return nil, err
	}
	v, err := NewWishlist(s.Wishlists, o, token)
	return one(v), err
}

func (s *server) createWishlist(_ context.Context, in *struct{ Body *wishlist.Change }) (*wishlistAnswer, error) {
	if in.Body == nil {
		in.Body = &wishlist.Change{}
	}
	return s.shown(s.Wishlists.Create(*in.Body))
}

func (s *server) getWishlist(ctx context.Context, _ *idInput) (*wishlistAnswer, error) {
	return s.shown(owner(ctx), "", nil)
}

func (s *server) changeWishlist(ctx context.Context, in *withBody[wishlist.Change]) (*wishlistAnswer, error) {
	return s.shown(owner(ctx), "", owner(ctx).Set(in.Body))
}

func (s *server) deleteWishlist(ctx context.Context, _ *idInput) (*struct{}, error) {
	return nil, owner(ctx).Delete()
}

func removing(remove func(wishlist.Owner, string) error) func(context.Context, *entryInput) (*struct{}, error) {
	return func(ctx context.Context, in *entryInput) (*struct{}, error) { return nil, remove(owner(ctx), in.Entry) }
}

// Preview is what a wish would have done in the last seven days.
type Preview struct {
	Wish         wishlist.Wish  `json:"wish"`
	Days         int            `json:"days"`
	Plays        int            `json:"plays"`
	StationCount int            `json:"station_count"`
	Stations     []stationPlays `json:"stations" nullable:"false" doc:"The first ten, most plays first."`
}

// NewPreview counts a wish's plays.
func NewPreview(s *wishlist.Service, w wishlist.Wish) (Preview, error) {
	a, err := s.Preview(&w)
	return Preview{w, wishlist.PreviewDays, a.Plays, len(a.Stations), newStationPlays(a.Stations, 10)}, err
}

type previewInput struct {
	Text      string   `query:"text"`
	TrackID   string   `query:"track_id"`
	ArtistID  string   `query:"artist_id"`
	Artist    string   `query:"artist"`
	Title     string   `query:"title"`
	Countries []string `query:"countries"`
	Stations  []string `query:"stations"`
}

func (s *server) previewWish(_ context.Context, in *previewInput) (*answer[single[Preview]], error) {
	w, err := s.Wishlists.Interpret(wishlist.NewWish(*in))
	if err != nil {
		return nil, err
	}
	preview, err := NewPreview(s.Wishlists, w)
	return one(preview), err
}

func (s *server) addWish(ctx context.Context, in *withBody[wishlist.NewWish]) (*answer[single[wishlist.Wish]], error) {
	done, err := owner(ctx).Add(in.Body)
	if err != nil {
		return nil, err
	}
	return one(done.Wishes[0]), nil
}

type fileInput struct {
	ID      string `path:"id"`
	RawBody []byte `contentType:"text/plain"`
}

func (s *server) importWishes(ctx context.Context, in *fileInput) (*answer[single[wishlist.Added]], error) {
	done, err := owner(ctx).Import(in.RawBody)
	return one(done), err
}

type destinationAnswer = answer[single[wishlist.Destination]]

func (s *server) addDestination(ctx context.Context, in *withBody[wishlist.NewDestination]) (*destinationAnswer, error) {
	d, err := owner(ctx).AddDestination(ctx, in.Body)
	return one(d), err
}

type confirmation struct {
	Code string `json:"code"`
}

func (s *server) confirmDestination(ctx context.Context, in *withBody[confirmation]) (*destinationAnswer, error) {
	d, err := owner(ctx).Confirm(in.Body.Code)
	return one(d), err
}

func (s *server) testDestination(ctx context.Context, in *entryInput) (*destinationAnswer, error) {
	d, err := owner(ctx).Test(ctx, in.Entry)
	return one(d), err
}

type newFollow struct {
	StationID string `json:"station_id"`
}

func (s *server) followStation(ctx context.Context, in *withBody[newFollow]) (*wishlistAnswer, error) {
	return s.shown(owner(ctx), "", owner(ctx).Follow(in.Body.StationID, true))
}

type rankInput struct {
	ID    string `path:"id"`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"20"`
}

type stationFit struct {
	Station Station `json:"station"`
	Wishes  int     `json:"wishes" doc:"How many of the wishes it played in the last seven days."`
	Plays   int     `json:"plays"`
}

func (s *server) rankStations(ctx context.Context, in *rankInput) (*answer[list[stationFit]], error) {
	fits, err := owner(ctx).BestStations(in.Limit)
	return &answer[list[stationFit]]{list[stationFit]{Data: mapped(fits, func(f wishlist.Fit) stationFit {
		return stationFit{NewStation(f.Station), f.Wishes, f.Plays}
	})}}, err
}

func (s *server) listAlerts(ctx context.Context, _ *idInput) (*answer[list[wishlist.Playing]], error) {
	alerts, err := owner(ctx).Alerts(0)
	return &answer[list[wishlist.Playing]]{list[wishlist.Playing]{Data: mapped(alerts, func(a wishlist.Alert) wishlist.Playing {
		return s.Wishlists.Playing(&a)
	})}}, err
}

type alertStreamInput struct {
	ID          string `path:"id"`
	LastEventID string `header:"Last-Event-ID" doc:"Go on after this event."`
}

func (s *server) streamAlerts(ctx context.Context, in *alertStreamInput) (*huma.StreamResponse, error) {
	return stream(AlertEvents(s.Wishlists, owner(ctx), in.LastEventID), s.Limits.Streams), nil
}

// AlertEvents gives a list's alerts after lastEventID, or from now on. It first tells a new client where it stands,
// so that one whose connection breaks misses none.
func AlertEvents(s *wishlist.Service, o wishlist.Owner, lastEventID string) sse.Source {
	after, err := strconv.ParseUint(lastEventID, 10, 64)
	if err != nil {
		after = math.MaxUint64
	}
	return func(out []byte) ([]byte, <-chan struct{}) {
		alerts, newest, more, _ := o.News(after) // without more the stream ends, and the client tries again
		if after == math.MaxUint64 {
			out = sse.Append(out, newest, nil)
		}
		for i := len(alerts) - 1; i >= 0; i-- {
			data, _ := json.Marshal(s.Playing(&alerts[i])) // nothing in it can fail to encode
			out = sse.Append(out, alerts[i].Number, data)
		}
		after = newest
		return out, more
	}
}
