package directory

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func summary(f *File) string {
	var parts []string
	for _, d := range f.Stations {
		parts = append(parts, d.Name+" "+d.URL.String())
	}
	for _, s := range f.Skipped {
		parts = append(parts, s.Where+": "+s.Reason)
	}
	return strings.Join(parts, " | ")
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

const twoRecords = `[{"name":"\tCafé, One","url":"http://a.example/;"},{"name":"Two","url":"","url_resolved":"HTTPS://b.example/x?a=1,2"}]`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const a, b = "http://a.example/;", "https://b.example/x?a=1,2"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\turl\r\nCafé, One\t" + a + "\r\nTwo\t" + b)
	for name, text := range map[string]string{
		"JSON":                  twoRecords,
		"gzip":                  zipped("\ufeff" + twoRecords),
		"JSON lines":            strings.Replace(strings.Trim(twoRecords, "[]"), "},{", "}\n{", 1),
		"the API":               `{"data":[{"name":"Café, One","stream_url":"` + a + `","tags":["x"]},{"name":"Two","stream_url":"` + b + `"}]}`,
		"M3U":                   "#EXTM3U\r\n#EXTINF:-1,Café, One\r\n" + a + "\r\n\r\n#EXTINF:-1,Two\r\n" + b,
		"PLS":                   "[Playlist]\nfile2=" + b + "\nTitle2=Two\nFile1=" + a + "\nTitle1=Café, One\n",
		"CSV":                   "name,url\n\"Café, One\"," + a + "\nTwo,\"" + b + "\"\n",
		"title rows":            "My stations;;\r;;\rID;Stream URL;NAME\r1;\"" + a + "\";Café, One\r;;\rID;Stream URL;NAME\r2;" + b + ";Two\r",
		"UTF-16":                utf16,
		"Windows-1252":          "name|url\nCaf\xe9, One|" + a + "\nTwo|" + b,
		"semicolons, no header": "sep=;\n\"Café,\nOne\";\"" + a + "\"\n# old;http://c.example\nTwo;" + b,
		"no header":             "Café, One\t" + a + "\tDE\n" + b + "\tTwo\n",
	} {
		f, err := Read(strings.NewReader(text))
		if want := "Café, One " + a + " | Two " + b; err != nil || summary(f) != want {
			t.Errorf("%s: %+v, %v", name, f, err)
		}
	}
	if f, err := Read(strings.NewReader("Favourites\n" + a + "\n" + b + "\nJazz FM - http://c.example/")); err != nil ||
		summary(f) != "a.example "+a+" | b.example "+b+" | Jazz FM http://c.example/" {
		t.Errorf("bare URLs: %+v, %v", f, err)
	}
}

func TestEverySkippedRecordHasItsPlaceAndReason(t *testing.T) {
	f, err := Read(strings.NewReader("name,url\n12\" Radio,http://a.example/\nOld,mms://a.example/\n\nNone,\nClick,http://de1.api.radio-browser.info/m3u/url/1\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`12" Radio http://a.example/`, "line 3: the URL must start with http", "line 5: it has no stream URL", "line 6: the URL is radio-browser's click"} {
		if !strings.Contains(summary(f), want) {
			t.Errorf("%s lacks %q", summary(f), want)
		}
	}
}

func TestNoRowIsLostInSilence(t *testing.T) {
	for text, want := range map[string]string{
		"Salt, Wren;http://a.example/\nRadio 94,3;http://b.example/":   "Salt, Wren http://a.example/ | Radio 94,3 http://b.example/",
		"#1 Hits,http://a.example/\n#http://b.example/,Old":            "#1 Hits http://a.example/",
		"name,url\n#1 Hits,http://a.example/\n# Old,http://b.example/": "#1 Hits http://a.example/",
		"12\" FM,http://a.example/":                                    "12\" FM http://a.example/",
		"#Extra FM,http://a.example/":                                  "#Extra FM http://a.example/",
		"url\nhttp://a.example/?a=1,2":                                 "a.example http://a.example/?a=1,2",
		"http://a.example/\nname,url\nB,http://b.example/":             "B http://b.example/ | line 1: it stands above the header",
	} {
		if f, err := Read(strings.NewReader(text)); err != nil || summary(f) != want {
			t.Errorf("%q: %+v, %v", text, f, err)
		}
	}
}

func TestABadFileIsRefusedWhole(t *testing.T) {
	z := zipped(twoRecords)
	for text, want := range map[string]string{
		twoRecords[:70]:                               "at record 2, the file is cut off",
		strings.TrimSuffix(twoRecords, "]"):           "cut off",
		twoRecords + "[]":                             "more follows",
		z[:len(z)-4]:                                  "cut off",
		`[{"url":"http://a.example"},7]`:              "record 2 is not a station",
		"name,url\n\"Open,http://a.example\nB,":       "line 2: ",
		"http://a.example/,http://b.example/\n":       "line 1 has several URLs",
		"#EXTM3U\n#EXT-X-TARGETDURATION:10\n":         "station add",
		"PK\x03\x04":                                  "save it as CSV",
		"name,place\nOne,Here\n":                      "lists no station",
		"name,url\nA,http://a.example/?a=1,2":         "line 2: it has 3 cells",
		"```json\n" + twoRecords:                      "line 2 is JSON",
		"[]":                                          "lists no station",
		strings.Repeat("http://a.b\n", MaxStations+1): "split it",
	} {
		if f, err := Read(strings.NewReader(text)); f != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: %v, want %q", text, err, want)
		}
	}
}

func TestFieldsAreCleaned(t *testing.T) {
	f, err := Read(strings.NewReader(`[{"stationuuid":"DB93A00F-9191-46AB-9E87-EC9B373B3EEE","name":"a\u0000 b ","url":"http://a.example",
		"homepage":"javascript:alert(1)","countrycode":"","country":"The Netherlands","tags":"Pop, pop,,Rock","codec":"UNKNOWN","bitrate":"1,28E+02",
		"hls":1,"votes":"1,234","clickcount":-5,"languagecodes":null}]`))
	if err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal(f.Stations[0])
	if want := `{"id":"db93a00f-9191-46ab-9e87-ec9b373b3eee","name":"a b","stream_url":"http://a.example/","country":"NL","tags":["pop","rock"],` +
		`"bitrate":128,"is_hls":true,"votes":1234}`; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if f, err = Read(strings.NewReader("website;url\nwww.a.example;http://b.example")); err != nil || f.Stations[0].Homepage != "http://www.a.example/" {
		t.Errorf("a home page without a scheme: %+v, %v", f, err)
	}
	for text, want := range map[string]string{"de": "DE", "ＤＥ.": "DE", "DEU": "DE", "uk": "GB", "germany": "DE", "Côte d’Ivoire": "CI", "XK": "XK", "EU": "", "276": "", "Atlantis": ""} {
		if got := countryCode(text); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestAnyNameSurvivesATable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(",;\t|"[random.IntN(4)]), random.IntN(2) == 0
		rows, want := [][]string{{"Name", "URL"}}, []string{}
		for i := range 1 + random.IntN(4) {
			name := "x"
			for range random.IntN(8) {
				name += []string{",", ";", "|", `"`, "é", "#", " y", "://", "日"}[random.IntN(9)]
			}
			url := fmt.Sprint("http://a.example/", i, ";,")
			rows, want = append(rows, []string{name, url}), append(want, name+" "+url)
		}
		_ = w.WriteAll(rows)
		if f, err := Read(strings.NewReader(text.String())); err != nil || summary(f) != strings.Join(want, " | ") {
			t.Fatalf("%q: %+v, %v", &text, f, err)
		}
	}
}
