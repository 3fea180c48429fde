package refusal

import (
	"net/http"
	"regexp"
	"strings"
)

// Challenge reports a firewall's or anti-bot service's challenge or block. These come with any status, 200 and 429
// included, so ask before looking at the status. Signs that an answer merely passed through such a service never count.
func Challenge(a Answer) (evidence string, ok bool) {
	sign := headerSign(a.Header)
	if sign == "" && mayBeChallengePage(a) {
		sign = pageSign(a, readPage(a.body()))
	}
	if sign == "" {
		return "", false
	}
	return a.evidence(sign), true
}

func headerSign(header http.Header) string {
	for _, sign := range []struct{ vendor, header, value string }{
		{"Cloudflare", "Cf-Mitigated", "challenge"},
		{"AWS WAF", "X-Amzn-Waf-Action", "challenge"},
		{"AWS WAF", "X-Amzn-Waf-Action", "captcha"},
		{"Vercel", "X-Vercel-Mitigated", "challenge"},
		{"Vercel", "X-Vercel-Mitigated", "deny"},
		{"DataDome", "X-Dd-B", "1"},
		{"DataDome", "X-Dd-B", "2"},
		{"Sucuri", "X-Sucuri-Block", ""}, // any value
	} {
		for _, value := range header.Values(sign.header) {
			if sign.value == "" || strings.EqualFold(strings.TrimSpace(value), sign.value) {
				return sign.vendor + " header " + strings.ToLower(sign.header) + ": " + value
			}
		}
	}
	return ""
}

// mayBeChallengePage leaves out server errors, whose pages share their looks with challenges.
// Older challenges do come with 503.
func mayBeChallengePage(a Answer) bool {
	if len(a.Body) == 0 || a.Status >= http.StatusInternalServerError && a.Status != http.StatusServiceUnavailable {
		return false
	}
	contentType := a.Header.Get("Content-Type")
	if contentType == "" {
		contentType = http.DetectContentType(a.Body)
	}
	return isHTML(contentType)
}

var (
	cloudflareScript = regexp.MustCompile(`\b_cf_chl_opt\s*=`)
	sucuriScript     = regexp.MustCompile(`\bsucuri_cloudproxy_js\s*=`)
)

// pageSign trusts markup with any status. A page's words and title may be a song's, so they need more beside them.
func pageSign(a Answer, p page) string {
	const incident = "Incapsula incident ID"
	forbidden := a.Status == http.StatusForbidden
	// Rate limits and outages are shown in the same frames as blocks.
	passing := a.Status == http.StatusTooManyRequests || a.Status == http.StatusServiceUnavailable
	server := strings.ToLower(a.Header.Get("Server"))
	switch {
	case cloudflareScript.MatchString(p.scripts):
		return "Cloudflare script _cf_chl_opt"
	case p.title == "Just a moment..." && (forbidden || passing && server == "cloudflare"),
		p.title == "Attention Required! | Cloudflare" && a.Status >= http.StatusBadRequest && !passing:
		return "Cloudflare page " + p.title
	case p.anubis:
		return "Anubis element anubis_challenge"
	case strings.Contains(p.sources, "/.within.website/x/cmd/anubis/") && !passing:
		return "Anubis page loading /.within.website/x/cmd/anubis/"
	case forbidden && strings.Contains(p.sources+p.scripts, "captcha-delivery.com"):
		return "DataDome page loading captcha-delivery.com"
	case sucuriScript.MatchString(p.scripts):
		return "Sucuri script sucuri_cloudproxy_js"
	case strings.Contains(p.title, "Sucuri WebSite Firewall") && strings.Contains(p.title, "Access Denied") &&
		(forbidden || !passing && strings.HasPrefix(server, "sucuri")):
		return "Sucuri page " + p.title
	case !passing && strings.Contains(p.frames, incident), forbidden && strings.Contains(p.words, incident):
		return "Imperva page with an " + incident
	case strings.EqualFold(p.title, "DDoS-Guard") && (forbidden || !passing && server == "ddos-guard"):
		return "DDoS-Guard page " + p.title
	}
	return ""
}
