package admin

import "github.com/tuneping/tuneping/store/streamurl"

// ProbeQuery is a stream to read once. A running server uses its own identity, and its own AllowNet where that is empty.
type ProbeQuery struct {
	URL       streamurl.URL `json:"url"`
	AllowNet  string        `json:"allow_net,omitempty"`
	Version   string        `json:"version"`
	Contact   string        `json:"contact,omitempty"`
	PublicURL string        `json:"public_url,omitempty"`
	SourceIPs []string      `json:"source_ips,omitempty"`
}
