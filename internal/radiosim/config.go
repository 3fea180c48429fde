package radiosim

import "time"

// Kind is the software that a Server imitates.
type Kind int

// The kinds of server.
const (
	Icecast    Kind = iota // Icecast 2.4.4
	Shoutcast1             // SHOUTcast 1.9; a real one has a single mount, "/"
	Web                    // an HTTP/1.1 front with no status page
	Icecast25              // Icecast 2.5
	IcecastKH              // the KH branch of Icecast
	Shoutcast2             // SHOUTcast 2.6
	AzuraCast              // its web port, with mounts at /listen/{shortcode}/{mount}
	RSAS                   // Rocket Streaming Audio Server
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
	// NoStatusPage removes every page that has titles.
	NoStatusPage bool

	// Hostname is what Icecast was told its name is, and puts in listenurl. Default "localhost".
	Hostname string
	// NoStatusJSON removes status-json.xsl alone.
	NoStatusJSON bool
	// CopiedStatusJSON gives IcecastKH the status-json.xsl that it does not ship.
	CopiedStatusJSON bool
	// StatusPrefix, such as "/listen/ferry", puts Icecast behind a proxy. The pages move under
	// it, and name mounts, which are still set by their full path, without it.
	StatusPrefix string

	// SevenForAll makes Shoutcast1 answer /7.html for agents that do not contain "Mozilla" too.
	SevenForAll bool
	// HideStats makes Shoutcast2 redirect its status pages.
	HideStats bool
	// ThreeSpaces makes Shoutcast2's pages put three spaces where " - " belongs.
	ThreeSpaces bool
	// Old makes Shoutcast2 version 2.0: ICY streams, XML only, no /statistics and no /7.html.
	Old bool

	// HealthPassword makes RSAS answer 401 on its health pages.
	HealthPassword bool

	// NoRanges makes Web ignore Range on HLS segments.
	NoRanges bool
	// Chunked makes Web, IcecastKH and AzuraCast send streams in chunks.
	Chunked bool
	// Fallback is the path of a mount that answers for all unknown paths, a missing robots.txt included.
	Fallback string
}
