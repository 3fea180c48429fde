package web

import (
	"html/template"
	"net/http"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/policy"
)

const (
	optOutSubject = "Opt-out"
	// recheckWithin is the time that RobotsChecker has.
	recheckWithin = time.Minute
)

// botFacts is every number and name that a translation may use. None is typed into one, so that the page
// cannot drift from what the scheduler does.
func botFacts(l *locale, tag language.Tag, in Instance) (facts placeholders, err error) {
	facts = placeholders{
		"Bot":      policy.RobotsToken,
		"Subject":  optOutSubject,
		"Version":  text(in.Version),
		"Contact":  `<a href="` + text(mailto(in.Contact)) + `">` + text(in.Contact) + `</a>`,
		"Operator": "<bdi>" + text(in.Operator) + "</bdi>",
		"RDNSName": code(in.RDNSName),

		"IPsLink":          `<a href="` + text(httpapi.BasePath(in.PublicURL)) + `/bot/ips.json">/bot/ips.json</a>`,
		"MusicBrainzLink":  `<a href="https://musicbrainz.org/">MusicBrainz</a>`,
		"DirectoryLink":    `<a href="https://www.radio-browser.info/">radio-browser.info</a>`,
		"DirectoryLicence": "CC0",
		"HTTP":             "HTTP/1.1",
		"Platforms":        "Zeno, Triton, laut.fm, Radio.co, Radiojar, Live365, SomaFM",
		"IcyHeader":        "Icy-MetaData: 1",
		"RobotsRFC":        "RFC 9309",
		"ServerError":      "5xx",
	}
	printer := message.NewPrinter(tag)
	for name, n := range botNumbers() {
		facts[name] = text(printer.Sprint(n))
	}
	for name, d := range botDurations() {
		if facts[name], err = l.duration(d); err != nil {
			return nil, err
		}
	}
	return facts, nil
}

func code(s string) template.HTML { return "<code>" + text(s) + "</code>" }

func botNumbers() map[string]int {
	const (
		kb, mb   = 1000, 1000 * 1000
		dayBytes = policy.StreamWireBytes * int(24*time.Hour/policy.StreamInterval)
	)
	return map[string]int{
		"JitterPercent":         policy.JitterPercent,
		"MaxFollowed":           policy.MaxFollowed,
		"StreamReadBytes":       policy.StreamReadBytes,
		"StreamWireKB":          (policy.StreamWireBytes + kb - 1) / kb,
		"SegmentKB":             policy.SegmentWireBytes / kb,
		"StreamDayMB":           (dayBytes + mb - 1) / mb,
		"ConnectionsPerAddress": policy.ConnectionsPerAddress,
		"MaxRedirects":          policy.MaxRedirects,
		"MaxDiscoveryURLs":      policy.MaxDiscoveryURLs,
		"MaxDisagreements":      policy.MaxDisagreements,
		"TimeoutsBeforePause":   policy.TimeoutsBeforePause,

		"MaxContact":   optout.MaxContact,
		"MaxMessage":   optout.MaxMessage,
		"Unauthorized": http.StatusUnauthorized,
		"Forbidden":    http.StatusForbidden,
		"TooMany":      http.StatusTooManyRequests,
		"Unavailable":  http.StatusServiceUnavailable,
	}
}

func botDurations() map[string]time.Duration {
	return map[string]time.Duration{
		"StatusInterval":     policy.StatusInterval,
		"StreamInterval":     policy.StreamInterval,
		"FollowedInterval":   policy.FollowedInterval,
		"IdleInterval":       policy.IdleInterval,
		"IdleAfter":          policy.IdleAfter,
		"ConnectTimeout":     policy.ConnectTimeout,
		"RequestTimeout":     policy.RequestTimeout,
		"MissMemory":         policy.MissMemory,
		"FirstBackoff":       policy.FirstBackoff,
		"MaxBackoff":         policy.MaxBackoff,
		"RetireAfter":        policy.RetireAfter,
		"AddressPause":       policy.AddressPause,
		"RobotsRefresh":      policy.RobotsRefresh,
		"StreamCheck":        policy.StreamCheck,
		"RequestTakesEffect": policy.RequestTakesEffect,
		"OptOutWithin":       policy.OptOutWithin,
		"KeepConnections":    policy.KeepConnections,
		"KeepHourlyTotals":   policy.KeepHourlyTotals,
		"RecheckWithin":      recheckWithin,
	}
}
