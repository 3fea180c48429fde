package web

import (
	"encoding/json"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/nicksnyder/go-i18n/v2/i18n"

	"github.com/tuneping/tuneping/assets"
)

// translations returns every form of every message, by language and id.
func translations(t *testing.T) map[string]map[string][]string {
	t.Helper()
	files, err := fs.Glob(assets.Files(), "translations/*.json")
	if err != nil || len(files) != 5 {
		t.Fatalf("found %q, %v; want five languages", files, err)
	}
	all := map[string]map[string][]string{}
	for _, name := range files {
		content, err := fs.ReadFile(assets.Files(), name)
		if err != nil {
			t.Fatal(err)
		}
		file, err := i18n.ParseMessageFileBytes(content, name, map[string]i18n.UnmarshalFunc{"json": json.Unmarshal})
		if err != nil {
			t.Fatal(err)
		}
		messages := map[string][]string{}
		for _, m := range file.Messages {
			messages[m.ID] = slices.DeleteFunc([]string{m.Other, m.Zero, m.One, m.Two, m.Few, m.Many}, func(form string) bool { return form == "" })
		}
		all[file.Tag.String()] = messages
	}
	return all
}

func TestEveryLanguageHasEveryMessageWithTheSamePlaceholders(t *testing.T) {
	// What is in <code> is to be pasted or looked for, so it must not be translated either.
	fixed := regexp.MustCompile(`<code>[^<]*</code>|\{\{[^}]*\}\}`)
	parts := func(form string) []string { return slices.Sorted(slices.Values(fixed.FindAllString(form, -1))) }
	all := translations(t)
	for lang, messages := range all {
		if got, want := slices.Sorted(maps.Keys(messages)), slices.Sorted(maps.Keys(all["en"])); !slices.Equal(got, want) {
			t.Fatalf("%s has the messages\n%q, want\n%q", lang, got, want)
		}
		for id, forms := range messages {
			if len(forms) == 0 {
				t.Errorf("%s: %s is empty", lang, id)
			}
			english := all["en"][id][0]
			for _, form := range forms {
				if got, want := parts(form), parts(english); !slices.Equal(got, want) {
					t.Errorf("%s: %s has %q, want %q", lang, id, got, want)
				}
				if strings.ContainsAny(fixed.ReplaceAllString(form, ""), "<>&{}") {
					t.Errorf("%s: %s has stray markup: %s", lang, id, form)
				}
				if lang != "en" && form == english && strings.Contains(form, " ") {
					t.Errorf("%s: %s is not translated", lang, id)
				}
			}
		}
	}
}

func TestNoNumberIsTypedIntoATranslation(t *testing.T) {
	spelled := map[string]*regexp.Regexp{
		"en": regexp.MustCompile(`(?i)\b(two|twice|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|fifty|sixty)\b`),
		"it": regexp.MustCompile(`(?i)\b(due|tre|quattro|cinque|sette|otto|nove|dieci|dodici|venti|trenta|cinquanta|sessanta)\b`),
		"tr": regexp.MustCompile(`(?i)(^|\s)(iki|üç|dört|beş|altı|yedi|sekiz|dokuz|on|yirmi|otuz|elli|altmış)\s`),
		"ja": regexp.MustCompile(`[一二三四五六七八九十百千万]`),
		"ko": regexp.MustCompile(`(^|\s)(한|두|세|네|다섯|일곱|열|열두|스무)\s`),
	}
	for lang, messages := range translations(t) {
		for id, forms := range messages {
			for _, form := range forms {
				if strings.ContainsFunc(form, unicode.IsNumber) || spelled[lang].MatchString(form) {
					t.Errorf("%s: %s has a number of its own: %s", lang, id, form)
				}
			}
		}
	}
}

func TestEveryFactIsStatedAndEveryMessageCanBeFilledIn(t *testing.T) {
	ls, err := loadLocales(Instance{})
	if err != nil {
		t.Fatal(err)
	}
	all := translations(t)
	for _, l := range ls.all {
		var whole string
		for id, forms := range all[l.Code] {
			whole += forms[0]
			if _, err := l.say(id, placeholders{"N": "", "Host": "", "Wait": ""}); err != nil {
				t.Errorf("%s: %s: %v", l.Code, id, err)
			}
		}
		for name := range l.facts {
			if !strings.Contains(whole, "{{."+name+"}}") {
				t.Errorf("%s never states %s", l.Code, name)
			}
		}
	}
}
