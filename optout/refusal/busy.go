package refusal

import (
	"net/http"
	"strings"
)

// What a BusyAnswer means.
const (
	Full         = "full"
	OffAir       = "off air"
	MissingMount = "missing mount"
)

// BusyAnswer is an answer that looks like a refusal, but that a server gives to everyone for a while.
type BusyAnswer struct {
	Server string
	Status int
	// Words is the whole value of Header or, where Header is empty, the whole reason phrase or the whole body.
	Words  string
	Header string
	What   string // Full, OffAir or MissingMount
}

// BusyAnswers is the closed list that Busy goes by. A 503 is not on it, as nobody takes that for a refusal.
func BusyAnswers() []BusyAnswer {
	return []BusyAnswer{
		{"Icecast", http.StatusForbidden, "max listeners reached", "", Full},
		{"Icecast", http.StatusForbidden, "Icecast connection limit reached", "", Full},
		{"Icecast", http.StatusForbidden, "busy, please try again later", "", Full},
		{"Icecast", http.StatusForbidden, "mountpoint unavailable", "", MissingMount},
		{"Icecast-KH", http.StatusForbidden, "Too many clients connected", "", Full},
		{"Icecast-KH", http.StatusForbidden, "server bandwidth reached", "", Full},
		{"Icecast-KH", http.StatusForbidden, "system limit reached", "", Full},
		{"SHOUTcast", http.StatusBadRequest, "Server Full", "", Full},
		{"SHOUTcast", http.StatusUnauthorized, "Service Unavailable", "", OffAir},
		{"SHOUTcast", http.StatusUnauthorized, "The resource requested is currently unavailable", "icy-notice2", OffAir},
		{"Triton", http.StatusForbidden, "430 Invalid Mount", "x-stw-error", MissingMount},
	}
}

// Busy reports whether a is one of BusyAnswers, and gives its What.
// The Server header plays no part, because operators and proxies rewrite it.
func Busy(a Answer) (what string, ok bool) {
	if a.Status < http.StatusBadRequest {
		return "", false
	}
	for _, known := range BusyAnswers() {
		if known.Status == a.Status && known.saidBy(a) {
			return known.What, true
		}
	}
	return "", false
}

// saidBy wants the words and no others: an operator's own refusal may well quote them.
func (b BusyAnswer) saidBy(a Answer) bool {
	says := func(text string) bool { return strings.EqualFold(strings.TrimSpace(text), b.Words) }
	if b.Header != "" {
		return says(strings.TrimSuffix(a.Header.Get(b.Header), "<BR>"))
	}
	return says(a.Reason) || says(string(a.body()))
}
