package playfile_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/fuzztest"
	"github.com/tuneping/tuneping/store/playfile"
)

func FuzzPlayFile(f *testing.F) {
	f.Add(header + "a,3/1/2024 6:30 PM,'+A\nb,\"March 14, 2024 at 8:05 AM\",B\nc,3/14/24 8.05+01,C")
	f.Add("Mine\nraw_title;Station ID;observed_at;confirmed_at;raw_title_base64\n?;a;45352,77;01.03.2024 18:30;QQ==")
	f.Add(`{"station_id":"a","observed_at":1709317800,"raw_title":7,"classification":"ad"}`)
	f.Add(`[{"station":{"id":"a"},"observed_at":"2024-03-01T18:30:00Z","raw_title":"A"}]`)
	f.Fuzz(func(t *testing.T, content string) {
		var file *playfile.File
		var err error
		if fuzztest.Frugal(t, len(content), func() { file, err = playfile.Check(strings.NewReader(content)) }); err != nil {
			return
		}
		// Rows are stored as they are read again, so a fault that Check missed would leave half an import.
		err = file.Each(func(p playfile.Play) bool {
			for _, at := range []time.Time{p.First, p.Last} {
				if p.StationID == "" || len(p.Raw) > 8192 || at.Year() < 1990 || time.Until(at) > 5*time.Minute {
					t.Fatalf("got %+v", p)
				}
			}
			return true
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
