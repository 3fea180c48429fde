package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

func rowsUnderKey(text string) (rows [][]string, err error) {
	table, err := OpenTable(Text(strings.NewReader(text)), func(headings []string) bool { return Column(headings, "key") >= 0 })
	for err == nil {
		var row []string
		if row, _, err = table.Next(); err == nil {
			rows = append(rows, slices.Clone(row))
		}
	}
	if errors.Is(err, io.EOF) {
		return rows, nil
	}
	return rows, err
}

func FuzzSheet(f *testing.F) {
	f.Add("Mine;;\r\n\r\nKey;Value;\r\n1;\"a;\n\"\"b\"\r\n;;\r\nKEY;value;\r\n")
	f.Add("key\tvalue\r1\t2")
	f.Add("=1; \"+2\t'-3\n\u200b＠4")
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.Frugal(t, len(text), func() { _, _ = rowsUnderKey(text) })
		lines := Lines(text)
		unix, err := io.ReadAll(UnixLines(iotest.OneByteReader(strings.NewReader(text))))
		if err != nil || string(unix) != strings.Join(lines, "\n") || len(Rows(lines)) != len(lines) {
			t.Fatalf("the lines are %q, the stream is %q, and the rows are %q", lines, unix, Rows(lines))
		}

		guarded := AsText(text)
		for _, piece := range strings.FieldsFunc(guarded, func(r rune) bool { return strings.ContainsRune(";\t\r\n", r) }) {
			if strings.IndexAny(strings.TrimLeft(piece, `" `), "=+-@") == 0 {
				t.Fatalf("%q holds the formula %q", guarded, piece)
			}
		}
		if back := FromText(guarded); back != text {
			t.Fatalf("%q comes back as %q", guarded, back)
		}

		for _, separator := range ",;\t|" {
			var file strings.Builder
			w := csv.NewWriter(&file)
			w.Comma = separator
			if err := w.WriteAll([][]string{{"key", "value"}, {"1", text}}); err != nil {
				t.Fatal(err)
			}
			rows, err := rowsUnderKey(file.String())
			if want := strings.Join(Lines(text), "\n"); len(text) < MaxRow/4 && (err != nil || len(rows) != 1 || rows[0][1] != want) {
				t.Fatalf("%q gave %q, %v", file.String(), rows, err)
			}
		}
	})
}
