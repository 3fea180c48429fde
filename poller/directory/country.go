package directory

import (
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/tuneping/tuneping/search/fold"
)

// countryCode gives the ISO 3166-1 alpha-2 code for a code of two or three letters or an English name, or "".
func countryCode(text string) string {
	if text = fold.Key(text); text == "" {
		return ""
	}
	if region, err := language.ParseRegion(text); err == nil && text[0] > '9' {
		if region = region.Canonicalize(); region.IsCountry() {
			return region.String()
		}
	}
	return countriesByName()[strings.TrimPrefix(text, "the ")]
}

var countriesByName = sync.OnceValue(func() map[string]string {
	codes := map[string]string{fold.Key("United States of America"): "US", fold.Key("Great Britain"): "GB", fold.Key("Czech Republic"): "CZ", fold.Key("Türkiye"): "TR"}
	for _, region := range language.Supported.Regions() {
		if region.IsCountry() && region == region.Canonicalize() {
			codes[fold.Key(display.English.Regions().Name(region))] = region.String()
		}
	}
	delete(codes, "")
	return codes
})
