package refusal

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A page is an HTML body with its parts kept apart, so that a song's title is never taken for markup.
type page struct {
	title   string
	scripts string // the code in script elements
	frames  string // the text in iframe elements
	words   string // all other text
	sources string // the URLs that the page loads
	anubis  bool   // an element has the id anubis_challenge
}

// shoutcastLine starts SHOUTcast's 7.html. The song's title follows it unescaped.
var shoutcastLine = regexp.MustCompile(`^\s*(\d+,){6}`)

func readPage(body []byte) page {
	var p page
	var scripts, frames, words, sources strings.Builder
	var inside atom.Atom
	z := html.NewTokenizer(bytes.NewReader(body))
	for z.Next() != html.ErrorToken {
		token := z.Token()
		if token.Type != html.TextToken {
			inside = 0
			if token.Type == html.StartTagToken {
				inside = token.DataAtom
			}
			for _, attr := range token.Attr {
				p.anubis = p.anubis || attr.Key == "id" && attr.Val == "anubis_challenge"
				if attr.Key == "src" || attr.Key == "href" && token.DataAtom == atom.Link {
					sources.WriteString(attr.Val + "\n")
				}
			}
			continue
		}
		if shoutcastLine.MatchString(token.Data) && inside != atom.Script {
			break
		}
		switch {
		case inside == atom.Title && p.title == "":
			p.title = oneLine(token.Data)
		case inside == atom.Script:
			scripts.WriteString(token.Data + "\n")
		case inside == atom.Iframe:
			frames.WriteString(token.Data)
		default:
			words.WriteString(token.Data)
		}
	}
	p.scripts, p.frames, p.words, p.sources = scripts.String(), frames.String(), words.String(), sources.String()
	return p
}
