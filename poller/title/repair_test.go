package title

import (
	"testing"

	"golang.org/x/text/encoding/htmlindex"
)

// asLatin1 does to bytes what Icecast's status page does.
func asLatin1(bytes string) string {
	runes := make([]rune, len(bytes))
	for i := range runes {
		runes[i] = rune(bytes[i])
	}
	return string(runes)
}

func TestLegacyCodePages(t *testing.T) {
	for _, c := range []struct{ page, country, language, text string }{
		{"windows-1251", "RU", "", "DJ Smash - Я и ты"},
		{"windows-1251", "DE", "de,RU", "Юг - Дым"},
		{"windows-1251", "", "", "Северный ветер - Дорога домой"},
		{"windows-1251", "RS", "", "Река - Ђурђевдан"},
		{"windows-1253", "GR", "", "Μαρία - Θάλασσα"},
		{"windows-1253", "", "", "Κατερίνα - Το ποτάμι"},
		{"windows-1255", "IL", "", "שיר - ים"},
		{"windows-1256", "EG", "", "ليلى - بحر"},
		{"windows-874", "TH", "", "ทะเล - ฝนตก"},
		{"euc-kr", "KR", "", "IU - 봄"},
		{"shift_jis", "JP", "", "ミナト - 夜の海"},
		{"gbk", "CN", "", "小河 - 晴天"},
		{"big5", "TW", "zh", "小河 - 晴天"},
		{"windows-1250", "PL", "", "Łąka - Miłość"},
		{"windows-1250", "PL", "", "Zorna - Dzień"},
		{"windows-1250", "CZ", "", "Řeka - Příběh"},
		{"windows-1250", "RS", "", "Marić - Večer"},
		{"windows-1250", "HU", "", "Erdő - Tűz"},
		{"windows-1254", "TR", "", "Işık - Yağmur"},
		{"windows-1257", "LT", "", "Eglė - Žiema"},
		{"windows-1252", "", "", "Wren – It’s Late…"},
	} {
		page, err := htmlindex.Get(c.page)
		if err != nil {
			t.Fatal(err)
		}
		bytes, err := page.NewEncoder().String(c.text)
		if err != nil {
			t.Fatal(err)
		}
		for _, raw := range []string{bytes, asLatin1(bytes), c.text, asLatin1(c.text), asLatin1(asLatin1(c.text))} {
			if got := Repair(raw, Station{Country: c.country, Language: c.language}); got != c.text || !Same(raw, bytes) {
				t.Errorf("%q in %s: got %q, want %q; same: %v", raw, c.country, got, c.text, Same(raw, bytes))
			}
		}
	}
}

func TestCorrectTextStaysEverywhere(t *testing.T) {
	for _, text := range []string{
		"Brüme - Café", "Beyoncé", "Mylène - Face à la mer", "Señorita - ¿Qué más?", "Røyksopp - Ça ira", "MØ", "Coração - Canções", "Cœur - Rêve",
		"CAFÉ… - NESCAFÉ®", "Motörhead - „Gruß“", "Hyvää yötä", "Tiësto - Zoë", "Così è", "Wren – It’s Late", "Sigur Rós - Ágætis byrjun",
	} {
		for _, page := range codePages {
			st := Station{Country: page.countries[:2]}
			if got := Repair(text, st); got != text {
				t.Errorf("%q in %s became %q", text, st.Country, got)
			}
		}
	}
}

func TestDamagedUTF8(t *testing.T) {
	for raw, want := range map[string]string{
		"Туман - Паро\xd0": "Туман - Паро",
		"Br\xfcme - Café":  "Brüme - Café",
		"ï»¿A - Itâ€™s":    "A - It’s",
		"Cafe\u0301":       "Café",
	} {
		if got := Repair(raw, Station{}); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestDifferentTitlesAreNotTheSame(t *testing.T) {
	for _, pair := range [][2]string{
		{"A - B", "A - B 2"}, {"A - B", ""}, {"Caf\xe9", "Cafe"}, {"\xd2\xf3", "\xd2\xf4"}, {"Rollin'; A", "Rollin'; B"}, {"3.10", "3.1"},
	} {
		if Same(pair[0], pair[1]) || Same(pair[1], pair[0]) {
			t.Errorf("%q are the same", pair)
		}
	}
}

func TestATerminalsColoursAreNoPartOfATitle(t *testing.T) {
	if got := Repair("\x1b[1;32mWren - Kiln [2m]\x1b[0m", Station{}); got != "Wren - Kiln [2m]" {
		t.Errorf("got %q", got)
	}
}
