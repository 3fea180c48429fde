package reader

import (
	"encoding/xml"
	"strings"
)

// mountXSPF reads Icecast's /<mount>.xspf, which KH has although it ships no status-json.xsl.
func mountXSPF(body []byte) ([]Mount, error) {
	list, err := decodeXML[struct {
		XMLName xml.Name `xml:"playlist"`
		Tracks  []struct {
			Location   string `xml:"location"`
			Creator    string `xml:"creator"`
			Title      string `xml:"title"`
			Annotation string `xml:"annotation"`
		} `xml:"trackList>track"`
	}](body)
	var mounts []Mount
	for _, t := range list.Tracks {
		// Without this line it is an ordinary playlist, whose titles name stations.
		if _, rest, ok := strings.Cut(t.Annotation, "Stream Title: "); ok || strings.Contains(t.Annotation, "Current Listeners:") {
			name, _, _ := strings.Cut(rest, "\n")
			mounts = append(mounts, Mount{Path: mountPath(t.Location), Name: name, Raw: joinTitle(t.Creator, t.Title), Sole: len(list.Tracks) == 1})
		}
	}
	return mounts, err
}
