package streamurl

import (
	"strings"
	"testing"
)

func FuzzURL(f *testing.F) {
	f.Add(" HTTP://München.example.:80;a b%zz?sid=2&t=1#x", "../a?b")
	f.Add("https://[::ffff:192.0.2.7]:8443/%61/", "//xn--mnchen-3ya.example/")
	f.Add("http://１２７.0.0.1", "https://[2001:db8::7]")
	f.Add("http://a.example/"+strings.Repeat("é", MaxLength/4), "")
	f.Fuzz(func(t *testing.T, raw, ref string) {
		base, err := Parse(raw)
		if err != nil {
			return
		}
		next, err := base.Resolve(ref)
		if err != nil {
			next = base
		}
		for _, u := range []URL{base, next} {
			again, err := Parse(u.String())
			if err != nil || again != u || strings.ContainsFunc(u.String()+u.Stream(), func(r rune) bool { return r <= ' ' || r > '~' }) {
				t.Fatalf("%#v reads as %#v, %v", u, again, err)
			}
			if u.Target[0] != '/' {
				t.Fatalf("%#v", u)
			}
			// Any station may redirect within its server.
			if got, err := u.Resolve("/other"); err != nil || got != u.At("/other") {
				t.Fatalf("/other from %#v is %#v, %v", u, got, err)
			}
		}
	})
}
