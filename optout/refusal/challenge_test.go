package refusal

import (
	"fmt"
	"strings"
	"testing"
)

func htmlAnswer(status int, server, body string) string {
	return fmt.Sprintf("HTTP/1.1 %d X\nServer: %s\nContent-Type: text/html; charset=UTF-8\n\n%s", status, server, body)
}

const impervaFrame = `<iframe src="/_Incapsula_Resource?x=1">Request unsuccessful. Incapsula incident ID: 1-2</iframe>`

func TestChallenges(t *testing.T) {
	for _, c := range []struct{ vendor, raw string }{
		{"Cloudflare", "HTTP/1.1 403 Forbidden\ncf-mitigated: challenge"},
		{"Cloudflare", htmlAnswer(200, "", `<script>(function(){window._cf_chl_opt={cvId:'3'}})()</script>`)},
		{"Cloudflare", htmlAnswer(503, "", `<script>window._cf_chl_opt = {cut short`)},
		{"Cloudflare", htmlAnswer(403, "", "<TITLE>\n Just a moment...\n</TITLE>")},
		{"Cloudflare", htmlAnswer(503, "cloudflare", `<title>Just a moment...</title>`)},
		{"Cloudflare", "HTTP/1.1 403 Forbidden\n\n<html><title>Attention Required! | Cloudflare</title>"},
		{"AWS WAF", "HTTP/1.1 202 Accepted\nx-amzn-waf-action: challenge"},
		{"AWS WAF", "HTTP/1.1 405 Not Allowed\nx-amzn-waf-action: CAPTCHA"},
		{"Vercel", "HTTP/1.1 429 Too Many Requests\nx-vercel-mitigated: challenge\nRetry-After: 5"},
		{"Vercel", "HTTP/1.1 403 Forbidden\nx-vercel-mitigated: deny"},
		{"Anubis", htmlAnswer(200, "", `<script id="anubis_challenge" type="application/json">{}</script>`)},
		{"Anubis", htmlAnswer(200, "", `<img src="/.within.website/x/cmd/anubis/static/img/reject.webp"/>`)},
		{"DataDome", "HTTP/1.1 403 Forbidden\nx-dd-b: 1"},
		{"DataDome", "HTTP/1.1 200 OK\nx-dd-b: 2"},
		{"DataDome", htmlAnswer(403, "", `<script src="https://ct.captcha-delivery.com/c.js"></script>`)},
		{"Sucuri", "HTTP/1.1 403 Forbidden\nX-Sucuri-Block: BNP005"},
		{"Sucuri", htmlAnswer(403, "", `<title>Sucuri WebSite Firewall - Access Denied</title>`)},
		{"Sucuri", htmlAnswer(307, "", `<script>var s={},sucuri_cloudproxy_js='',S='';</script>`)},
		{"Imperva", htmlAnswer(200, "", impervaFrame)},
		{"Imperva", htmlAnswer(403, "", `<p>Incapsula incident ID: 1-2</p>`)},
		{"DDoS-Guard", htmlAnswer(403, "", `<title>DDoS-Guard</title>`)},
		{"DDoS-Guard", htmlAnswer(200, "ddos-guard", `<title>DDOS-GUARD</title>`)},
	} {
		if evidence, ok := Challenge(answer(t, c.raw)); !ok || !strings.Contains(evidence, c.vendor) {
			t.Errorf("%q: got %q, want a challenge by %s", c.raw, evidence, c.vendor)
		}
	}
}

func TestNoChallenge(t *testing.T) {
	raws := []string{
		htmlAnswer(200, "cloudflare", `<script>window.__CF$cv$params={};a.src='/cdn-cgi/challenge-platform/scripts/jsd/main.js'</script>`),
		htmlAnswer(200, "", `<script src="/_Incapsula_Resource?x=1"></script><p>Incapsula incident ID</p>`),
		htmlAnswer(200, "", `<script src="https://ct.captcha-delivery.com/c.js"></script>`),
		htmlAnswer(200, "", `<a href="/.within.website/x/cmd/anubis/">what we use</a>`),
		htmlAnswer(200, "", `<HTML><body>1,1,5,100,1,128,<script>_cf_chl_opt=1</script><b id="anubis_challenge"></body></html>`),
		htmlAnswer(429, "cloudflare", `<title>Attention Required! | Cloudflare</title>Error 1015: You are being rate limited`),
		htmlAnswer(429, "ddos-guard", `<title>DDoS-Guard</title>`),
		htmlAnswer(503, "nginx", `<title>Just a moment...</title>Back soon`),
		htmlAnswer(502, "", impervaFrame),
		htmlAnswer(503, "", impervaFrame),
		htmlAnswer(502, "ddos-guard", `<title>DDoS-Guard</title>`),
		htmlAnswer(504, "Sucuri/Cloudproxy", `<title>Sucuri WebSite Firewall - Backend Server timeout</title>`),
		htmlAnswer(500, "", `<img src="/.within.website/x/cmd/anubis/static/img/reject.webp">`),
		"HTTP/1.1 429 Too Many Requests\nx-vercel-mitigated: rate_limit",
		"HTTP/1.1 404 Not Found\nContent-Type: application/json\n\n" + `{"title":"<script>_cf_chl_opt=1</script>"}`,
	}
	for status := 520; status <= 526; status++ {
		raws = append(raws, htmlAnswer(status, "cloudflare", `<title>Attention Required! | Cloudflare</title>`))
	}
	for _, passesThrough := range []string{
		"Server: cloudflare\ncf-ray: 1-FRA", "cf-error-type: 1000", "cf-error-type: 1016", "cf-error-type: 1101", "cf-error-type: 1102",
		"x-amzn-requestid: 1\nx-amz-cf-id: 2", "Server: Vercel\nx-vercel-id: 1", "x-datadome: protected\nSet-Cookie: datadome=1",
		"X-Sucuri-ID: 1\nX-Sucuri-Cache: HIT\nServer: Sucuri/Cloudproxy", "Server: ddos-guard\nSet-Cookie: __ddg1=1",
		"X-Iinfo: 1\nX-CDN: Imperva\nSet-Cookie: incap_ses_1=1\nSet-Cookie: visid_incap_1=1",
	} {
		for _, status := range []int{200, 403, 429, 503, 530} {
			raws = append(raws, fmt.Sprintf("HTTP/1.1 %d X\n%s\nContent-Type: text/html\n\n<title>Radio</title>", status, passesThrough))
		}
	}
	for _, song := range []string{
		"Just a moment...", "Attention Required! | Cloudflare", "DDoS-Guard", "Sucuri WebSite Firewall - Access Denied", "_cf_chl_opt",
		"Incapsula incident ID", "id=&quot;anubis_challenge&quot;", "/.within.website/x/cmd/anubis/", "captcha-delivery.com", "sucuri_cloudproxy_js",
	} {
		raws = append(raws, htmlAnswer(200, "cloudflare", fmt.Sprintf(`<title>%[1]s</title><td title="%[1]s">%[1]s</td><script>song="%[1]s"</script>`, song)))
	}
	for _, raw := range raws {
		if evidence, ok := Challenge(answer(t, raw)); ok {
			t.Errorf("%q is taken for a challenge: %s", raw, evidence)
		}
	}
}
