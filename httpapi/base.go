package httpapi

import (
	"net/http"
	"net/url"
	"strings"
)

// BasePath is the path under which a public URL puts the site: "" or such as "/radio".
func BasePath(publicURL string) string {
	u, err := url.Parse(publicURL)
	if err != nil {
		return ""
	}
	return strings.TrimRight(u.EscapedPath(), "/")
}

// Under serves next under base, whether or not the proxy takes that off the path.
func Under(base string, next http.Handler) http.Handler {
	if base == "" {
		return next
	}
	plain, _ := url.PathUnescape(base) // it was escaped
	mux := http.NewServeMux()
	mux.HandleFunc(base+"/", func(w http.ResponseWriter, r *http.Request) {
		// http.StripPrefix cannot take off a prefix that is escaped in one form of the path and not in the other.
		inner, u := *r, *r.URL
		u.Path, u.RawPath = strings.TrimPrefix(u.Path, plain), strings.TrimPrefix(u.RawPath, base)
		inner.URL = &u
		next.ServeHTTP(w, &inner)
	})
	mux.Handle("/", next)
	return mux
}
