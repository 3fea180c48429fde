package musicbrainz

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

const dumpHeader = "id,artist_credit_id,artist_mbids,artist_credit_name,release_mbid,release_name,recording_mbid,recording_name,combined_lookup,score"

func dumpRow(credit, title string, id int, score string) []string {
	return []string{"1", "2", "{" + mbid(0) + "," + mbid(0) + "}", credit, mbid(0), "An\nAlbum", mbid(id), title, "", score}
}

func sample() [][]string {
	return [][]string{
		strings.Split(dumpHeader, ","),
		dumpRow("Tern", "Café (radio edit)", 1, "1"), dumpRow("Tern", "Café", 2, "9"), dumpRow("Tern", "Cafe", 3, "10"),
		dumpRow("Tern feat. Wren", "Café", 4, "1"), dumpRow("Tern", "Pier (live)", 5, "1"), dumpRow("Wren", "Pier", 6, "1"),
		dumpRow("Кино", `Say "No", Then`, 7, "5"),
	}
}

func asCSV(rows [][]string, separator rune) string {
	var text strings.Builder
	out := csv.NewWriter(&text)
	out.Comma = separator
	_ = out.WriteAll(rows)
	return text.String()
}

func asTar(name, text string) string {
	var packed bytes.Buffer
	out := tar.NewWriter(&packed)
	for _, file := range [][2]string{{"COPYING", "CC0"}, {"canonical/" + name, text}, {"canonical/canonical_release_redirect.csv", "a,b\n"}} {
		_ = out.WriteHeader(&tar.Header{Name: "dump/" + file[0], Size: int64(len(file[1]))})
		_, _ = io.WriteString(out, file[1])
	}
	_ = out.Close()
	return packed.String()
}

func asZstd(text string) string {
	out, _ := zstd.NewWriter(nil)
	return string(out.EncodeAll([]byte(text), nil))
}

func sampleWorld(t *testing.T) *world {
	w := newWorld(t)
	for _, song := range []string{"TERN - CAFE", "Tern - Pier", "кино - say no then"} {
		w.play(song, 1)
	}
	return w
}

func (w *world) load(dump string) (Report, error) {
	return Import(w.Context(), w.store, strings.NewReader(dump))
}

func TestImportReadsADumpHoweverItWasSaved(t *testing.T) {
	clean, reversed := asCSV(sample(), ','), sample()
	for _, row := range reversed {
		slices.Reverse(row)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, dump := range map[string]string{
		"csv": clean, "tar.zst": asZstd(asTar(dumpFile, clean)), "tar": asTar(dumpFile, clean), "csv.zst": asZstd(clean),
		"BOM": "\ufeff" + clean, "UTF-16": utf16, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons": asCSV(sample(), ';'), "tabs": asCSV(sample(), '\t'), "columns reversed": asCSV(reversed, ','),
		"headings":  strings.Replace(clean, dumpHeader, strings.ToUpper(strings.ReplaceAll(dumpHeader, "_", " ")), 1),
		"title row": "My \"dump\r\n\r\n" + clean, "empty rows": clean + "\n,,,,\n \n", "no last newline": strings.TrimSpace(clean),
	} {
		t.Run(name, func(t *testing.T) {
			w := sampleWorld(t)
			if report, err := w.load(dump); err != nil || report != (Report{Rows: 7, Matched: 2}) {
				t.Fatalf("%+v, %v", report, err)
			}
			w.expect("Tern - Café", mbid(2))
			w.expect("Tern - Pier", "")
			w.expect(`Кино - Say "No", Then`, mbid(7))
			w.expectCounts(2, 0)
			if report, err := w.load(dump); err != nil || report != (Report{Rows: 7, Kept: 5}) {
				t.Errorf("again: %+v, %v", report, err)
			}
			if left, _ := filepath.Glob(filepath.Join(w.dir, "*.tmp")); left != nil {
				t.Error("left", left)
			}
		})
	}
}

func TestABadDumpIsNamedAndChangesNothing(t *testing.T) {
	w, clean := sampleWorld(t), asCSV(sample(), ',')
	packed := asZstd(asTar(dumpFile, clean))
	for _, c := range []struct{ dump, want string }{
		{"", "not the canonical dump"},
		{"recording_mbid,canonical_recording_mbid\n", "not the canonical dump"},
		{dumpHeader + "\n", "no rows"},
		{asTar("other.csv", clean), "has no " + dumpFile},
		{packed[:len(packed)/2], "cut short"},
		{packed[:len(packed)-1], "cut short"},
		{asTar(dumpFile, clean)[:2000], "cut short"},
		{clean[:len(clean)-30], "line 14: the dump is damaged or cut short"},
		{"Title\n" + strings.Replace(clean, mbid(7), "seven", 1), `line 15: "seven" is no recording_mbid`},
		{strings.Replace(clean, "Кино", "K\xefno", 1), "line 14: the text is not UTF-8"},
		{clean + `1,"` + strings.Repeat("x\n", maxRow), "a row is over 1 MB"},
	} {
		if _, err := w.load(c.dump); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Import(ctx, w.store, strings.NewReader(packed)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	w.expectCounts(0, 0)
}

func TestNoDamageToAnArchiveGivesAWrongMatch(t *testing.T) {
	w, random, packed := sampleWorld(t), rand.New(rand.NewPCG(1, 2)), asZstd(asTar(dumpFile, asCSV(sample(), ',')))
	for range 300 {
		dump := []byte(packed)
		dump[random.IntN(len(dump))] ^= 1 << random.IntN(8)
		if report, err := w.load(string(dump)); err == nil && report.Rows != 7 || err != nil && report.Matched > 0 {
			t.Fatalf("%+v, %v", report, err)
		}
	}
	_, err := w.load(packed)
	w.must(err)
	w.expect("Tern - Café", mbid(2))
	w.expect(`Кино - Say "No", Then`, mbid(7))
}
