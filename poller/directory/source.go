package directory

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Default is the source whose mirrors are found through DNS.
const Default = "radio-browser.info"

// Source is where the directory comes from. The zero value is off.
type Source struct {
	text    string
	file    string
	mirrors []streamurl.URL
}

// ParseSource reads Default, "off", mirrors' URLs separated by commas, or the name of a file.
func ParseSource(text string) (Source, error) {
	s := Source{text: strings.TrimSpace(text)}
	switch {
	case s.text == "" || strings.EqualFold(s.text, "off"):
		return Source{}, nil
	case strings.EqualFold(s.text, Default):
		return Source{text: Default}, nil
	case !strings.Contains(s.text, "://"):
		if info, err := os.Stat(s.text); err != nil || info.IsDir() {
			return s, fmt.Errorf("there is no file %s; give a file, a mirror's URL with https://, or off", s.text)
		}
		s.file = s.text
		return s, nil
	}
	for item := range strings.SplitSeq(s.text, ",") {
		u, err := streamurl.Parse(item)
		if err != nil {
			return s, err
		}
		// Only the list of stations is ever asked of a mirror, whatever path was typed.
		base, _, isAPI := strings.Cut(u.Path()+"/", "/json/")
		if ext := path.Ext(u.Path()); isAPI || ext != ".json" && ext != ".gz" {
			u = u.At(strings.TrimRight(base, "/") + listPath)
		}
		s.mirrors = append(s.mirrors, u)
	}
	return s, nil
}

// Off reports whether there is no directory.
func (s Source) Off() bool { return s.text == "" }

// String is the source as the admin gave it.
func (s Source) String() string { return s.text }

func (s Source) readFile() (*File, error) {
	f, err := os.Open(s.file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close()
	return Read(f)
}
