package playlist

import (
	"strings"

	"golang.org/x/net/html"
)

// Both XML formats go through an HTML tokenizer, as real ASX files mix cases and leave "&" bare.

func detectXML(text string) Format {
	tokens := html.NewTokenizer(strings.NewReader(text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.StartTagToken {
			name, _ := tokens.TagName()
			return map[string]Format{"asx": ASX, "playlist": XSPF}[string(name)]
		}
	}
	return Unknown
}

func xmlEntries(text string) []Entry {
	var entries []Entry
	add := func(url string) {
		if url = strings.TrimSpace(url); url != "" {
			entries = append(entries, Entry{URL: url})
		}
	}
	tokens := html.NewTokenizer(strings.NewReader(text))
	tokens.AllowCDATA(true)
	inTrack, inLocation := false, false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		tokens.NextIsNotRawText() // or <title/> would swallow the rest
		token := tokens.Token()
		switch {
		case kind == html.TextToken:
			if inLocation {
				add(token.Data)
			}
		case token.Data == "track":
			inTrack = kind == html.StartTagToken
		case token.Data == "location":
			inLocation = inTrack && kind == html.StartTagToken
		case token.Data == "ref", token.Data == "entryref":
			for _, attribute := range token.Attr {
				if attribute.Key == "href" {
					add(attribute.Val)
				}
			}
		}
	}
	return entries
}
