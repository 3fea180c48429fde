package optout_test

import (
	"strings"
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/optout"
)

func FuzzOptOutFile(f *testing.F) {
	f.Add("Mine\n- a.example # why\n<https://u@B.example:443/live?a=1,2>.\n[2001:db8::7]\n")
	f.Add("Mine;\nid;Host;Note\n1;*.münchen.example;\"a\nb\"\n")
	f.Add(mailHeader + "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n<a href=a.example>Host:b.example</a>を\r\n" +
		"--b\r\nContent-Type: message/rfc822\r\n\r\nFrom: a\r\n\r\n-- \r\nc.example\r\n--b--\r\n")
	f.Add("Subject: =?iso-8859-1?q?m=FCnchen.example?=\nContent-Transfer-Encoding: base64\n\nYS5leGFtcGxl")
	f.Fuzz(func(t *testing.T, content string) {
		var file optout.File
		var err error
		fuzztest.Frugal(t, len(content), func() { file, err = optout.ReadFile(strings.NewReader(content)) })
		if err != nil && !optout.IsBadInput(err) || err == nil && len(file.Mentions) == 0 {
			t.Fatalf("got %+v, %v", file, err)
		}
		for _, m := range append(file.Mentions, optout.Mention{Text: content}) {
			target, err := optout.ParseTarget(m.Text)
			if err != nil {
				if file.Mail && m.Text != content {
					t.Fatalf("the e-mail gave %q: %v", m.Text, err)
				}
				continue
			}
			// What is printed for the admin to paste must lead to the same server.
			fuzztest.OneLine(t, target.String())
			if again, err := optout.ParseTarget(target.String()); err != nil || again.ID != target.ID || again.Host != target.Host {
				t.Fatalf("%q is %#v, which reads as %#v, %v", m.Text, target, again, err)
			}
		}
	})
}
