package playlist

import (
	"reflect"
	"testing"
)

func TestEntries(t *testing.T) {
	for text, want := range map[string][]Entry{
		"#EXTM3U\r\n#RADIOBROWSERUUID:u1\r\n#EXTINF:-1 TVG-Country=\"DE\" group-title=\"a, b\",One, x=\"y\"\r\n#EXTVLCOPT:z\r\na\r\n\r\nb": {
			{URL: "a", Name: `One, x="y"`, ID: "u1", Line: 5, Attributes: map[string]string{"tvg-country": "DE", "group-title": "a, b"}},
			{URL: "b", Line: 7},
		},
		"[playlist]\nTitle10=Ten\nFile10=c\nFile2=a\nTitle2=A\nFile2=b\nTitle2=B\nTitle3=None\n[playlist]\nFile1=d": {
			{URL: "a", Name: "A", Line: 4}, {URL: "b", Name: "B", Line: 6}, {URL: "c", Name: "Ten", Line: 3}, {URL: "d", Line: 10},
		},
	} {
		if got := Entries(Detect(text), text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\ngot  %+v\nwant %+v", text, got, want)
		}
	}
}
