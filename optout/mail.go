package optout

import (
	"bytes"
	"io"
	"strings"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // decodes the character sets that mail is written in
	"golang.org/x/net/html"
)

// maxNesting bounds mail that is forwarded as an attachment of mail.
const maxNesting = 5

// asMail returns nil for a file that does not start with the header of an e-mail.
func asMail(data []byte) *message.Entity {
	data = bytes.TrimLeft(data, "\r\n")
	if bytes.HasPrefix(data, []byte("From ")) {
		_, data, _ = bytes.Cut(data, []byte("\n")) // the separator of an mbox
	}
	// An unknown character set comes with an error and with the bytes as they are, in which hosts are still ASCII.
	mail, _ := message.Read(bytes.NewReader(data))
	if mail == nil || !mail.Header.Has("From") && !mail.Header.Has("Subject") {
		return nil
	}
	return mail
}

func readMail(mail *message.Entity) (File, error) {
	subject, _ := mail.Header.Text("Subject")
	f := File{Mail: true, Evidence: strings.TrimSpace("e-mail " + mail.Header.Get("Message-Id") + " " + mail.Header.Get("Date"))}
	f.Evidence = strings.ToValidUTF8(f.Evidence[:min(len(f.Evidence), MaxNote)], "")
	texts, err := mailTexts(mail, 0)
	if err != nil {
		return File{}, refusef(ErrBadHost, "the e-mail is damaged (%v); save it again as .eml", err)
	}
	f.Mentions = mentionsIn(append([]string{subject}, texts...))
	if len(f.Mentions) == 0 {
		return File{}, refusef(ErrBadHost, "the e-mail names no host or URL; ask the sender for one, and give it to `tuneping optout add`")
	}
	return f, f.check()
}

func mailTexts(mail *message.Entity, depth int) (texts []string, err error) {
	err = mail.Walk(func(_ []int, part *message.Entity, err error) error {
		if err != nil && !message.IsUnknownCharset(err) {
			return err
		}
		kind, _, _ := part.Header.ContentType()
		kind, _, _ = strings.Cut(strings.ToLower(kind), ";")
		if kind != "text/plain" && kind != "text/csv" && kind != "text/html" && kind != "message/rfc822" {
			return nil
		}
		body, err := io.ReadAll(part.Body)
		switch {
		case err != nil:
			return err
		case kind == "text/html":
			texts = append(texts, htmlText(body))
		case kind != "message/rfc822":
			texts = append(texts, string(body))
		case depth < maxNesting:
			if inner := asMail(body); inner != nil {
				more, err := mailTexts(inner, depth+1)
				texts = append(texts, more...)
				return err
			}
		}
		return nil
	})
	return texts, err
}

// htmlText is what a reader sees, with each link's destination after its text.
func htmlText(body []byte) string {
	var b strings.Builder
	var link string
	hidden := false
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken {
			if !hidden {
				b.WriteString(strings.ReplaceAll(token.Data, "\n", " "))
			}
			continue
		}
		switch token.Data {
		case "style", "script":
			hidden = token.Type == html.StartTagToken
		case "a":
			b.WriteString(link)
			link = ""
			for _, attr := range token.Attr {
				if attr.Key == "href" {
					link = " " + attr.Val + " "
				}
			}
		case "span", "b", "i", "u", "em", "strong", "font", "wbr", "code":
		default:
			b.WriteByte('\n')
		}
	}
	return b.String() + link
}
