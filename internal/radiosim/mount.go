package radiosim

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Codec is a mount's audio format.
type Codec string

// The codecs. MP3 and AAC carry titles in ICY blocks, the others in Ogg comments.
const (
	MP3    Codec = "MP3"
	AAC    Codec = "AAC"
	Vorbis Codec = "OGG"
	Opus   Codec = "OPUS"
	FLAC   Codec = "FLAC"
)

func (c Codec) isOgg() bool { return c == Vorbis || c == Opus || c == FLAC }

func (c Codec) contentType() string {
	switch c {
	case AAC:
		return "audio/aac"
	case Vorbis:
		return "application/ogg"
	case Opus, FLAC:
		return "audio/ogg"
	default:
		return "audio/mpeg"
	}
}

// Mount is one stream. The zero value is a listed MP3 stream whose title was never set.
type Mount struct {
	Name, Genre string
	Codec       Codec // default MP3
	Bitrate     int   // kbit/s; default 128, which Icecast then does not announce
	MetaInt     int   // default 16000, 8192 on SHOUTcast 1, 16384 on 2; a small one makes simulations cheap
	SID         int   // SHOUTcast 2's stream number; default the order of adding, from 1

	// Title is the raw bytes that the encoder sent. Ogg splits it at " - " into artist and title.
	Title string
	// TitleAt, if set, replaces Title. It must be pure and must not call the Server.
	TitleAt func(time.Time) string
	// StreamTitle, if set, is in the stream while the status page goes on showing the above.
	StreamTitle string
	// PageTitle, if set, is on the status pages while the stream goes on with the above.
	PageTitle string
	// Lag is how long a new title takes to reach the stream. The status page has it at once.
	Lag time.Duration
	// UTF8 tells Icecast that titles are UTF-8. Without it the status page reads them as Latin-1.
	UTF8 bool

	ZeroBlocks  int  // this many blocks of length zero come first
	IntroBlocks int  // then this many with an empty title
	NoMetadata  bool // no icy-metaint, no comments, and no title on the status page
	PreRoll     bool // for the first 30 s of every connection, each block announces an advert
	NoBurst     bool // the stream starts at its bitrate

	// HLS, on a Web server, makes the mount's path a playlist of ten-second segments. It lists
	// finished ones, each with the title at its start, so the newest title is 10 to 20 s old.
	HLS HLSKind
	// Master makes that path a master playlist of two variants, whose URLs carry a token.
	Master bool
	// TokenLife is how long a token works before it gets 403. Zero is for ever.
	TokenLife time.Duration

	Hidden   bool // streams, but is not on the status page
	OffAir   bool // 404; SHOUTcast 401
	Full     bool // Icecast 2.4, KH and AzuraCast 403; ICY 400; others 503
	Password bool // 401, ICY 403
}

func (m *Mount) name() string  { return cmp.Or(m.Name, "Unspecified name") }
func (m *Mount) genre() string { return cmp.Or(m.Genre, "various") }
func (m *Mount) bitrate() int  { return cmp.Or(m.Bitrate, 128) }

// mount is a Mount with its past. It is replaced, never changed, so streams read it without a lock.
type mount struct {
	Mount
	path      string
	started   string // as the status page has it
	order     int
	changed   time.Time // when Title was last set to something new
	titled    bool
	lastValid string        // what a UTF-8 mount shows after it has dropped an update
	earlier   []formerTitle // as far back as memory
}

type formerTitle struct {
	title string
	until time.Time
}

func (m *mount) titleAt(t time.Time) string {
	if m.TitleAt != nil {
		return m.TitleAt(t)
	}
	for _, former := range m.earlier {
		if t.Before(former.until) {
			return former.title
		}
	}
	return m.Title
}

// memory is how long a former title can still be asked for.
func (m *mount) memory() time.Duration {
	if m.HLS == NoHLS {
		return m.Lag
	}
	return m.Lag + (keptSegments+1)*segmentLength
}

func (m *mount) streamTitle(now time.Time) string {
	return cmp.Or(m.StreamTitle, m.titleAt(now.Add(-m.Lag)))
}

// SetMount adds a mount, or replaces the one at path.
func (s *Server) SetMount(path string, m Mount) {
	s.UpdateMount(path, func(old *Mount) { *old = m })
}

// UpdateMount changes the mount at path, which it adds if need be.
func (s *Server) UpdateMount(path string, change func(*Mount)) {
	s.updateMount(path, func(m *mount) { change(&m.Mount) })
}

// SetTitle sends a title, as raw bytes, to the mount at path, which it adds if need be.
func (s *Server) SetTitle(path, title string) {
	s.updateMount(path, func(m *mount) { m.Title, m.TitleAt, m.titled = title, nil, true })
}

// RemoveMount removes the mount at path.
func (s *Server) RemoveMount(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i, found := s.findMount(path); found {
		s.mounts = slices.Delete(s.mounts, i, i+1)
	}
}

func (s *Server) updateMount(path string, change func(*mount)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	i, found := s.findMount(path)
	if !found {
		s.added++
		s.mounts = slices.Insert(s.mounts, i, &mount{path: path, order: s.added, changed: now, started: startFields("stream_start", now)})
	}
	old := s.mounts[i]
	m := *old
	change(&m)
	m.titled = m.titled || m.Title != "" || m.TitleAt != nil
	if utf8.ValidString(m.Title) {
		m.lastValid = m.Title
	}
	if found && m.Title != old.Title {
		m.changed = now
		// The first title of an HLS mount fills the segments that are already listed.
		if m.HLS == NoHLS || old.titled {
			m.earlier = slices.DeleteFunc(append(slices.Clone(old.earlier), formerTitle{old.Title, now}),
				func(former formerTitle) bool { return now.Sub(former.until) >= m.memory() })
		}
	}
	s.mounts[i] = &m
}

func (s *Server) findMount(path string) (int, bool) {
	return slices.BinarySearchFunc(s.mounts, path, func(m *mount, path string) int { return strings.Compare(m.path, path) })
}

func (s *Server) mount(path string) *mount {
	if i, found := s.findMount(path); found {
		return s.mounts[i]
	}
	return nil
}
