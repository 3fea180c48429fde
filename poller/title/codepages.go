package title

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// codePage is a legacy encoding and where it is used.
type codePage struct {
	encoding  encoding.Encoding
	countries string
	languages string
	// telltale is for Latin alphabets. It matches what their words look like when misread as Western,
	// and Western words do not: "mi³oœæ" but not "cœur", "Dzieñ" but not "Señor".
	telltale *regexp.Regexp
	// frequent holds the letters that make up three quarters of ordinary text, where that can identify the page.
	frequent string
}

var codePages = []codePage{
	{encoding: charmap.Windows1251, countries: "RU UA BY BG MK RS ME BA KZ KG TJ UZ MD MN", languages: "ru uk be bg mk sr kk ky tg mn", frequent: "оеаинтсрвлкмд"},
	{encoding: charmap.Windows1253, countries: "GR CY", languages: "el", frequent: "αάοόιίεέτσςνηήρ"},
	{encoding: charmap.Windows1255, countries: "IL", languages: "he yi", frequent: "יוהלארתבמשנ"},
	{encoding: charmap.Windows1256, countries: "AE BH DZ EG IQ IR JO KW LB LY MA OM PS QA SA SD SY TN YE AF PK", languages: "ar fa ur", frequent: "اليمونربتعده"},
	{encoding: charmap.Windows874, countries: "TH", languages: "th"},
	{encoding: korean.EUCKR, countries: "KR KP", languages: "ko"},
	{encoding: japanese.ShiftJIS, countries: "JP", languages: "ja"},
	{encoding: traditionalchinese.Big5, countries: "TW HK MO"},
	{encoding: simplifiedchinese.GBK, countries: "CN SG", languages: "zh"},
	{encoding: charmap.Windows1254, countries: "TR AZ", languages: "tr az", telltale: regexp.MustCompile(`[ýþÝÞ]|[aeiouöü]ð[aeiudlmr]|[AEIOUÖÜ]Ð`)},
	{encoding: charmap.Windows1257, countries: "LT LV EE", languages: "lt lv et", telltale: regexp.MustCompile(`(?i)[ðþ]|\pL[^eo\PL][ëøâ]s?( |$)|èi|î[bgjmsz]`)},
	{encoding: charmap.Windows1250, countries: "PL CZ SK HU HR SI BA RS ME RO MD", languages: "pl cs sk hu hr sl bs sr ro", telltale: regexp.MustCompile(
		`(?i)\pL[³¹¿¾ºª]\pL|[³¹¾£¯ºª]\pL\pL|\pL\pL[¹¿¾]|[aeiouyó]³|œ[^ui]|ñ([^aeiouáéíóú]|$)|iê|[aeiouy]æ( |$)|` +
			`ì\pL|[øèù]\pL*[áíýšž]|[áíýšž]\pL*[øèùì]|[aeou]è|è[aeiou]|õ([^e]|$)|\pLþ|[^\PLm]ã( |$)`)},
}

// pagesFor lists the code pages of a station's country, then those of its languages.
func pagesFor(st Station) []codePage {
	var byCountry, byLanguage []codePage
	languages := strings.Split(strings.ToLower(st.Language), ",")
	for _, page := range codePages {
		switch {
		case listed(page.countries, strings.ToUpper(st.Country)):
			byCountry = append(byCountry, page)
		case slices.ContainsFunc(languages, func(code string) bool { return listed(page.languages, code) }):
			byLanguage = append(byLanguage, page)
		}
	}
	return append(byCountry, byLanguage...)
}

func listed(codes, code string) bool {
	code = strings.TrimSpace(code)
	return len(code) == 2 && strings.Contains(codes, code)
}

// decode fails on bytes that the page does not define.
func (p codePage) decode(bytes string) (string, bool) {
	text, err := p.encoding.NewDecoder().String(bytes)
	return text, err == nil && !strings.ContainsRune(text, '\ufffd')
}
