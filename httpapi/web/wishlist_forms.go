package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/search/wishlist"
)

// listForm is one of the wishlist's forms, as it was sent.
type listForm struct {
	*http.Request
	owner wishlist.Owner
	// done has what the page after it must know.
	done url.Values
}

func listActions() map[string]func(listForm) error {
	return map[string]func(listForm) error{
		"add": listForm.add, "import": listForm.importWishes, "settings": listForm.settings,
		"remove":   func(f listForm) error { return f.owner.Remove(f.PostFormValue("id")) },
		"drop":     func(f listForm) error { return f.owner.RemoveDestination(f.PostFormValue("id")) },
		"follow":   func(f listForm) error { return f.owner.Follow(f.PostFormValue("id"), true) },
		"unfollow": func(f listForm) error { return f.owner.Follow(f.PostFormValue("id"), false) },
		"delete":   func(f listForm) error { return f.owner.Delete() },
		"confirm":  func(f listForm) error { return failure(f.owner.Confirm(f.PostFormValue("code"))) },
		"test":     func(f listForm) error { return failure(f.owner.Test(f.Context(), f.PostFormValue("id"))) },
		"destination": func(f listForm) error {
			return failure(f.owner.AddDestination(f.Context(), wishlist.NewDestination{
				Kind: notify.Kind(f.PostFormValue("kind")), URL: f.PostFormValue("url"), P256dh: f.PostFormValue("p256dh"), Auth: f.PostFormValue("auth"),
			}))
		},
	}
}

func failure(_ wishlist.Destination, err error) error { return err }

// changeWishlist answers with a redirect, or with the page and the reason where the form cannot be done.
func (s *site) changeWishlist(w http.ResponseWriter, r *http.Request) {
	action := r.PathValue("action")
	act := listActions()[action]
	switch {
	case act == nil && action != "open":
		s.notFound(w, r)
		return
	case s.origins.Check(r) != nil:
		s.render(w, r, http.StatusForbidden, problemView{"That form came from another site", "Nothing was changed."})
		return
	}
	if action == "import" {
		leave := s.Limits.Uploads.Take(r)
		if leave == nil {
			s.render(w, r, http.StatusTooManyRequests, problemView{"A little slower, please", "Too many files are arriving at once. Try again in a minute."})
			return
		}
		defer leave()
	}
	f := listForm{Request: r, done: url.Values{"done": {action}}}
	err := f.read(w)
	if err == nil && act == nil {
		if _, err = s.Wishlists.ByToken(r.PostFormValue("token")); err == nil {
			s.setCookie(w, r, r.PostFormValue("token"), cookieLife)
		}
	} else if err == nil {
		err = s.actOnList(w, f, act)
	}
	if p, known := httpapi.WishlistProblem(err); known {
		s.showWishlist(w, r, wishlistView{Notice: sentence(p.Detail), Failed: true, Typed: r.PostForm})
	} else if err != nil {
		s.fail(w, r, err)
	} else {
		s.redirect(w, r, "/wishlist?"+f.done.Encode())
	}
}

func (f listForm) read(w http.ResponseWriter) error {
	most := int64(maxFormBytes)
	if f.PathValue("action") == "import" {
		most += wishlist.MaxFile
	}
	defer limitBody(w, f.Request, most)()
	err := cmp.Or(f.ParseForm(), f.ParseMultipartForm(most))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return wishlist.BadInput(fmt.Sprintf("that is too much at once; a file may have %d MB", wishlist.MaxFile>>20))
	} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return wishlist.BadInput("the form did not arrive whole; please send it again")
	}
	return nil
}

// actOnList makes the visitor's list with their first wish, and takes it back where that fails.
func (s *site) actOnList(w http.ResponseWriter, f listForm, act func(listForm) error) (err error) {
	action := f.PathValue("action")
	if (action == "destination" || action == "test") && s.Limits.Codes.Take(f.Request, 1) > 0 {
		return wishlist.ErrTooOften
	}
	if o := s.owner(f.Request); o != nil {
		f.owner = *o
		if err = act(f); err == nil && action == "delete" {
			s.setCookie(w, f.Request, "", cookieEnded)
		}
		return err
	}
	if action != "add" && action != "import" && action != "follow" {
		return wishlist.ErrNoList
	}
	if s.Limits.Lists.Take(f.Request, 1) > 0 {
		return wishlist.BadInput("too many wishlists were begun from your address; try again in an hour")
	}
	var token string
	if f.owner, token, err = s.Wishlists.Create(wishlist.Change{TimeZone: new(zoneOf(f.Request).String())}); err != nil {
		return err
	}
	if err := act(f); err != nil {
		return errors.Join(err, f.owner.Delete())
	}
	s.setCookie(w, f.Request, token, cookieLife)
	return nil
}

func (f listForm) add() error {
	added, err := f.owner.Add(wishlist.NewWish{
		Text: f.PostFormValue("text"), TrackID: f.PostFormValue("track"), ArtistID: f.PostFormValue("artist"),
		Countries: f.PostForm["country"], Stations: f.PostForm["station"],
	})
	if err == nil {
		f.done.Set("wish", added.Wishes[0].ID)
	}
	return err
}

func (f listForm) importWishes() error {
	content := []byte(f.PostFormValue("lines"))
	if file, _, err := f.FormFile("file"); err == nil {
		defer file.Close()
		if strings.TrimSpace(string(content)) != "" {
			return wishlist.BadInput("paste lines or choose a file, one at a time")
		}
		if content, err = io.ReadAll(file); err != nil {
			return err
		}
	}
	added, err := f.owner.Import(content)
	f.done.Set("added", strconv.Itoa(added.Added))
	return err
}

func (f listForm) settings() error {
	text := func(name string) *string { return new(f.PostFormValue(name)) }
	cooldown, badCooldown := strconv.Atoi(f.PostFormValue("cooldown"))
	daily, badDaily := strconv.Atoi(f.PostFormValue("daily"))
	if badCooldown != nil || badDaily != nil {
		return wishlist.BadInput("the rest and the daily cap are whole numbers")
	}
	return f.owner.Set(wishlist.Change{
		Name: text("name"), CooldownMinutes: &cooldown, DailyCap: &daily, QuietFrom: text("from"), QuietUntil: text("until"), TimeZone: text("zone"),
	})
}
