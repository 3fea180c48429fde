package poller

import (
	"strings"

	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store/streamurl"
)

// listing is a status page's mounts, ready to be looked up.
type listing struct {
	*pageRead
	byPath map[string]int
	byID   map[int]int
}

func newListing(read *pageRead) listing {
	l := listing{read, make(map[string]int, len(read.mounts)), map[int]int{}}
	for i, m := range read.mounts {
		if l.byPath[m.Path] = i; m.ID > 0 {
			l.byID[m.ID] = i
		}
	}
	return l
}

// find returns a copy of the entry for a stream with that mount and name, or nil. An only entry under another
// path will do if renamed says that it is the stream.
func (l listing) find(mount, name string, renamed func(*reader.Mount) bool) *reader.Mount {
	i, found := l.byPath[mount]
	if !found {
		i, found = l.byID[reader.StreamID(mount)]
	}
	if !found && (len(l.mounts) != 1 || !l.mounts[0].Sole && !renamed(&l.mounts[0])) {
		return nil
	}
	entry := l.mounts[i]
	if l.endpoint.NameForBlank && title.Same(entry.Raw, name) {
		entry.Raw = ""
	}
	return &entry
}

// verdict is whether a page's entry is about the stream that we heard.
type verdict int

const (
	differs verdict = iota
	unproven
	agrees
)

func compare(heard *hearing, listed *reader.Mount, endpoint *reader.Endpoint, mount string) verdict {
	var same bool
	switch {
	case !heard.Ad && strings.TrimSpace(heard.Raw) != "":
		same = title.Alike(heard.Raw, listed.Raw)
	// An intro or an advert hides the stream's title. A server's own page may then go by name or by path.
	case endpoint.Platform:
		return unproven
	case heard.name != "" && listed.Name != "":
		same = title.Same(heard.name, listed.Name)
	case listed.Sole && endpoint.Method == "shoutcast" && reader.StreamID(mount) == 0:
		return unproven
	default:
		same = true
	}
	if same {
		return agrees
	}
	return differs
}

// renamed recognises a stream on the page that its operator chose, where a proxy may have changed its path.
// The stream must be on air, or a neighbour would stand in for it. On its own server, the titles must agree too.
func renamed(page, preferred streamurl.URL, heard *hearing, only *reader.Mount) bool {
	return page == preferred && (page.Target != page.Path() || heard.way != nil &&
		(heard.way[len(heard.way)-1].Origin() != page.Origin() || only.Raw != "" && title.Alike(only.Raw, heard.Raw)))
}
