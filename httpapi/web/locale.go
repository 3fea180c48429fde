package web

import (
	"html/template"
	"maps"
	"net/http"
	"time"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	i18ntemplate "github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"

	"github.com/tuneping/tuneping/assets"
)

// placeholders fill in a message. Messages are HTML, so their values are as well.
type placeholders map[string]template.HTML

func text(s string) template.HTML { return template.HTML(template.HTMLEscapeString(s)) }

// locale is /bot in one language.
type locale struct {
	Code string
	Name string // in the language itself

	localizer *i18n.Localizer
	facts     placeholders
}

type locales struct {
	all     []*locale // the first is the default
	matcher language.Matcher
}

func loadLocales(in Instance) (locales, error) {
	all := []*locale{
		{Code: "en", Name: "English"},
		{Code: "it", Name: "Italiano"},
		{Code: "ja", Name: "日本語"},
		{Code: "ko", Name: "한국어"},
		{Code: "tr", Name: "Türkçe"},
	}
	bundle := i18n.NewBundle(language.English)
	var tags []language.Tag
	for _, l := range all {
		file, err := bundle.LoadMessageFileFS(assets.Files(), "translations/"+l.Code+".json")
		if err != nil {
			return locales{}, err
		}
		tags = append(tags, file.Tag)
		l.localizer = i18n.NewLocalizer(bundle, l.Code)
		if l.facts, err = botFacts(l, file.Tag, in); err != nil {
			return locales{}, err
		}
	}
	return locales{all, language.NewMatcher(tags)}, nil
}

// choose prefers the page's own switch to the browser's setting.
func (ls locales) choose(r *http.Request) *locale {
	_, i := language.MatchStrings(ls.matcher, r.URL.Query().Get("lang"), r.Header.Get("Accept-Language"))
	return ls.all[i]
}

// say fills in a message from the facts and from more, which may be nil.
func (l *locale) say(id string, more placeholders) (template.HTML, error) {
	values := l.facts
	if more != nil {
		values = maps.Clone(values)
		maps.Copy(values, more)
	}
	return l.localize(&i18n.LocalizeConfig{MessageID: id, TemplateData: values})
}

// duration takes the largest unit of which d is a whole number above one: "every 60 seconds", not "every 1 minute".
func (l *locale) duration(d time.Duration) (template.HTML, error) {
	id, n := "unit.seconds", int(d/time.Second)
	for _, unit := range []struct {
		id   string
		size time.Duration
	}{{"unit.minutes", time.Minute}, {"unit.hours", time.Hour}, {"unit.days", 24 * time.Hour}} {
		if d > unit.size && d%unit.size == 0 {
			id, n = unit.id, int(d/unit.size)
		}
	}
	return l.localize(&i18n.LocalizeConfig{MessageID: id, PluralCount: n, TemplateData: struct{ N int }{n}})
}

func (l *locale) localize(c *i18n.LocalizeConfig) (template.HTML, error) {
	c.TemplateParser = &i18ntemplate.TextParser{Option: "missingkey=error"}
	message, err := l.localizer.Localize(c)
	return template.HTML(message), err
}
