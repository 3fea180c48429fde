package radiosim

import (
	"net/http"
	"sync"
	"time"
)

// Kind is the software that a Server imitates.
type Kind int

// The kinds of server.
const (
	Icecast    Kind = iota // Icecast 2.4.4
	Shoutcast1             // SHOUTcast 1.9; a real one has a single mount, "/"
	Web                    // an HTTP/1.1 front with no status page
)

// Config is how a whole Server behaves. The zero value is a healthy server as installed.
type Config struct {
	// Latency passes between a request and its answer.
	Latency time.Duration
	// Drip sends every answer one byte at a time, this far apart.
	Drip time.Duration
	// Stall reads each request and never answers.
	Stall bool
	// Full turns every request away as this kind of server does at its connection limit.
	Full bool

	// Hostname is what Icecast was told its name is, and puts in listenurl. Default "localhost".
	Hostname string
	// NoStatusPage removes Icecast's status-json.xsl.
	NoStatusPage bool
	// StatusPrefix, such as "/listen/ferry", puts Icecast behind a proxy. The page moves under
	// it, and names mounts, which are still set by their full path, without it.
	StatusPrefix string

	// Chunked makes a Web server send streams in chunks.
	Chunked bool
	// Fallback is the path of a mount that answers for all unknown paths, robots.txt included.
	Fallback string
}

// Server is one simulated streaming server. Every method is safe while it serves.
// Paths are matched as the client sends them, without the query. Mounts also match when percent-encoded.
type Server struct {
	// Log holds the requests to this server.
	*Log
	kind    Kind
	started time.Time
	audio   *audio

	mu        sync.RWMutex
	config    Config
	mounts    []*mount // by path, the order of the status page
	overrides map[string]func(Request) (Response, bool)
	headers   map[string]http.Header
}

// NewServer returns a server with no mounts and no robots.txt.
func NewServer(kind Kind) *Server {
	return &Server{
		Log:       newLog(),
		kind:      kind,
		started:   time.Now(),
		audio:     newAudio(),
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
