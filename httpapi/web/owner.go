package web

import (
	"net/http"
	"strings"

	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/search/wishlist"
)

const (
	// listCookie holds the token. It is the only cookie, and only those who made a wishlist have it.
	listCookie  = "wishlist"
	cookieLife  = 400 * 24 * 3600 // the most that browsers allow
	cookieEnded = -1
)

func token(r *http.Request) string {
	if c, err := r.Cookie(listCookie); err == nil {
		return c.Value
	}
	return ""
}

// owner is nil for a visitor without a wishlist.
func (s *site) owner(r *http.Request) *wishlist.Owner {
	if token(r) == "" {
		return nil
	}
	o, err := s.Wishlists.ByToken(token(r))
	if err != nil {
		return nil
	}
	return &o
}

func (s *site) setCookie(w http.ResponseWriter, r *http.Request, token string, life int) {
	http.SetCookie(w, &http.Cookie{
		Name: listCookie, Value: token, Path: s.base + "/", MaxAge: life, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || strings.HasPrefix(s.Instance.PublicURL, "https:") && !visitor.Local(r),
	})
}

type switchView struct {
	Token   string
	HasList bool
}

func (switchView) Page() string { return "switch" }

// atSecretAddress keeps the address out of the Referer, which a proxy or another site on this host may log.
func atSecretAddress(page http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Referrer-Policy", "strict-origin")
		page(w, r)
	}
}

// openLink moves the secret from the address bar into the cookie. It asks first where that would lose another list,
// and where another site sent the visitor, which could so pass off its own list as theirs.
func (s *site) openLink(w http.ResponseWriter, r *http.Request) {
	linked, err := s.Wishlists.ByToken(r.PathValue("token"))
	if err != nil {
		s.fail(w, r, err)
		return
	}
	own, from := s.owner(r), r.Header.Get("Sec-Fetch-Site")
	if own != nil && own.ID != linked.ID || own == nil && (from == "cross-site" || from == "same-site") {
		s.render(w, r, http.StatusOK, switchView{r.PathValue("token"), own != nil})
		return
	}
	s.setCookie(w, r, r.PathValue("token"), cookieLife)
	s.redirect(w, r, "/wishlist")
}

// wishButton adds one wish with one tap.
type wishButton struct {
	wishlist.NewWish
	Label string
	Done  bool
}

// wishButton is nil where nothing could be wished.
func (s *site) wishButton(r *http.Request, n wishlist.NewWish) *wishButton {
	o := s.owner(r)
	wish, err := s.Wishlists.Interpret(n)
	if err != nil || o == nil && s.Wishlists.VisitorsOff {
		return nil
	}
	return &wishButton{n, wish.Text, o != nil && o.Has(wish.ID)}
}
