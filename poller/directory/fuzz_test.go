package directory

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/store/streamurl"
)

func FuzzStationFile(f *testing.F) {
	f.Add(`[{"name":"A\u00e9","url":"http://a.example/1","tags":["x",1],"bitrate":1.28e2,"country":"Germany"},{"data":[{"url":""}]}]`)
	f.Add("Mine;;\nName;Stream URL;Country;Votes;Tags\n12\" FM;http://a.example/1;DEU;1.234;\"a;\nb\"\n")
	f.Add("#EXTM3U\n#EXTINF:-1 tvg-country=\"de\",Caf\xe9\nhttp://a.example/1\n")
	f.Add("One - http://a.example/;\r\"Two\",http://b.example/?a=1,2\r")
	f.Add("\xff\xfeh\x00t\x00t\x00p\x00:\x00/\x00/\x00a\x00")
	f.Fuzz(func(t *testing.T, content string) {
		var file *File
		var err error
		if fuzztest.Frugal(t, len(content), func() { file, err = Read(strings.NewReader(content)) }); err != nil {
			if file != nil && !file.empty() {
				t.Fatalf("got %+v beside %v", file, err)
			}
			return
		}
		for _, skipped := range file.Skipped {
			fuzztest.OneLine(t, skipped.Name, skipped.Reason)
		}
		for i, d := range file.Stations {
			fuzztest.OneLine(t, append(d.Tags, d.ID, d.Name, d.Homepage, d.Language, d.Codec, file.Where(i))...)
			u, _ := streamurl.Parse(d.URL.String())
			if u != d.URL || d.Name == "" || d.Name != d.URL.Host && utf8.RuneCountInString(d.Name) > maxName || len(d.Tags) > maxTags ||
				d.Country != "" && len(d.Country) != 2 || min(d.Bitrate, d.Votes, d.Clicks) < 0 {
				t.Fatalf("got %+v", d)
			}
		}
	})
}
