package robots

import (
	"testing"

	"github.com/tuneping/tuneping/internal/fuzztest"
)

func FuzzRobots(f *testing.F) {
	f.Add(all+"Disallow: /\n", "live")
	f.Add("\ufeff"+us+"Crawl-delay: 1,5\rAllow: /a*%61$ # b\nDisallow: http://h/è?\n"+all+"Disallow: *", "a/a?%C3%A8")
	f.Add("\xff\xfeU\x00s\x00", "")
	f.Fuzz(func(t *testing.T, file, path string) {
		fuzztest.Frugal(t, len(file)+len(path), func() { checkSurvivesStorage(t, file, "/"+path) })
	})
}
