package store

import (
	"archive/tar"
	"bytes"
	"cmp"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

// comesBack holds whatever decodes to being encoded without loss.
func comesBack[T any](t *testing.T, data []byte, decode func([]byte) (T, error), encode func(T) []byte) {
	t.Helper()
	if v, err := decode(data); err == nil {
		if again, err := decode(encode(v)); err != nil || !reflect.DeepEqual(v, again) {
			t.Fatalf("%+v comes back as %+v, %v", v, again, err)
		}
	}
}

func unpackAll(sd side, block []byte) (plays []record, err error) {
	u := unpack(sd, math.MaxUint32, block)
	for u.next() {
		plays = u.appendRun(plays)
	}
	return plays, u.d.err
}

// checkBlocks packs plays as a history file does.
func checkBlocks(t *testing.T, sd side, plays []record) {
	slices.SortFunc(plays, func(a, b record) int {
		return cmp.Or(cmp.Compare(sd.owner(a), sd.owner(b)), cmp.Compare(b.first, a.first))
	})
	var got []record
	p := packer{side: sd, end: math.MaxUint32, emit: func(_ uint32, block []byte) error {
		some, err := unpackAll(sd, block)
		got = append(got, some...)
		return err
	}}
	for rest := plays; len(rest) > 0; {
		n := 1
		for n < len(rest) && sd.owner(rest[n]) == sd.owner(rest[0]) {
			n++
		}
		if err := p.add(rest[:n]); err != nil {
			t.Fatal(err)
		}
		rest = rest[n:]
	}
	same := func(a, b record) bool {
		return a.station == b.station && a.title == b.title && a.first == b.first && (sd == byTitle || a.gap == b.gap)
	}
	if err := p.flush(); err != nil || !slices.EqualFunc(got, plays, same) {
		t.Fatalf("%s: %+v comes back as %+v, %v", sd, plays, got, err)
	}
}

func FuzzRecords(f *testing.F) {
	f.Add((&Station{ID: "a", Name: "A", Bitrate: 128, Tags: []string{"x", "y"}}).encode())
	f.Add((&storedTitle{station: 1, track: 300, raw: "\xe9", text: "é"}).encode())
	f.Add(encodeBatch([]record{{station: 1, title: 2, first: 1e9, gap: 60}, {station: 1, title: 200, first: 1e9 - 1}}))
	f.Add([]byte{0x7f, 0x7f})
	f.Fuzz(func(t *testing.T, data []byte) {
		fuzztest.Frugal(t, len(data), func() {
			comesBack(t, data, decodeStation, (*Station).encode)
			comesBack(t, data, decodeTitle, func(v storedTitle) []byte { return v.encode() })
			comesBack(t, data, decodeBatch, encodeBatch)
			plays, _ := decodeBatch(data)
			for _, sd := range []side{byStation, byTitle} {
				checkBlocks(t, sd, plays)
				// The checksum is made right, or nothing behind it would be reached.
				p := packer{block: append(make(encoder, 4), data...), emit: func(_ uint32, block []byte) error {
					got, err := unpackAll(sd, block)
					if len(got) > len(data) {
						t.Fatalf("%d bytes gave %d plays", len(data), len(got))
					}
					return err
				}}
				_ = p.flush()
			}
		})
	})
}

// FuzzArchive starts from the tar file, since zstd's checksum would stop any change before it.
func FuzzArchive(f *testing.F) {
	f.Add(`{"format":1}`, "history/a", byte(tar.TypeReg), uint16(0), "")
	f.Add(`{"format":1}`, "connections/../../a", byte(tar.TypeReg), uint16(1024), "x")
	f.Add(`{"format":1}`, "history/a", byte(tar.TypeSymlink), uint16(0), "")
	f.Fuzz(func(t *testing.T, about, name string, kind byte, at uint16, damage string) {
		var file bytes.Buffer
		w := tar.NewWriter(&file)
		for _, h := range []tar.Header{{Name: labelName}, {Name: name, Typeflag: kind, Linkname: ".."}, {Name: mainFile}} {
			if h.Size = int64(len(about)); w.WriteHeader(&h) == nil {
				_, _ = w.Write([]byte(about))
			}
		}
		_ = w.Close()
		copy(file.Bytes()[min(int(at), file.Len()):], damage)
		root := t.TempDir()
		_, err := extractEntries(tar.NewReader(&file), filepath.Join(root, "data"))
		if err == nil && !present(filepath.Join(root, "data", mainFile)) {
			t.Fatal("a backup without the main file passed")
		}
		err = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
			name, inside := strings.CutPrefix(name, "data/")
			known := name == mainFile || path.Dir(name) == historyDir || path.Dir(name) == ConnectionsDir
			if err == nil && !d.IsDir() && (!inside || !known || !d.Type().IsRegular()) {
				t.Fatalf("it made %s", name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
