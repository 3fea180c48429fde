package reader

import (
	"bytes"
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"

	"github.com/tuneping/tuneping/store/streamurl"
)

// sevenFields are listeners, status, peak, limit, unique listeners, bitrate and the title, which may hold commas.
var sevenFields = regexp.MustCompile(`(?is)(?:^|<body>)\s*\d+,(\d+),\d+,\d+,\d+,\d*,(.*?)(?:</body>.*)?$`)

// sevenHTML reads /7.html, the one page of SHOUTcast 1.
func sevenHTML(body []byte) ([]Mount, error) {
	switch fields := sevenFields.FindSubmatch(body); {
	case fields == nil:
		return nil, ErrNotStatus
	case string(fields[1]) == "0":
		return nil, nil // off air, and the title is an old one
	default:
		return []Mount{{Path: "/", Raw: shoutcastTitle(string(fields[2])), Sole: true}}, nil
	}
}

// shoutcastStream has the same fields in JSON and in XML.
type shoutcastStream struct {
	ID     text  `json:"id" xml:"id,attr"`
	Path   text  `json:"streampath" xml:"STREAMPATH"`
	Name   text  `json:"servertitle" xml:"SERVERTITLE"`
	Title  text  `json:"songtitle" xml:"SONGTITLE"`
	Status *text `json:"streamstatus" xml:"STREAMSTATUS"`
}

type shoutcastPage struct {
	XMLName xml.Name `json:"-" xml:"SHOUTCASTSERVER"`
	shoutcastStream
	Streams []shoutcastStream `json:"streams" xml:"STREAMSTATS>STREAM"`
	Total   *text             `json:"totalstreams" xml:"STREAMSTATS>TOTALSTREAMS"`
}

// shoutcastStats reads /statistics or /stats of SHOUTcast 2. Versions before 2.2 answer in XML whatever is asked.
func shoutcastStats(body []byte) ([]Mount, error) {
	decode := decodeJSON[shoutcastPage]
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) {
		if len(body) > maxXMLBytes {
			return nil, ErrTooLarge
		}
		decode = decodeXML[shoutcastPage]
	}
	page, err := decode(body)
	sole := page.Total == nil && page.Streams == nil
	if err != nil || sole && page.Status == nil {
		return nil, ErrNotStatus
	}
	if sole {
		page.Streams = []shoutcastStream{page.shoutcastStream}
	}
	var mounts []Mount
	for _, s := range page.Streams {
		if id, _ := strconv.Atoi(string(s.ID)); s.Status == nil || *s.Status != "0" {
			mounts = append(mounts, Mount{Path: string(s.Path), ID: id, Name: string(s.Name), Raw: shoutcastTitle(string(s.Title)), Sole: sole})
		}
	}
	return mounts, nil
}

func currentSong(page streamurl.URL, m Mount) streamurl.URL {
	if m.ID == 0 {
		return streamurl.URL{}
	}
	return beside(page, "currentsong?sid="+strconv.Itoa(m.ID))
}

func shoutcastText(body []byte) ([]Mount, error) {
	mounts, err := plainText(body)
	if err == nil {
		mounts[0].Raw = shoutcastTitle(mounts[0].Raw)
	}
	return mounts, err
}

// shoutcastTitle mends the builds that put three spaces where the dash belongs.
func shoutcastTitle(raw string) string {
	if raw = strings.TrimSpace(raw); strings.Contains(raw, " - ") {
		return raw
	}
	return strings.Replace(raw, "   ", " - ", 1)
}

// StreamID is the SHOUTcast stream that a mount's path stands for, or 0 where only the server can tell.
func StreamID(mount string) int {
	if mount == "/" {
		return 1
	}
	number, numbered := strings.CutPrefix(strings.TrimSuffix(mount, "/"), "/stream/")
	if id, err := strconv.Atoi(number); numbered && err == nil {
		return max(id, 0)
	}
	return 0
}
