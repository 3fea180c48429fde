package musicbrainz

import (
	"cmp"
	"slices"
	"strings"
	"uuid"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// recording is a hit of a search. Its score is not read: the top hit's is 100 however wrong it is.
type recording struct {
	ID, Title, Disambiguation string
	Video                     bool
	Credit                    []struct {
		Name, JoinPhrase string
		Artist           struct{ ID, Name string }
	} `json:"artist-credit"`
	Releases []release
}

type release struct {
	Status string
	Group  struct {
		Types []string `json:"secondary-types"`
	} `json:"release-group"`
}

func (r *recording) named() named {
	var credit strings.Builder
	for i, c := range r.Credit {
		if i < len(r.Credit)-1 {
			c.JoinPhrase = cmp.Or(c.JoinPhrase, ", ")
		}
		credit.WriteString(cmp.Or(c.Name, c.Artist.Name) + c.JoinPhrase)
	}
	return newNamed(r.ID, credit.String(), r.Title)
}

// isOtherVersion spots what only the comment or the releases tell: a concert, a demo, a remix, a video.
func (r *recording) isOtherVersion() bool {
	title := strings.Fields(fold.Key(r.Title))
	comment := slices.DeleteFunc(strings.Fields(fold.Key(r.Disambiguation)), func(word string) bool {
		return word == "studio" || slices.Contains(title, word)
	})
	if len(comment) > 0 && fold.Identify("a", "b ("+strings.Join(comment, " ")+")").NameKey != "b" {
		return true
	}
	ordinary := func(rel release) bool {
		return rel.Status != "Bootleg" && !slices.ContainsFunc(rel.Group.Types, func(kind string) bool {
			return (kind == "Live" || kind == "Demo" || kind == "Remix") && !slices.Contains(title, strings.ToLower(kind))
		})
	}
	return r.Video || len(r.Releases) > 0 && !slices.ContainsFunc(r.Releases, ordinary)
}

// choose picks the hit that is most surely the track, and of those the one on most releases.
func choose(t *store.Track, hits []recording) store.Match {
	miss := store.Match{Track: t.Num}
	best, least, releases, artist := miss, flaws(0), 0, ""
	for _, r := range hits {
		m, f, same := compare(t, r.named())
		if !same || !isUUID(r.ID) || r.isOtherVersion() {
			continue
		}
		if id := r.Credit[0].Artist.ID; artist != "" && id != artist {
			return miss // two artists of one name
		}
		artist = r.Credit[0].Artist.ID
		if best.MBID == "" || f < least || f == least && len(r.Releases) > releases {
			best, least, releases = m, f, len(r.Releases)
		}
	}
	return best
}

func isUUID(text string) bool {
	_, err := uuid.Parse(text)
	return err == nil
}
