package title

import (
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

func FuzzTitle(f *testing.F) {
	for _, raw := range []string{
		"01. A - B [x1] | www.a.com", "\xd2\xf3 - Ã©&amp;", `A - text="B" song_spot="M"`, "<title>B</title><artist>A</artist>", "B~A~Album~2001~~215~",
		"Now playing: “B” by A feat. C on A FM (Radio Edit).mp3", "A_-_B%20C 143", "\x83e\x83X\x83g / РўСѓРјР°РЅ", `{"artist":"A","title":"B"}`,
	} {
		f.Add(raw, "A FM", "RU", "", false)
		f.Add(raw, "", "JP", "a", true)
	}
	f.Fuzz(func(t *testing.T, raw, name, country, habit string, titleFirst bool) {
		st := Station{Name: name, Country: country, TitleFirst: titleFirst}
		if habit = Repair(habit, st); habit != "" { // habits are learned from repaired text
			st.Prefixes, st.Suffixes, st.Slogans = []string{habit, Album}, []string{habit, Counter}, []string{habit}
		}
		fuzztest.Frugal(t, len(raw), func() { checkSound(t, raw, st) })
		if Same(raw, name) != Same(name, raw) {
			t.Fatal("Same depends on the order")
		}
	})
}
