package robots

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

type expectation struct {
	file, url, agent string
	allowed, google  bool
}

// readExpectations reads a textproto file of github.com/google/robotstxt-spec-test (Apache-2.0).
func readExpectations(t *testing.T, path string) []expectation {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const quoted = `"(?:[^"\\]|\\.)*"`
	var found []expectation
	var file string
	for _, field := range regexp.MustCompile(`(\w+):\s*((?:`+quoted+`\s*)+|[A-Z_]+)`).FindAllStringSubmatch(string(data), -1) {
		var text strings.Builder
		for _, part := range regexp.MustCompile(quoted).FindAllString(field[2], -1) {
			plain, err := strconv.Unquote(strings.ReplaceAll(part, `\'`, `'`))
			if err != nil {
				t.Fatalf("%s: %s: %v", path, part, err)
			}
			text.WriteString(plain)
		}
		switch last := len(found) - 1; field[1] {
		case "robotstxt":
			file = text.String()
		case "testurl":
			found = append(found, expectation{file: file, url: text.String()})
		case "useragent":
			found[last].agent = text.String()
		case "expected_outcome":
			found[last].allowed = field[2] == "ALLOWED"
		case "test_type":
			found[last].google = field[2] == "GOOGLE_SPECIFIC"
		}
	}
	return found
}

func TestReferenceExpectations(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "shared", "data", "robots")
	files, _ := filepath.Glob(filepath.Join(dir, "*.textproto"))
	if len(files) == 0 {
		t.Skipf("the files of google/robotstxt-spec-test are not in %s", dir)
	}
	count := 0
	for _, path := range files {
		for _, e := range readExpectations(t, path) {
			if e.google {
				continue
			}
			count++
			_, target, _ := strings.Cut(strings.TrimPrefix(e.url, "http://"), "/")
			if allowed, rule := Parse([]byte(e.file), e.agent).Check("/" + target); allowed != e.allowed {
				t.Errorf("%s: %q, %s as %s: allowed %v by %q", filepath.Base(path), e.file, e.url, e.agent, allowed, rule)
			}
		}
	}
	if count != 124 {
		t.Errorf("checked %d expectations, want 124", count)
	}
}
