package e2e

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryPromiseNamesTestsThatExist(t *testing.T) {
	root := os.DirFS("../..")
	var sources strings.Builder
	must(t, fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, "_test.go") {
			var content []byte
			content, err = fs.ReadFile(root, path)
			sources.Write(content)
		}
		return err
	}))
	doc, err := fs.ReadFile(root, "docs/promises.md")
	must(t, err)
	if promises := regexp.MustCompile("(?m)^\\| P\\d+ .*`Test").FindAll(doc, -1); len(promises) != 20 {
		t.Errorf("%d promises name a test, want 20", len(promises))
	}
	for _, name := range regexp.MustCompile(`Test[A-Z]\w+`).FindAllString(string(doc), -1) {
		if !strings.Contains(sources.String(), "func "+name+"(") {
			t.Errorf("there is no %s", name)
		}
	}
}
