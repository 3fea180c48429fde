package web

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"slices"
	"time"
)

// ipList is the format in which crawlers commonly publish their addresses.
type ipList struct {
	FormatVersion string     `json:"formatVersion"`
	SyncToken     string     `json:"synctoken"`
	CreationTime  time.Time  `json:"creationTime"`
	Prefixes      []ipPrefix `json:"prefixes"`
}

type ipPrefix struct {
	V4 netip.Prefix `json:"ipv4Prefix,omitzero"`
	V6 netip.Prefix `json:"ipv6Prefix,omitzero"`
}

// ips lists announced addresses with the present ones, so that an allow-list is ready when the change comes.
func (s *site) ips(w http.ResponseWriter, r *http.Request) {
	// The addresses can only change at a start.
	started := s.Instance.Started.UTC().Truncate(time.Second)
	list := ipList{FormatVersion: "1.0", SyncToken: started.Format("20060102T150405Z"), CreationTime: started, Prefixes: []ipPrefix{}}
	for _, addr := range slices.Concat(s.Instance.SourceIPs, s.Instance.NextSourceIPs) {
		addr = addr.Unmap()
		entry := ipPrefix{V6: netip.PrefixFrom(addr, addr.BitLen())}
		if addr.Is4() {
			entry = ipPrefix{V4: entry.V6}
		}
		if !slices.Contains(list.Prefixes, entry) {
			list.Prefixes = append(list.Prefixes, entry)
		}
	}
	content, err := json.MarshalIndent(list, "", "  ")
	if err != nil {
		s.fail(w, r, err)
		return
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	newFile("ips.json", append(content, '\n')).serve(w, r, cacheAnHour, started)
}
