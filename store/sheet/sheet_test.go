package sheet

import (
	"fmt"
	"strings"
	"testing"
)

func TestCells(t *testing.T) {
	for line, want := range map[string]string{
		"Salt, Wren;Kiln":           "Salt, Wren¦Kiln",
		"A, B, C;Kiln":              "A, B, C¦Kiln",
		"Radio 94,3;http://a/":      "Radio 94,3¦http://a/",
		"A | Rock | Pop,http://a/":  "A | Rock | Pop¦http://a/",
		"A | Rock | Pop, http://a/": "A | Rock | Pop¦http://a/",
		"http://a/;stream, Name":    "http://a/;stream¦Name",
		"http://a/;Name":            "http://a/¦Name",
		"\"a;\"\"b;\tc\",d":         "a;\"b;\tc¦d",
		"a,b,c\td":                  "a,b,c¦d",
		"1,2":                       "1¦2",
		`12" Mix;Wren`:              `12" Mix¦Wren`,
		`"Heroes" - Wren, Tern`:     `"Heroes" - Wren, Tern`,
	} {
		if got := strings.Join(Cells(line), "¦"); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestRowsJoinsOnlyTheCellsOfATable(t *testing.T) {
	for text, want := range map[string]string{
		"sep=;\n```csv\n|---|:---|\n\"a\nb\";c\nd": "¦¦¦\"a b\";c¦¦d",
		"\"Heroes - Wren\nKiln 12\"":               "\"Heroes - Wren¦Kiln 12\"",
		"12\" FM,a\n7\" FM,b":                      "12\" FM,a¦7\" FM,b",
	} {
		if got := strings.Join(Rows(Lines(text)), "¦"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTablesAsProgramsWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"key,value\r1,\"a\nb\"\r2,c\r":                  `[["1" "a\nb"] ["2" "c"]] <nil>`,
		"key,value\r\r\n1,\"a\"\r\r\n":                  `[["1" "a"]] <nil>`,
		"key\tvalue\n12\" Mix\ta\n2\tb":                 `[["12\" Mix" "a"] ["2" "b"]] <nil>`,
		"```\nkey|value\n---|---\n1|a\n```\n":           `[["1" "a"]] <nil>`,
		"key,value\n1,\"a\n---\n\nb\"":                  `[["1" "a\n---\n\nb"]] <nil>`,
		"key\nSalt, Wren\n\"Tern, Voss\"":               `[["Salt, Wren"] ["Tern, Voss"]] <nil>`,
		"\"key\",\"value\"\n\ufeff\"key\",\"value\"\n1": `[["1"]] <nil>`,
		"key,value\n12\" Mix,\"a\n2,b\n":                `[] its quotation marks do not pair up (bare " in non-quoted-field)`,
	} {
		if rows, err := rowsUnderKey(text); fmt.Sprintf("%q %v", rows, err) != want {
			t.Errorf("%q: got %q %v, want %s", text, rows, err, want)
		}
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for start, want := range map[string]string{
		"\xd0\xcf\x11\xe0":                  "workbook",
		"k\x00e\x00y\x00":                   "UTF-16 without",
		`{\rtf1\ansi`:                       "RTF",
		"\n<?XML version":                   "XML",
		"[\n {\n  \"target\": \"a\"":        "this is JSON",
		"// mine\r\n{\r\n\"wishes\": [":     "line 2 is JSON",
		"<table.example>\n\"Heroes\": Wren": "<nil>",
	} {
		if got := fmt.Sprint(OtherFormat(start)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", start, got, want)
		}
	}
}

func TestAnApostropheOfTheTextComesBack(t *testing.T) {
	if guarded := AsText("'=1;' -2"); guarded != "''=1;' '-2" || FromText(guarded) != "'=1;' -2" {
		t.Errorf("%q comes back as %q", guarded, FromText(guarded))
	}
}
