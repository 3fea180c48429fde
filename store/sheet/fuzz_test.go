package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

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

		guarded := AsText(text)
		for _, piece := range strings.FieldsFunc(guarded, func(r rune) bool { return strings.ContainsRune(";\t\r\n", r) }) {
			if strings.IndexAny(strings.TrimLeft(piece, `" `), "=+-@") == 0 {
				t.Fatalf("%q holds the formula %q", guarded, piece)
			}
		}
		// Text that looks guarded already is the one kind that cannot come back.
		if back := FromText(guarded); back != text && FromText(text) == text {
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
			if want := strings.ReplaceAll(text, "\r\n", "\n"); len(text) < MaxRow/4 && (err != nil || len(rows) != 1 || rows[0][1] != want) {
				t.Fatalf("%q gave %q, %v", file.String(), rows, err)
			}
		}
	})
}
