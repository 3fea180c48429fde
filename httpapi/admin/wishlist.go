package admin

import (
	"context"
	"errors"
	"slices"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/search/wishlist"
)

// WishlistEdit makes or changes one of the admin's lists.
type WishlistEdit struct {
	Name         string                    `json:"list"`
	Settings     wishlist.Change           `json:"settings"`
	Destinations []wishlist.NewDestination `json:"destinations,omitempty"`
	// Drop has the ids or URLs of destinations. Follow and Unfollow have stations.
	Drop     []string `json:"drop,omitempty"`
	Follow   []string `json:"follow,omitempty"`
	Unfollow []string `json:"unfollow,omitempty"`
}

// Wishlist is one of the admin's lists.
type Wishlist struct {
	httpapi.Wishlist
	// WebhookSecret is that of its first webhook.
	WebhookSecret string `json:"webhook_secret,omitempty"`
}

// Wishes names some wishes of a list.
type Wishes struct {
	Name   string             `json:"list"`
	Wishes []wishlist.NewWish `json:"wishes,omitempty"`
	File   []byte             `json:"file,omitempty"`
}

// AddedWishes has a preview of each wish that was typed.
type AddedWishes struct {
	wishlist.Added
	Previews []httpapi.Preview `json:"wishes,omitempty"`
}

// Removal names wishes by id or text. Without any, the whole list goes.
type Removal struct {
	Name   string   `json:"list"`
	Wishes []string `json:"wishes,omitempty"`
}

// Removed is what went.
type Removed struct {
	List   bool `json:"list"`
	Wishes int  `json:"wishes"`
}

func (c Config) wishlist(name string) (wishlist.Owner, error) {
	o, err := c.Wishlists.Named(name)
	if errors.Is(err, wishlist.ErrNoList) {
		return o, badInput("there is no wishlist %q; `tuneping wishlist list` shows them, and `wishlist create` makes one", name)
	}
	return o, err
}

func (c Config) showWishlist(o wishlist.Owner, token string) (v Wishlist, err error) {
	v.Wishlist, err = httpapi.NewWishlist(c.Wishlists, o, token)
	if i := slices.IndexFunc(v.Destinations, func(d wishlist.Destination) bool { return d.Secret != "" }); i >= 0 {
		v.WebhookSecret = v.Destinations[i].Secret
	}
	return v, err
}

func (c Config) createWishlist(ctx context.Context, e WishlistEdit) (Wishlist, error) {
	if c.Wishlists.Repair(e.Name) == "" {
		return Wishlist{}, badInput("a wishlist needs a name")
	}
	e.Settings.Name = &e.Name
	o, token, err := c.Wishlists.CreateForAdmin(e.Settings)
	if err != nil {
		return Wishlist{}, err
	}
	if err := c.apply(ctx, o, e); err != nil {
		return Wishlist{}, errors.Join(err, o.Delete())
	}
	return c.showWishlist(o, token)
}

func (c Config) editWishlist(ctx context.Context, e WishlistEdit) (Wishlist, error) {
	o, err := c.wishlist(e.Name)
	if err == nil {
		err = c.apply(ctx, o, e)
	}
	if err != nil {
		return Wishlist{}, err
	}
	return c.showWishlist(o, "")
}

// apply checks what it can before it changes anything.
func (c Config) apply(ctx context.Context, o wishlist.Owner, e WishlistEdit) error {
	follow, followErr := c.findAll(e.Follow)
	unfollow, unfollowErr := c.findAll(e.Unfollow)
	l, err := o.List()
	if err = errors.Join(err, followErr, unfollowErr); err != nil {
		return err
	}
	steps := []func() error{func() error { return o.Set(e.Settings) }}
	for _, name := range e.Drop {
		i := slices.IndexFunc(l.Destinations, func(d wishlist.Destination) bool { return d.ID == name || d.URL == name })
		if i < 0 {
			return badInput("the list has no such destination; `tuneping wishlist list %q` shows their ids", l.Name)
		}
		steps = append(steps, func() error { return o.RemoveDestination(l.Destinations[i].ID) })
	}
	for _, n := range e.Destinations {
		if _, err := n.Check(); err != nil {
			return badInput("--%s: %v", n.Kind, err)
		}
		steps = append(steps, func() error {
			_, err := o.AddDestination(ctx, n)
			return err
		})
	}
	for i, st := range slices.Concat(unfollow, follow) {
		steps = append(steps, func() error { return o.Follow(st.ID, i >= len(unfollow)) })
	}
	for i := 0; i < len(steps) && err == nil; i++ {
		err = steps[i]()
	}
	return err
}

// listWishlists takes no name, or one.
func (c Config) listWishlists(names []string) (lists []Wishlist, err error) {
	owners, _, _, err := c.Wishlists.AdminLists()
	if len(names) > 0 {
		owners = make([]wishlist.Owner, 1)
		owners[0], err = c.wishlist(names[0])
	}
	lists = make([]Wishlist, len(owners))
	for i := 0; i < len(owners) && err == nil; i++ {
		lists[i], err = c.showWishlist(owners[i], "")
	}
	return lists, err
}

func (c Config) addWishes(in Wishes) (done AddedWishes, err error) {
	o, err := c.wishlist(in.Name)
	if err != nil {
		return done, err
	}
	if in.Wishes == nil {
		done.Added, err = o.Import(in.File)
		return done, err
	}
	for i := range in.Wishes {
		n := &in.Wishes[i]
		if _, found := c.Store.Track(n.Text); found {
			n.TrackID = n.Text
		} else if _, found := c.Store.Artist(n.Text); found {
			n.ArtistID = n.Text
		}
		stations, err := c.findAll(n.Stations)
		if err != nil {
			return done, err
		}
		n.Stations = nil
		for _, st := range stations {
			n.Stations = append(n.Stations, st.ID)
		}
	}
	done.Added, err = o.Add(in.Wishes...)
	done.Previews = make([]httpapi.Preview, len(done.Wishes))
	for i := 0; i < len(done.Wishes) && err == nil; i++ {
		done.Previews[i], err = httpapi.NewPreview(c.Wishlists, done.Wishes[i])
	}
	return done, err
}

func (c Config) removeWishes(in Removal) (Removed, error) {
	o, err := c.wishlist(in.Name)
	if err != nil {
		return Removed{}, err
	}
	l, err := o.List()
	if err != nil {
		return Removed{}, err
	}
	if len(in.Wishes) == 0 {
		return Removed{true, len(l.Wishes)}, o.Delete()
	}
	var ids []string
	for _, name := range in.Wishes {
		had, key := len(ids), fold.Key(name)
		for _, w := range l.Wishes {
			if w.ID == name || fold.Key(w.Text) == key {
				ids = append(ids, w.ID)
			}
		}
		if len(ids) == had {
			return Removed{}, badInput("%q is not on the list; nothing was removed", name)
		}
	}
	slices.Sort(ids)
	return Removed{Wishes: len(slices.Compact(slices.Clone(ids)))}, o.Remove(ids...)
}

func (c Config) testWishlist(ctx context.Context, name string) ([]wishlist.Destination, error) {
	o, err := c.wishlist(name)
	if err != nil {
		return nil, err
	}
	l, err := o.List()
	for i, d := range l.Destinations {
		var failure error
		if l.Destinations[i], failure = o.Test(ctx, d.ID); failure != nil {
			d.State, d.Reason = "failing", failure.Error()
			l.Destinations[i] = d
		}
	}
	return l.Destinations, err
}
