package robots

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tuneping/tuneping/poller/policy"
)

const (
	us  = "User-agent: TunepingBot\n"
	all = "User-agent: *\n"
)

func parse(text string) Rules { return Parse([]byte(text), policy.RobotsToken) }

// both runs check on a file and on its stored text.
func both(text string, check func(Rules)) {
	r := parse(text)
	check(r)
	check(parse(r.Text()))
}

func utf16(t *testing.T, order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestRefused(t *testing.T) {
	for _, c := range []struct{ file, target, rule string }{
		{us + "Disallow : /", "/s", "Disallow: /"},
		{"User-agent : TunepingBot\nDisallow: /", "/s", "Disallow: /"},
		{us + "Disallow: /#no", "/s", "Disallow: /"},
		{"User-agent: TunepingBot#x\nDisallow: /", "/s", "Disallow: /"},
		{us + "Disallow: *", "/s", "Disallow: *"},
		{"User-agent: TunepingBot Disallow: /", "/s", "Disallow: /"},
		{"User-agent: x Disallow: /x User-agent: * Allow: /a Disallow : /s", "/s", "Disallow: /s"},
		{"User-agent:\u00a0TunepingBot\nDisallow:\u00a0/\u00a0", "/s", "Disallow: /"},
		{"User-agent:\xa0TunepingBot\nDisallow:\xa0/", "/s", "Disallow: /"},
		{"User-agent：TunepingBot\nDisallow：\u3000/", "/s", "Disallow: /"},
		{utf16(t, unicode.LittleEndian, unicode.UseBOM, us+"Disallow: /è"), "/%C3%A8", "Disallow: /è"},
		{utf16(t, unicode.BigEndian, unicode.UseBOM, us+"Disallow: /"), "/s", "Disallow: /"},
		{utf16(t, unicode.LittleEndian, unicode.IgnoreBOM, us+"Disallow: /"), "/s", "Disallow: /"},
		{"\uFEFF" + us + "Disallow: /", "/s", "Disallow: /"},
		{all + "Allow: /\n\uFEFF" + us + "Disallow: /", "/s", "Disallow: /"},
		{"User agent: TunepingBot\nDissallow: /", "/s", "Disallow: /"},
		{"user-agent TunepingBot\ndisallow /", "/s", "Disallow: /"},
		{"USER-AGENT: TUNEPINGBOT\rDISALLOW: /\r", "/s", "Disallow: /"},
		{"# caf\xe9\r\n" + us + "Disallow: /\r\n", "/s", "Disallow: /"},

		{"User-agent: Tune\nAllow: /\n" + all + "Disallow: /s", "/s", "Disallow: /s"},
		{us + "Crawl-delay: 5\nUser-agent: x\nDisallow: /", "/s", "Disallow: /"},
		{us + "Sitemap: http://radio.example/map.xml\nDisallow: /", "/s", "Disallow: /"},
		{us + "Disallow: /a\n" + all + "Allow: /\n" + us + "Disallow: /s", "/s", "Disallow: /s"},
		{"User-agent: x, *\nDisallow: /s", "/s", "Disallow: /s"},

		{all + "Disallow: /\nAllow: /$", "/live/", "Disallow: /"},
		{all + "Allow: /*.xsl\nDisallow: /status", "/status.xsl", "Disallow: /status"},
		{all + "Allow: /s\nDisallow: /s*", "/s", "Disallow: /s*"},
		{all + "Disallow: */s", "/s", "Disallow: */s"},
		{all + "Disallow: /*?sid=", "/stats?sid=1", "Disallow: /*?sid="},
		{all + "Disallow: /è", "/%C3%A8", "Disallow: /è"},
		{all + "Disallow: /%C3%A8", "/è", "Disallow: /%C3%A8"},
		{all + "Disallow: /\xe8", "/%e8", "Disallow: /%E8"},
		{all + "Disallow: /baz", "/%62%61%7A", "Disallow: /baz"},
		{all + "Disallow: /%62%61%7A", "/baz", "Disallow: /%62%61%7A"},
		{all + "Disallow: /%c3%a8", "/%C3%A8", "Disallow: /%c3%a8"},
		{all + "Disallow: /a%2A", "/a*", "Disallow: /a%2A"},
		{all + "Disallow: /a%24", "/a$", "Disallow: /a%24"},
		{all + "Disallow: /a$b", "/a$b", "Disallow: /a$b"},
		{all + "Disallow: /?u=https://a", "/?u=https%3A%2F%2Fa", "Disallow: /?u=https://a"},
		{all + "Disallow: /*%2F", "/?u=a%2Fb", "Disallow: /*%2F"},

		{all + "Disallow: live", "/live", "Disallow: /live"},
		{all + "Disallow: http://radio.example:8000/live", "/live", "Disallow: /live"},
		{all + "Disallow: /my stream", "/my%20stream", "Disallow: /my%20stream"},
		{all + "Disallow: /a, /s /b", "/a", "Disallow: /a"},
		{us + "Disallow: / please", "/s", "Disallow: /"},
		{us + "Disallow: “/”", "/s", "Disallow: /"},
		{us + "Disallow: /\x1b[2J", "/%1B[2J", "Disallow: /%1B[2J"},
		{all + "Disallow: /\nAllow: /public/\n", "/listen/a/radio.mp3", "Disallow: /"},
		{"User-agent:*\r\nDisallow:/\r\n", "/s", "Disallow: /"},

		{"Disallow: /x\n" + us + "Disallow: /", "/s", "Disallow: /"},
		{"Crawl-delay: 10\n" + us + "Disallow: /", "/s", "Disallow: /"},
		{"User-agent: x\nCrawl-delay: 10s\nCrawl-delay: 0,5\nCrawl-delay: -1\nCrawl-delay:\n" + us + "Disallow: /", "/s", "Disallow: /"},
		{"<p>\nAllow cookies\n</p>\n" + us + "Disallow: /", "/s", "Disallow: /"},
		{us + "Disallow: /\nAllow cookies", "/cookies", "Disallow: /"},
	} {
		both(c.file, func(r Rules) {
			if allowed, rule := r.Check(c.target); allowed || rule != c.rule {
				t.Errorf("%q, %s: allowed %v by %q, want it refused by %q", c.file, c.target, allowed, rule, c.rule)
			}
		})
	}
}

func TestAllowed(t *testing.T) {
	for _, c := range []struct{ file, target, rule string }{
		{"", "/s", ""},
		{"<html><body>Not found</body></html>", "/s", ""},
		{"Disallow: /", "/s", ""},
		{all + "Disallow: /s\nAllow: /s", "/s", "Allow: /s"},
		{all + "Disallow: /\nAllow: /", "/s", "Allow: /"},
		{all + "Disallow: /\nAllow: /$", "/", "Allow: /$"},
		{all + "Disallow: /\nAllow: /è", "/%c3%a8", "Allow: /è"},
		{all + "Disallow: /\nAllow: /%7Ejoe", "/~joe", "Allow: /%7Ejoe"},
		{all + "Disallow: /%73\nAllow: /s", "/s", "Allow: /s"},
		{all + "Disallow: /a*b", "/x/ab", ""},
		{all + "Disallow: /a*b$", "/a/^/ab/c", ""},
		{all + "Disallow: /s$", "/x/s", ""},
		{all + "Disallow: /s$", "/s/s", ""},
		{all + "Disallow: /a%2A", "/ab", ""},
		{all + "Disallow: /a%2Fb", "/a/b", ""},
		{all + "Disallow: /S", "/s", ""},
		{all + "Disallow: /\n" + us, "/s", ""},
		{all + "Disallow: /\n" + us + "Disallow:", "/s", ""},
		{us + "Disallow:\nUser-agent: x\nDisallow: /", "/s", ""},
		{all + "Disallow: /", "/robots.txt", ""},
		{all + "Note: we Disallow /s", "/s", ""},
		{all + "Note: never write Disallow: /s", "/s", ""},
		{all + "Disallow: Allow: /a", "/s", ""},
	} {
		both(c.file, func(r Rules) {
			if allowed, rule := r.Check(c.target); !allowed || rule != c.rule {
				t.Errorf("%q, %s: allowed %v by %q, want it allowed by %q", c.file, c.target, allowed, rule, c.rule)
			}
		})
	}
	if allowed, _ := (Rules{}).Check("/s"); !allowed {
		t.Error("the zero Rules refuse")
	}
}

func TestWhoIsNamed(t *testing.T) {
	for agent, named := range map[string]bool{
		"TunepingBot/0.1": true, "TunepingBot*": true, "Foo, TunepingBot": true, "tuneping": true, "Tuneping Bot": true,
		"Tuneping-Bot": true, `"TunepingBot"`: true, "Mozilla/5.0 (compatible; TunepingBot/2)": true,
		policy.UserAgent("0.1", "https://radio.example", ""): true,

		"Tune": false, "TuneIn": false, "Bot": false, "": false, "NotTunepingBot": false, "TunepingBot-Images": false,
		"Foo*": false, "Foo *": false, "Foo (+https://foo.example/tuneping)": false,
	} {
		if allowed, _ := parse("User-agent: " + agent + "\nDisallow: /").Check("/s"); allowed == named {
			t.Errorf("User-agent: %s: allowed %v", agent, allowed)
		}
	}
}

func TestBareDefault(t *testing.T) {
	const bare = all + "Disallow: /\n"
	for file, want := range map[string]bool{
		bare: true, "User-agent:*\r\nDisallow:/": true, "\uFEFF# default\n\nuser-agent: * # all\n\nDISALLOW: /\n\n": true,

		"": false, all: false, us + "Disallow: /": false, all + "Disallow: /*": false, all + "Disallow: *": false,
		all + "Disallow: /s": false, "Disallow: /\n" + all: false, "User-agent: x\n" + bare: false,
		bare + "Allow: /public/": false, bare + "Allow:": false, bare + "Crawl-delay: 5": false, bare + "Crawl-delay: soon": false,
		bare + "Noindex: /": false, bare + us: false, bare + us + "Disallow: /": false,
		bare + "Sitemap: https://radio.example/map.xml": false, bare + "User-agent: Googlebot\nAllow: /": false,
		bare + strings.Repeat("#\n", MaxSize): false,
	} {
		both(file, func(r Rules) {
			if r.BareDefault() != want {
				t.Errorf("%.80q: BareDefault is %v", file, !want)
			}
		})
	}
}

func TestCrawlDelay(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"10": 10 * time.Second, "0.5": time.Second / 2, ".5": time.Second / 2, "0,5": time.Second / 2, "0,500": time.Second / 2,
		"10s": 10 * time.Second, "10 Seconds": 10 * time.Second, "250ms": time.Second / 4, "2 min": 2 * time.Minute,
		"1h": time.Hour, "86,400": 24 * time.Hour, "1e30": Forever, "1e999": Forever, strings.Repeat("9", 400): Forever,
		"": 0, "-1": 0, "NaN": 0, "soon": 0,
		"5\nCrawl-delay: 30\nCrawl-delay: 7":               30 * time.Second,
		"5\nDisallow:\nUser-agent: x\nCrawl-delay: 60":     5 * time.Second,
		"60\nDisallow:\nUser-agent: Tuneping\nDisallow: /": 0,
	} {
		both(all+"Crawl-delay: "+value, func(r Rules) {
			if got := r.CrawlDelay(); got != want {
				t.Errorf("Crawl-delay: %q is %v, want %v", value, got, want)
			}
		})
	}
}

func TestTextHoldsOnlyWhatApplies(t *testing.T) {
	const others = "# hello\nUser-agent: x\nDisallow: /x\nSitemap: /map.xml\n"
	for file, want := range map[string]string{
		others:                     "",
		others + all + "Disallow:": "",
		others + us + "Disallow: /a\nDisallow: /a\nCrawl-delay: 1,5": us + "Crawl-delay: 1.500\nDisallow:/a\n",
	} {
		if got := parse(file).Text(); got != want {
			t.Errorf("%q is stored as %q, want %q", file, got, want)
		}
	}
}
