package app

import (
	"net/http"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/visitor"
)

// What one client may have open: connections, and requests on one connection of HTTP/2.
const maxConnectionsEach, maxRequestsEach = 64, 100

// siteServer is what visitors reach, with all their limits.
func (s *services) siteServer(set settings, started time.Time, demo bool, requests *precedence) (*http.Server, error) {
	mux := http.NewServeMux()
	if err := s.registerPublic(mux, set, started, demo); err != nil {
		return nil, err
	}
	handler, err := httpapi.Wrap(httpapi.Under(httpapi.BasePath(set.PublicURL), mux))
	if err != nil {
		return nil, err
	}
	site := newHTTPServer(requests.give(set.proxies.Resolve(handler, s.log)), s.log)
	site.ReadTimeout, site.WriteTimeout = httpapi.BodyPatience, visitorTimeout
	site.HTTP2 = &http.HTTP2Config{MaxConcurrentStreams: maxRequestsEach, WriteByteTimeout: idleTimeout}
	site.ConnState = visitor.NewSeats(visitorConnections(), maxConnectionsEach).ConnState(set.proxies)
	return site, nil
}
