package streamurl

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func must(t *testing.T, raw string) URL {
	t.Helper()
	u, err := Parse(raw)
	if err != nil {
		t.Fatalf("Parse(%q): %v", raw, err)
	}
	return u
}

func TestParse(t *testing.T) {
	for raw, want := range map[string]string{
		" HTTPS://Stream.Example.NET.:443/Live#top ": "https://stream.example.net/Live",
		"http://radio.example":                       "http://radio.example/",
		"http://radio.example:8000;":                 "http://radio.example:8000/;",
		"http://radio.example:/a?b=c d":              "http://radio.example/a?b=c%20d",
		"http://radio.example?sid=2":                 "http://radio.example/?sid=2",
		"http://Bücher.example/100%/é%2f":            "http://xn--bcher-kva.example/100%25/%C3%A9%2f",
		"http://my_radio.r3---sn.example/a@b":        "http://my_radio.r3---sn.example/a@b",
		"http://[2001:DB8::1]:8000/x":                "http://[2001:db8::1]:8000/x",
		"http://[::ffff:192.0.2.1]/x":                "http://192.0.2.1/x",
		"http://radio.example/a\r\nHost: b":          "http://radio.example/a%0D%0AHost:%20b",
	} {
		if got := must(t, raw).String(); got != want {
			t.Errorf("Parse(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for raw, want := range map[string]string{
		"radio.example/live":           "must start with http",
		"mms://radio.example/live":     "must start with http",
		"http://":                      "not a host name",
		"http://radio example/":        "not a host name",
		"http://2130706433/":           "not a host name",
		"http://127.1/":                "not a host name",
		"http://radio.example:80000/":  "from 1 to 65535",
		"http://me:secret@radio.test/": "password",
		"http://radio.example/" + strings.Repeat("a", MaxLength): "the limit is",
	} {
		if _, err := Parse(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.40q) gives %v, want %q", raw, err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	base := must(t, "https://radio.example:8443/a/b.m3u?x=1")
	for ref, want := range map[string]string{
		"c d.mp3":                 "https://radio.example:8443/a/c%20d.mp3",
		"/go?to=http://b.example": "https://radio.example:8443/go?to=http://b.example",
		"//b.example/live":        "https://b.example/live",
		"HTTP://B.example:8000;":  "http://b.example:8000/;",
		"../live?token=50%":       "https://radio.example:8443/live?token=50%25",
		"file:///etc/passwd":      "",
		"javascript:alert(1)":     "",
	} {
		if got, _ := base.Resolve(ref); got.String() != want {
			t.Errorf("Resolve(%q) = %q, want %q", ref, got, want)
		}
	}
}

func TestStream(t *testing.T) {
	groups := [][]string{
		{"http://r.example/live", "https://R.example/live/", "http://r.example/live?ref=rb&t=1", "http://r.example/%6Cive", "http://r.example/live;"},
		{"http://r.example:8000", "http://r.example:8000/;stream.mp3", "http://r.example:8000/?sid=1"},
		{"http://r.example:8000/?sid=2", "http://r.example:8000/;?nocache=9&sid=2"},
		{"http://r.example:8002/"},
		{"http://r.example/Tune.ashx?id=s1"},
		{"http://r.example/Tune.ashx?id=s2"},
	}
	seen := map[string]int{}
	for i, group := range groups {
		name := must(t, group[0]).Stream()
		if other, taken := seen[name]; taken {
			t.Errorf("%s and %s are one stream", group[0], groups[other][0])
		}
		seen[name] = i
		for _, raw := range group {
			if got := must(t, raw).Stream(); got != name {
				t.Errorf("%s is %q, want %q", raw, got, name)
			}
		}
	}
}

func TestParsedURLsAreStableAndSafeToSend(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "É", ".", ":", "80", "/", "?", ";", "%", "%41", " ", "\r\n", "\x00", "[", "]", "::1", "#", "-", "\xff"}
	parsed := 0
	for range 20000 {
		raw := "http://h"
		for range random.IntN(8) {
			raw += parts[random.IntN(len(parts))]
		}
		u, err := Parse(raw)
		if err != nil {
			continue
		}
		parsed++
		if again := must(t, u.String()); again != u {
			t.Fatalf("%q gives %#v, then %#v", raw, u, again)
		}
		if strings.ContainsFunc(u.String(), func(r rune) bool { return r <= ' ' || r > '~' }) {
			t.Fatalf("%q gives %q", raw, u)
		}
	}
	if parsed < 2000 {
		t.Errorf("only %d inputs parsed", parsed)
	}
}
