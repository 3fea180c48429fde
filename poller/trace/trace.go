// Package trace is the account of one read, for the admin.
package trace

// Step is one thing that the bot did or decided.
type Step struct {
	// Kind is "robots", "request", "title" or "verdict".
	Kind string `json:"kind"`
	URL  string `json:"url,omitempty"`
	Text string `json:"text"`
	// Robots is a robots step's verdict, for the Report.
	Robots string `json:"-"`
}

// Report is a whole probe.
type Report struct {
	Steps []Step `json:"steps"`
	// Robots is the verdict on the last URL of the stream: "allowed" or "disallowed". It is empty if there was none.
	Robots string `json:"robots,omitempty"`
	// Redirects are the URLs that the stream's led to, playlist entries included.
	Redirects []string `json:"redirects"`
	Server    string   `json:"server,omitempty"`
	// Method and Source are how the station would be read.
	Method string `json:"method,omitempty"`
	Source string `json:"source,omitempty"`

	RawTitle       string `json:"raw_title"`
	RawTitleBase64 []byte `json:"raw_title_base64,omitempty"`
	Artist         string `json:"artist,omitempty"`
	Title          string `json:"title,omitempty"`
	Classification string `json:"classification,omitempty"`

	// Bytes is all the traffic, with an estimate of the packets' own overhead.
	Bytes int `json:"bytes"`
	// Problem says why there is no title.
	Problem string `json:"problem,omitempty"`
}
