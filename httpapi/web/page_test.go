package web_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// page is an answer, as a browser would parse it.
type page struct {
	t      *testing.T
	url    string
	status int
	header http.Header
	body   string
	root   *html.Node
}

func newPage(t *testing.T, url string, answer *httptest.ResponseRecorder) page {
	t.Helper()
	root, err := html.Parse(strings.NewReader(answer.Body.String()))
	if err != nil {
		t.Fatal(err)
	}
	return page{t, url, answer.Code, answer.Header(), answer.Body.String(), root}
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// all finds elements by "tag", ".class" or "#id".
func (p page) all(selector string) (found []page) {
	for n := range p.root.Descendants() {
		class, isClass := strings.CutPrefix(selector, ".")
		if n.Type == html.ElementNode && (n.Data == selector || "#"+attr(n, "id") == selector ||
			isClass && slices.Contains(strings.Fields(attr(n, "class")), class)) {
			part := p
			part.root = n
			found = append(found, part)
		}
	}
	return found
}

func (p page) first(selector string) page {
	p.t.Helper()
	found := p.all(selector)
	if len(found) == 0 {
		p.t.Fatalf("%s has no %s:\n%s", p.url, selector, p.text())
	}
	return found[0]
}

func (p page) attr(name string) string { return attr(p.root, name) }

func (p page) text() string {
	var b strings.Builder
	for n := range p.root.Descendants() {
		if n.Type == html.TextNode {
			b.WriteString(n.Data)
		}
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

func (p page) links() (hrefs []string) {
	for _, a := range p.all("a") {
		hrefs = append(hrefs, a.attr("href"))
	}
	return hrefs
}

// next is the link to the next page, or "".
func (p page) next() string {
	for _, a := range p.all("a") {
		if a.attr("rel") == "next" {
			return a.attr("href")
		}
	}
	return ""
}

func (p page) is(status int) page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("%s: status %d, want %d:\n%.600s", p.url, p.status, status, p.text())
	}
	return p
}

func (p page) ok() page {
	p.t.Helper()
	return p.is(http.StatusOK)
}

// says wants the phrases in this order.
func (p page) says(phrases ...string) page {
	p.t.Helper()
	rest := p.text()
	for _, phrase := range phrases {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			p.t.Errorf("%s lacks %q, or has it too early:\n%s", p.url, phrase, p.text())
			break
		}
		rest = after
	}
	return p
}

func (p page) omits(phrases ...string) page {
	p.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.text(), phrase) {
			p.t.Errorf("%s says %q:\n%s", p.url, phrase, p.text())
		}
	}
	return p
}

func (p page) linksTo(hrefs ...string) page {
	p.t.Helper()
	for _, href := range hrefs {
		if !slices.Contains(p.links(), href) {
			p.t.Errorf("%s has no link to %q among %q", p.url, href, p.links())
		}
	}
	return p
}

func (p page) hasHeader(name, want string) page {
	p.t.Helper()
	if got := p.header.Get(name); got != want {
		p.t.Errorf("%s: %s is %q, want %q", p.url, name, got, want)
	}
	return p
}
