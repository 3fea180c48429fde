package radiosim

import (
	"net/http"
	"sync"
	"time"
)

// Server is one simulated streaming server. Every method is safe while it serves.
// Paths are matched as the client sends them, without the query. Mounts also match when percent-encoded.
type Server struct {
	// Log holds the requests to this server.
	*Log
	kind    Kind
	started time.Time
	audio   *audio
	api     *platformAPI // nil unless NewPlatformAPI made the server

	mu        sync.RWMutex
	config    Config
	mounts    []*mount // by path, the order of the status page
	added     int      // mounts so far, removed ones included
	overrides map[string]func(Request) (Response, bool)
	headers   map[string]http.Header
}

// NewServer returns a server with no mounts, and with no robots.txt unless its kind ships one.
func NewServer(kind Kind) *Server {
	return &Server{
		Log:       newLog(),
		kind:      kind,
		started:   time.Now(),
		audio:     sharedAudio(),
		overrides: map[string]func(Request) (Response, bool){},
		headers:   map[string]http.Header{},
	}
}

// Config returns the present configuration.
func (s *Server) Config() Config {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.config
}

// Configure changes the configuration for the requests that follow.
func (s *Server) Configure(change func(*Config)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.config)
}

// AllPaths stands for every path in Override and SetHeader.
const AllPaths = "*"

// Override answers path with r, whatever else is there. A path's own override beats AllPaths,
// so to refuse even robots.txt, clear that too.
func (s *Server) Override(path string, r Response) {
	s.OverrideFunc(path, func(Request) (Response, bool) { return r, true })
}

// OverrideFunc asks f for the answer to each request for path. If f declines, the server answers as usual.
func (s *Server) OverrideFunc(path string, f func(Request) (Response, bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.overrides[path] = f
}

// ClearOverride undoes Override and OverrideFunc.
func (s *Server) ClearOverride(path string) { s.OverrideFunc(path, nil) }

// SetRobots serves body as robots.txt. It is short for an Override of "/robots.txt".
func (s *Server) SetRobots(body string) { s.Override("/robots.txt", Text("text/plain", body)) }

// SetHeader adds a header to every answer for path, one line a value. With no values it removes it.
func (s *Server) SetHeader(path, name string, values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.headers[path] == nil {
		s.headers[path] = http.Header{}
	}
	s.headers[path][name] = values
}
