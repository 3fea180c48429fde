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
	mux := http.NewServeMux()
	mux.Handle(base+"/", http.StripPrefix(base, next))
	mux.Handle("/", next)
	return mux
}
