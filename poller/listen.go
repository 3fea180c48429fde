package poller

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/gate"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// shortcutLife is how long a playlist is trusted to name the same stream.
const shortcutLife = time.Hour

// hearing is what one in-stream read told.
type hearing struct {
	reader.Reading
	name     string // icy-name
	software reader.Software
	way      []streamurl.URL // from the listed URL to the stream; nil where that was not reached
}

// shortcut spares the playlists before a stream. It is never stored, as it may hold a token.
type shortcut struct {
	url   streamurl.URL
	lead  []store.Hop // nil where the playlist's entries are too short-lived to keep
	used  bool
	until time.Time
}

// listen reads the stream at v.URL, by the shortcut while that holds, and renews the shortcut.
// mirror picks among a playlist's entries.
func listen(ctx context.Context, g *gate.Gate, v gate.Visit, cut *shortcut, mirror int) (heard hearing, out gate.Outcome) {
	v.Read = func(resp *wire.Response) (next gate.Next, err error) {
		heard.name, heard.software = resp.Header.Get("Icy-Name"), reader.Identify(resp.Proto, resp.Header)
		if heard.Segment {
			heard.Reading, err = reader.ReadSegment(resp.Body)
		} else if heard.Reading, err = reader.Stream(resp.Header, resp.Body); len(heard.Next) > 0 {
			next = gate.Next{URL: heard.Next[mirror%len(heard.Next)], Segment: heard.Segment}
		}
		return next, err
	}
	valid := time.Now().Before(cut.until)
	direct := valid && cut.lead != nil
	if direct {
		short := v
		short.URL, short.Lead = cut.url, cut.lead
		out = g.Visit(ctx, short)
		status, refused := errors.AsType[*gate.StatusError](out.Err)
		direct = (!refused || status.Passing()) && !errors.Is(out.Err, gate.ErrExcluded)
		cut.used = cut.used || direct
	}
	if !direct {
		spent := out.Traffic
		heard = hearing{}
		out = g.Visit(ctx, v)
		out.Traffic += spent
		if valid && !cut.used {
			cut.lead = nil
		} else {
			*cut = shortcut{url: out.Entry, lead: out.Lead, until: time.Now().Add(shortcutLife)}
		}
	}
	switch {
	case answered(&out):
		heard.way = []streamurl.URL{v.URL}
		for _, hop := range out.Hops {
			heard.way = append(heard.way, hop.URL)
		}
		heard.way = slices.Clone(slices.Compact(append(heard.way, out.Stream)))
	case !crowdedOut(&out):
		*cut = shortcut{}
	}
	return heard, out
}

func answered(out *gate.Outcome) bool {
	return out.Err == nil || errors.Is(out.Err, reader.ErrNoMetadata)
}
