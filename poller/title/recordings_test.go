package title

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/search/fold"
)

func readBlock(t *testing.T, block []byte) reader.Reading {
	t.Helper()
	reading, err := reader.Stream(http.Header{"Icy-Metaint": {"1"}}, bytes.NewReader(append([]byte{0}, block...)))
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

func TestStatusPageAgreesWithStream(t *testing.T) {
	blocks, _ := filepath.Glob("../../testdata/icecast/icy-block-*.bin")
	if len(blocks) == 0 {
		t.Fatal("no recordings")
	}
	for _, path := range blocks {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "icy-block-"), ".bin")
		block, blockErr := os.ReadFile(path)
		answer, answerErr := os.ReadFile(filepath.Join(filepath.Dir(path), "status-json-title-"+name+".http"))
		_, body, _ := bytes.Cut(answer, []byte("\r\n\r\n"))
		mounts, err := reader.Icecast(body)
		if err := errors.Join(blockErr, answerErr, err); err != nil {
			t.Fatal(err)
		}
		stream, page := readBlock(t, block).Raw, mounts[0].Raw
		dropped := name == "utf8mount-latin1" // the page kept its old title
		if Same(stream, page) == dropped || Same(page, stream) == dropped {
			t.Errorf("%s: Same(%q, %q) is not %v", name, stream, page, !dropped)
		}
		if dropped || name == "terminator" || name == "true" { // the page changed the text
			continue
		}
		for _, st := range []Station{{}, {Country: "RU"}, {Country: "PL"}, {Country: "KR"}} {
			if a, b := Parse(stream, false, st).Text, Parse(page, false, st).Text; a != b {
				t.Errorf("%s in %q: %q in the stream, %q on the page", name, st.Country, a, b)
			}
		}
	}
}

type sample struct {
	Station, Country, Raw, Classification, Artist, Title string

	Block string `json:"icy_block"`
	Hex   string `json:"raw_hex"`
}

func optionalData(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../../../shared/data", name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the optional data file %s is not beside the checkout", name)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func samples(t *testing.T, name string) (all []sample) {
	t.Helper()
	var err error
	for line := range bytes.Lines(optionalData(t, name)) {
		var s sample
		err = errors.Join(err, json.Unmarshal(line, &s))
		all = append(all, s)
	}
	if err != nil || len(all) == 0 {
		t.Fatal(len(all), err)
	}
	return all
}

func TestModelLabelledCases(t *testing.T) {
	for _, s := range samples(t, "title-cases.jsonl") {
		raw, err := hex.DecodeString(s.Hex)
		if err != nil {
			t.Fatal(err)
		}
		reading := reader.Reading{Raw: s.Raw + string(raw)}
		if s.Block != "" {
			reading = readBlock(t, append([]byte{255}, s.Block+strings.Repeat("\x00", 4080)...))
		}
		got := Parse(reading.Raw, reading.Ad, Station{Name: s.Station, Country: s.Country})
		if got.Kind.String() != s.Classification || got.Artist != s.Artist || got.Name != s.Title {
			t.Errorf("got %+v, want %+v", got, s)
		}
	}
}

func TestCleanSongsComeThrough(t *testing.T) {
	unzipped, err := gzip.NewReader(bytes.NewReader(optionalData(t, "songs.tsv.gz")))
	if err != nil {
		t.Fatal(err)
	}
	var all, harmed int
	lines := bufio.NewScanner(unzipped)
	for lines.Scan(); lines.Scan(); all++ {
		fields := strings.Split(lines.Text(), "\t")
		want, got := fold.Identify(fields[0], fields[1]), Parse(fields[0]+" - "+fields[1], false, Station{Name: "Harbour FM"})
		if got.ArtistKey != want.ArtistKey || got.NameKey != want.NameKey {
			harmed++
		}
	}
	if t.Logf("%d of %d came back as another track or none", harmed, all); lines.Err() != nil || harmed > all/500 {
		t.Fatal(harmed, lines.Err())
	}
}

func TestRealTitlesAreSound(t *testing.T) {
	for _, s := range samples(t, "titles.jsonl") {
		checkSound(t, s.Title, Station{Name: s.Station})
	}
}
