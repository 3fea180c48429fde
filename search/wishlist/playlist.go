package wishlist

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store/sheet"
)

var (
	// fileNumber is the track number in a file's name, which may have the disc's before it.
	fileNumber = regexp.MustCompile(`^\d-\d\d(?:\s*[-._]\s*|\s+)|^\d{1,3}\s*[-._]\s*|^0\d\s+`)
	// bareNumber is a track number only among files that are numbered, or else it begins a title.
	bareNumber = regexp.MustCompile(`^\d\d\s+`)
	audioFile  = regexp.MustCompile(`(?i)\.(?:mp3|m4a|aac|ogg|opus|flac|wav|wma|aiff?)$`)
	// entryStart is the length and the attributes, whose values may hold commas.
	entryStart = regexp.MustCompile(`^(?:="[^"]*"|[^,])*,?`)
)

func isPlaylist(lines []string) bool {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			return strings.HasPrefix(strings.ToUpper(line), "#EXT") || audioFile.MatchString(line)
		}
	}
	return false
}

func readPlaylist(lines []string, add func(NewWish) error) error {
	amongNumbered := slices.ContainsFunc(lines, func(line string) bool {
		_, file := splitLocation(line)
		return fileNumber.MatchString(file)
	})
	var named string
	for i, line := range lines {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(strings.ToUpper(line), "#EXTINF"):
			named = line[len(entryStart.FindString(line)):]
		case line != "" && line[0] != '#':
			if err := add(NewWish{Text: cmp.Or(strings.TrimSpace(named), songOfPath(line, amongNumbered))}); err != nil {
				return atLine(i+1, err)
			}
			named = ""
		}
	}
	if named != "" {
		return atLine(len(lines), add(NewWish{Text: named}))
	}
	return nil
}

// splitLocation gives a file without its extension, or nothing where it is not audio.
func splitLocation(location string) (folder, file string) {
	if location = strings.TrimSpace(location); !audioFile.MatchString(location) {
		return "", ""
	}
	if plain, err := url.PathUnescape(location); err == nil && strings.Contains(location, "://") {
		location = plain
	}
	return path.Split(strings.ReplaceAll(audioFile.ReplaceAllString(location, ""), `\`, "/"))
}

// songOfPath reads "Artist - Title.mp3", or "Artist/Album/01 Title.mp3".
func songOfPath(location string, amongNumbered bool) string {
	folder, file := splitLocation(location)
	if file == "" {
		return location
	}
	song := fileNumber.ReplaceAllString(file, "")
	if song == file && amongNumbered && !dash.MatchString(file) {
		song = bareNumber.ReplaceAllString(file, "")
	}
	numbered := song != file
	song = strings.ReplaceAll(song, "_", " ")
	if artist := path.Base(path.Dir(path.Clean(folder))); numbered && !dash.MatchString(song) && strings.ContainsFunc(artist, sheet.IsWordy) {
		return artist + " - " + song
	}
	return song
}
