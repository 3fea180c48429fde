package fold

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestKey(t *testing.T) {
	for in, want := range map[string]string{
		"":                     "",
		" \t":                  "",
		"  AC/DC -- T.N.T. ":   "ac dc t n t",
		"Guns N' Roses":        "guns n roses",
		"Don’t Don´t Don`t":    "dont dont dont",
		"Beyoncé":              "beyonce",
		"Beyonce\u0301":        "beyonce",
		"Ёлка, Цой":            "елка цой",
		"Straße STRAẞE":        "strasse strasse",
		"MØ Łódź Æon Đà":       "mo lodz aeon da",
		"IŞIK ışık İzmir":      "isik isik izmir",
		"ΟΔΌΣ οδός":            "οδοσ οδοσ",
		"ＡＢＣ　１２３":              "abc 123",
		"ｶﾞﾗｽ カラス":             "ガラス カラス",
		"ぱんだ・ラーメン":             "ぱんだ ラーメン",
		"방탄소년단":                "방탄소년단",
		"दिल दाल":              "दिल दाल",
		"น้อง":                 "น้อง",
		"مُحَمَّـد":            "محمد",
		"שָׁלוֹם":              "שלום",
		"Love ❤\ufe0f Song™":   "love song",
		"Kilo\u00admeter\xff2": "kilometer 2",
		"!!!":                  "!!!",
		" ！！！  ？ ":             "!!! ?",
		"❤\ufe0f":              "❤",
		"'":                    "'",
	} {
		if got := Key(in); got != want {
			t.Errorf("Key(%q) = %q, want %q", in, got, want)
		}
	}
}

func checkSettled(t *testing.T, s string) {
	t.Helper()
	key := Key(s)
	if again := Key(key); again != key {
		t.Fatalf("Key(%+q) = %+q, which folds again to %+q", s, key, again)
	}
	if !utf8.ValidString(key) || strings.Join(strings.Fields(key), " ") != key {
		t.Fatalf("Key(%+q) = %+q", s, key)
	}
	if fast, ok := asciiKey(s); ok && fast != unicodeKey(s) {
		t.Fatalf("%+q folds to %q as ASCII and to %q as Unicode", s, fast, unicodeKey(s))
	}
}

func TestEveryCharacterSettles(t *testing.T) {
	for r := range rune(0x20000) {
		checkSettled(t, string(r))
		if unicode.In(r, unicode.P, unicode.S) && Key(string(r)) == "" {
			t.Fatalf("%+q folds to nothing", r)
		}
	}
}

func TestMixedTextSettles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("aZ9 '`-!\tÉßİıиЙё\u0301\u0306\u200d\u3099カｶﾞ゛한\u1100\u1161क\u093f\u094dน\u0e33´≠½…")
	for range 20000 {
		s := make([]rune, random.IntN(8))
		for i := range s {
			s[i] = alphabet[random.IntN(len(alphabet))]
		}
		checkSettled(t, string(s))
	}
}

func BenchmarkKey(b *testing.B) {
	for name, s := range map[string]string{"ascii": "Mira Voss - Don't Wait (Radio Edit)", "accents": "Léonie Varre - Le glaçon (Radio Edit)"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Key(s)
			}
		})
	}
}
