package playfile_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tuneping/tuneping/store/playfile"
	"github.com/tuneping/tuneping/store/sheet"
)

func read(content string) string {
	f, err := playfile.Check(strings.NewReader(content))
	var out []string
	if err == nil {
		err = f.Each(func(p playfile.Play) bool {
			out = append(out, fmt.Sprint(p.StationID, " ", p.First.UTC().Format(time.DateTime), " ", p.Raw))
			return true
		})
	}
	if err != nil {
		return err.Error()
	}
	return strings.Join(out, "|")
}

const header = "station_id,observed_at,raw_title\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = header + "a,2024-03-01T18:30:00Z,\"Brüme, Oska - Kiln\"\nb,2024-03-14T08:05:00Z,'+44 - Home\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(clean))
	_ = w.Close()
	files := []string{
		clean, utf16, zipped.String(), "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.Repeat(" ", 5000) + "\n" + clean, "[Export]\n" + clean, "```csv\n" + clean + "```\n",
		"sep=;\nMy plays;;\n\nRaw Title;STATION ID;Observed at;\nBrüme, Oska - Kiln;a;01.03.2024 18:30;\n;;;\n+44 - Home;b;14.03.24 08:05:00;",
		strings.Replace(clean, "\nb", "\n"+header+"b", 1),
		`{"station_id":"a","observed_at":1709317800,"raw_title":"Brüme, Oska - Kiln"}` + "\r\n\r\n" +
			`{"station_id":"b","observed_at":"2024-03-14T09:05:00+01:00","raw_title":"?","raw_title_base64":"KzQ0IC0gSG9tZQ=="}`,
		`[{"station":{"id":"a"},"observed_at":"2024-03-01T18:30:00Z","raw_title":"Brüme, Oska - Kiln"},
		  {"station":{"id":"b"},"observed_at":"2024-03-14T08:05:00Z","raw_title":"+44 - Home"}]`,
	}
	for _, times := range [][2]string{
		{"3/1/2024 6:30 PM", "3/14/2024 8:05:00 am"}, {"01/03/2024 18:30", "14/03/2024 08:05"}, {"2024-03-01 19:30:00+01", "2024/03/14 08:05:00.000 UTC"},
		{"1 Mar 2024 18:30", `"March 14, 2024 at 8:05 AM"`}, {"45352.7708333", "1710403500000"}, {`"Fri, 01 Mar 2024 13:30:00 -0500"`, "2024-03-14t08:05z"},
	} {
		files = append(files, strings.NewReplacer("2024-03-01T18:30:00Z", times[0], "2024-03-14T08:05:00Z", times[1]).Replace(clean))
	}
	for _, file := range files {
		if got := read(file); got != "a 2024-03-01 18:30:00 Brüme, Oska - Kiln|b 2024-03-14 08:05:00 +44 - Home" {
			t.Errorf("%q gave %s", file, got)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	const good = "a,2024-03-01T18:30:00Z,A - B\n"
	for file, want := range map[string]string{
		"Title\n" + header + good + "a,yesterday,A - B":                `line 4: observed_at "yesterday" is not a date`,
		header + "a,2024-03-01,A - B":                                  "is not a date with a time",
		header + "a,2999-03-01T00:00:00Z,A - B":                        "in the future",
		header + "a,01/02/2024 10:00,A - B":                            "the day cannot be told from the month",
		header + "a,13/02/2024 10:00,A\na,02/13/2024 10:00,B":          "line 3: observed_at \"02/13/2024 10:00\" has its day and month in another order",
		header + good + "a,2024-03-01T18:31:00Z,Earth, Wind - B":       "line 3: it has 4 cells",
		header + "a,2024-03-01T18:31:00Z,\"A - B\n" + good:             "line 2: its quotation marks",
		header + "a,\"" + strings.Repeat(good, 50_000):                 "line 2: the row is longer than 256 KB",
		header + good + "a,2024-03-0":                                  "line 3: it has fewer cells",
		header + ",2024-03-01T18:31:00Z,A":                             "station_id is empty",
		header + "a,2024-03-01T18:31:00Z," + strings.Repeat("x", 9000): "longer than 8192 bytes",
		"station_id,raw_title\n":                                       "no column observed_at",
		good:                                                           "no header row",
		`{"station_id":"a","observed_at":"2024-03-01T18:30:00Z"}`:      "line 1: it has no raw_title",
		`[{"station_id":"a","observed_at":1709317800,"raw_title":""}`:  "cut short",
		"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff":                     "its compression is damaged or cut short",
		"// mine\n{\"station_id\":\"a\"}":                              "line 2 is JSON",
		"PK\x03\x04":                                                   "save it as CSV",
	} {
		if got := read(file); !strings.Contains(got, want) {
			t.Errorf("%.80q gave %.200s, want %s", file, got, want)
		}
	}
}

func TestTitlesSurviveTheGuardAgainstFormulas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		title := strings.TrimSpace(rapid.StringOf(rapid.SampledFrom([]rune("=+-@;,\" aé＝"))).Draw(t, "title"))
		var file strings.Builder
		if err := csv.NewWriter(&file).WriteAll([][]string{{"a", "2024-03-01T18:30:00Z", sheet.AsText(title)}}); err != nil {
			t.Fatal(err)
		}
		if got := read(header + file.String()); got != "a 2024-03-01 18:30:00 "+title {
			t.Fatal(got)
		}
	})
}

func TestJSONThatIsNotUTF8IsRefused(t *testing.T) {
	const row = "{\"station_id\":\"a\",\"observed_at\":\"2024-03-01T10:00:00Z\",\"raw_title\":\"Br\xfcme\"}"
	for _, file := range []string{row, "[" + row + "]"} {
		if _, err := playfile.Check(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), "UTF-8") {
			t.Errorf("%q gave %v", file, err)
		}
	}
}
