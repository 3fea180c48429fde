package optout_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tuneping/tuneping/optout"
)

func (f *fixture) importText(text string) (optout.Added, error) {
	file, err := optout.ReadFile(strings.NewReader(text))
	if err != nil {
		return optout.Added{}, err
	}
	return f.Import(file, optout.Options{})
}

func TestImportReadsAListAsPeopleSaveIt(t *testing.T) {
	const live = "http://stream.example.net:8000/live"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(live + "\r\n192.0.2.7\r\n")
	must(t, err)
	for name, text := range map[string]string{
		"comments":                   "# asked by phone, see example.net\n\n" + live + " # moved to edge.example\n192.0.2.7",
		"BOM and CR":                 "\ufeff" + live + "\r192.0.2.7\r",
		"UTF-16":                     utf16,
		"one line":                   live + ", 192.0.2.7\n",
		"bullets":                    "Opt-outs of May\n- " + live + "\n- 192.0.2.7\n",
		"no header":                  "Radio One;" + live + ";04.01.2027\nJ. Smith;192.0.2.7;dj@example.net\n",
		"header":                     "Name,Host,Website,Note\nOne," + live + ",edge.example,\"asked,\ntwice\"\n,,,\nTwo,192.0.2.7,,\n",
		"title rows":                 "Export from edge.example;;\n;;\nid;STREAM_URL;note\n1;" + live + ";\n2;192.0.2.7;\n",
		"joined":                     "host,note\n" + live + ",\n\ufeffHost,Note\n192.0.2.7,\n",
		"names with #":               "#1 Hits," + live + "\n#edge.example,old\nRadio #2;192.0.2.7\n",
		"names with #, and a header": "name,host\n#1 Hits," + live + "\n# Old,edge.example\nRadio #2,192.0.2.7\n",
		"a cell of two lines":        "\"Radio\nOne\"," + live + "\n192.0.2.7\n",
		"Windows-1252":               "name;host\nCaf\xe9;" + live + "\nTwo;192.0.2.7\n",
		"tabs":                       "note\thost\n\t" + live + "\nx\t192.0.2.7\n",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			added, err := f.importText(text)
			if err != nil || len(added.Targets) != 2 {
				t.Fatalf("%+v, %v", added, err)
			}
			f.wantOut("live v4")
		})
	}
}

func TestImportNamesTheLineAtFaultAndChangesNothing(t *testing.T) {
	f := newFixture(t)
	for text, want := range map[string]string{
		"example.net\nco.uk\n":                                             "line 2: co.uk is a public suffix",
		"example.net\n\nradio..example\n":                                  "line 3: ",
		"radio..example\nexample.net\n":                                    "line 1: ",
		"example.net\nedge.example asked on facebook.com":                  "line 2: both edge.example and facebook.com",
		"host,note\nexample.net,\"open\nedge.example,\n":                   "line 2: ",
		"name,host\nRadio,edge.example,example.net\n":                      "line 2: it has 3 cells",
		"host;note\nexample.net;Gr\xfc\xdfe\n":                             "line 2: its text is not UTF-8",
		"One;m\xfcnchen.example\nTwo;example.net\n":                        "line 1: its text is not UTF-8",
		"[{\"target\": \"example.net\",\n\"note\": \"see edge.example\"}]": "this is JSON",
		"# nothing\n":     "names no target",
		"example.net\x00": "not text",
		strings.Repeat("a.example\n", optout.MaxTargets+1): "split it",
	} {
		if _, err := f.importText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", text, err, want)
		}
	}
	f.wantOut("")
}

func TestATargetAboveTheHeaderIsReported(t *testing.T) {
	added, err := newFixture(t).importText("One,edge.example\nname,host\nTwo,192.0.2.7\n")
	if want := (optout.NotTaken{Text: "edge.example", Reason: "line 1 stands above the header"}); err != nil || !slices.Contains(added.NotTaken, want) {
		t.Errorf("%+v, %v", added, err)
	}
}

const mailHeader = "From: DJ <dj@edge.example>\r\nTo: bot@index.example\r\nSubject: Opt-out\r\nMessage-ID: <1@edge.example>\r\nMIME-Version: 1.0\r\n"

func TestImportTakesFromAnEmailWhatCoversAStation(t *testing.T) {
	const plain = "I saw https://index.example/bot in robots.txt. Remove http://stream.example.net:8000/live and\r\n" +
		"(münchen.example). Write to dj@redirect.example.\r\nhttps://platform.example/about\r\n-- \r\nhttp://192.0.2.7\r\n"
	const page = `<style>a.de{}</style><p>Remove <a href="http://stream.example.net:8000/live">our stream</a></p>` +
		`<p>m&uuml;nchen.<wbr>example</p><a href="mailto:dj@redirect.example">me</a><br>https://platform.example/about<br>-- <br>http://192.0.2.7`
	for name, mail := range map[string]string{
		"plain":  mailHeader + "\r\n" + plain,
		"mbox":   "From dj@edge.example Mon Jan  4 10:00:00 2027\n" + mailHeader + "\r\n" + plain,
		"base64": mailHeader + "Content-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte(plain)),
		"quoted-printable": mailHeader + "Content-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n" +
			strings.NewReplacer("ü", "=FC", "stream.exam", "stream.exam=\r\n").Replace(plain),
		"HTML only": mailHeader + "Content-Type: text/html\r\n\r\n" + page,
		"multipart": mailHeader + "Content-Type: multipart/alternative; boundary=b\r\n\r\n--b\r\n\r\n" + plain +
			"\r\n--b\r\nContent-Type: text/html\r\n\r\n" + page + "\r\n--b\r\nContent-Type: image/png\r\n\r\nedge.example\r\n--b--\r\n",
		"forwarded": mailHeader + "Content-Type: message/rfc822\r\n\r\n" + mailHeader + "\r\n" + plain,
		"unspaced": mailHeader + "\r\nストリームhttp://stream.example.net:8000/liveを除外。Host:münchen.example\r\n" +
			"https://platform.example/about\r\n-- \r\nhttp://192.0.2.7",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.platform(11)
			added, err := f.importText(mail)
			must(t, err)
			f.wantOut("live idn")
			var left []string
			for _, n := range added.NotTaken {
				left = append(left, n.Text+" "+n.Reason)
			}
			wantIn(t, left, "http://192.0.2.7 it is in the signature; to remove its 1 station: tuneping optout add 192.0.2.7")
			wantIn(t, left, "platform.example may be shared")
			if entries := f.Entries(); len(entries) != 2 || !strings.Contains(entries[0].Evidence, "<1@edge.example>") {
				t.Fatalf("%+v", entries)
			}
		})
	}
}

func TestAListKeepsEveryTargetWhateverSurroundsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringMatching(`(http://)?[a-z]{1,8}\.(net|example)(/[a-z]{1,4}(\?a=1,2)?)?`), 1, 8).Draw(t, "targets")
		text := ""
		for _, target := range want {
			text += target + rapid.SampledFrom([]string{"\n", "\r\n", "\n\n", " # x.net\n", "\tby phone\n", "\n,,\n"}).Draw(t, "after")
		}
		file, err := optout.ReadFile(strings.NewReader(text))
		if err != nil || !slices.EqualFunc(file.Mentions, want, func(m optout.Mention, w string) bool { return m.Text == w }) {
			t.Fatalf("%q gave %+v, %v", text, file, err)
		}
	})
}
