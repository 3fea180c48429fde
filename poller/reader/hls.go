package reader

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/poller/reader/playlist"
)

var (
	// A value ends at the quote before the next attribute, since inner quotes are not always escaped.
	hlsAttribute = regexp.MustCompile(`(?:^|,)\s*(title|artist)="(.*?)"(?:,\s*\w+=|,?$)`)
	hlsAdvert    = regexp.MustCompile(`song_spot=\\?"T|adContext=`)
	// hlsFiller is what packagers write for want of a title.
	hlsFiller = regexp.MustCompile(`(?i)^(?:no desc|no description|live|[^\pL]*|\S+\.(?:ts|aac|mp3|m4s|mp4)|\w+=.*)$`)
)

// readHLS takes the newest title in the playlist, which spares fetching any audio.
func readHLS(text string) (Reading, error) {
	live, reading := playlist.ReadHLS(text), Reading{Method: methodHLS}
	if live.Variant != "" {
		reading.Next = []string{live.Variant}
		return reading, nil
	}
	for _, info := range slices.Backward(live.Infos) {
		if reading.Raw, reading.Ad = hlsTitle(info), hlsAdvert.MatchString(info); reading.Raw != "" || reading.Ad {
			return reading, nil
		}
	}
	switch {
	case len(live.Infos) == 0:
		return reading, errors.New("the HLS playlist has no segments")
	case live.Segment == "":
		return reading, fmt.Errorf("%w in its playlist, and its segments are encrypted or parts of one file", ErrNoMetadata)
	}
	reading.Next, reading.Segment = []string{live.Segment}, true
	return reading, nil
}

func hlsTitle(info string) string {
	values := map[string]string{}
	for rest := info; ; {
		at := hlsAttribute.FindStringSubmatchIndex(rest)
		if at == nil {
			break
		}
		values[rest[at[2]:at[3]]], rest = strings.ReplaceAll(rest[at[4]:at[5]], `\"`, `"`), rest[at[5]+1:]
	}
	if len(values) > 0 || hlsFiller.MatchString(info) {
		return strings.TrimSpace(joinTitle(values["artist"], values["title"]))
	}
	return info
}
