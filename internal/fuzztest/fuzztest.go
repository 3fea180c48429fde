// Package fuzztest has the seeds and the properties that fuzz targets share.
package fuzztest

import (
	"os"
	"path/filepath"
	"runtime/metrics"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// Files gives the content of each file that matches, and fails where none does.
func Files(t testing.TB, pattern string) (contents []string) {
	t.Helper()
	names, err := filepath.Glob(pattern)
	if len(names) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, string(content))
	}
	return contents
}

// Frugal fails where parse allocates out of all proportion to an input of size bytes, as it does by trusting a length.
func Frugal(t testing.TB, size int, parse func()) {
	t.Helper()
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	parse()
	// A table may take a reader with its 4 KB buffer for each line.
	if used := allocated() - before; used > 16<<20+uint64(size)*8<<10 {
		t.Fatalf("%d bytes of input allocated %d MB", size, used>>20)
	}
}

// OneLine fails for text that is not UTF-8, or that could break a line or steer a terminal.
func OneLine(t testing.TB, texts ...string) {
	t.Helper()
	steers := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, steers) {
			t.Fatalf("%+q is not one printable line", text)
		}
	}
}
