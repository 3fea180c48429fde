package connlog

import (
	"bytes"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

// FuzzFrames makes the checksums right, or nothing behind them would be reached.
func FuzzFrames(f *testing.F) {
	k := key{netip.MustParseAddrPort("192.0.2.7:80"), "a.example", "/live"}
	f.Add([]byte(nil), appendInts(appendKey(appendInts(nil, ^0), k), 5, 200, 900, 0, 4, 503, 0), []byte(nil))
	f.Add([]byte(magic), appendBytes(appendInts(nil, 1), k.host), appendBytes(appendKey(nil, k), appendRow(nil, row{}, row{at: 5})))
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(blockSize))
	if err != nil {
		f.Fatal(err)
	}
	name := filepath.Join(f.TempDir(), "log")
	open := func(t *testing.T, frames ...[]byte) *source {
		if err := os.WriteFile(name, slices.Concat(frames...), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := openSource(name, os.O_RDONLY)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { s.Close() })
		return s
	}
	f.Fuzz(func(t *testing.T, junk, head, block []byte) {
		body := z.EncodeAll(block, nil)
		index := z.EncodeAll(append(appendInts(nil, int64(len(body))), head...), nil)
		s := open(t, junk, encodeFrame(1, 0, head, nil), encodeFrame(2, 0, index, body))
		if len(s.frames) < 2 || len(junk) > 0 && len(s.frames) == 2 && !s.damaged {
			t.Fatalf("after the junk it found %+v, and damage: %v", s.frames, s.damaged)
		}
		var all []series
		fuzztest.Frugal(t, len(head)+len(block), func() {
			found, segmentErr := readSegment(s, s.frames[len(s.frames)-1], filter{})
			sumRows(found)
			s.frames = s.frames[len(s.frames)-2:][:1]
			if all, err = readJournal(s, filter{}); err != nil || segmentErr != nil {
				t.Fatal(err, segmentErr)
			}
		})
		packed, err := encodeSegment(1, 0, all)
		if err != nil {
			t.Fatal(err)
		}
		s = open(t, packed)
		got, err := readSegment(s, s.frames[0], filter{})
		if err != nil || !slices.EqualFunc(got, all, func(a, b series) bool { return a.key == b.key && bytes.Equal(a.data, b.data) }) {
			t.Fatalf("%v comes back as %v, %v", all, got, err)
		}
	})
}
