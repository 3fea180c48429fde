package learn

import (
	"reflect"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

const (
	// sampleSize is how many of a station's newest plays are studied.
	sampleSize = 160
	// mostKept bounds each list of habits.
	mostKept = 16
)

// heard is one distinct title of a sample.
type heard struct {
	text    string      // without ids and known affixes
	title   store.Title // read artist first, without slogans
	places  []int       // in the sample
	lengths []time.Duration
}

// study updates what is learned of a station, and returns the size of its sample. It is called with r.working held.
//
// Evidence comes from the published text, so a replay cannot undo it. Nothing is unlearned for lack of evidence:
// older history still needs the slogans and affixes of its day.
func (r *Reader) study(st *store.Station) (plays int, err error) {
	page, err := r.store.StationPlays(st.Num, store.Window{Limit: sampleSize})
	if err != nil || len(page.Plays) == 0 {
		return 0, err
	}
	st = page.Plays[0].Station
	before := r.get(st.ID)
	after, known := before, before.Effective()
	learned := &after.Learned
	plain := withHabits(st, store.Habits{Prefixes: known.Prefixes, Suffixes: known.Suffixes})
	titles := distinct(page.Plays, plain)

	slogans := r.slogans(st, titles)
	learned.Slogans = extend(learned.Slogans, slogans...)
	slogans = append(slogans, known.Slogans...)
	titles = slices.DeleteFunc(titles, func(h *heard) bool { return h.title.Kind != store.KindSong || holds(slogans, h.text) })

	if suffix := r.affix(titles, plain, atEnd); suffix != "" {
		learned.Suffixes, plain = extend(learned.Suffixes, suffix), atEnd.added(plain, suffix)
		titles = reread(titles, plain)
	}
	if prefix := r.affix(titles, plain, atStart); prefix != "" {
		learned.Prefixes, plain = extend(learned.Prefixes, prefix), atStart.added(plain, prefix)
		titles = reread(titles, plain)
	}
	if counts(titles) {
		learned.Suffixes, plain = extend(learned.Suffixes, title.Counter), atEnd.added(plain, title.Counter)
		titles = reread(titles, plain)
	}
	switch e, found := r.album(titles, plain); {
	case found && e == atEnd:
		learned.Suffixes = extend(learned.Suffixes, title.Album)
	case found:
		learned.Prefixes = extend(learned.Prefixes, title.Album)
	}
	if order := r.order(st, titles, plain); order != unsure {
		learned.TitleFirst = order == titleFirst
	}
	after.Stale = before.Stale || !reflect.DeepEqual(known, after.Effective())
	r.put(st.ID, after)
	return len(page.Plays), nil
}

// distinct groups plays, which come newest first, by their text. It leaves out adverts and what is already a message.
func distinct(plays []store.Play, plain title.Station) []*heard {
	var titles []*heard
	byText := make(map[string]*heard, len(plays))
	for i, p := range plays {
		if p.Marked {
			continue
		}
		text := plain.Bare(p.Text)
		h := byText[text]
		if h == nil {
			h = &heard{text: text, title: title.Parse(p.Raw, false, plain)}
			byText[text] = h
			if text != "" && (h.title.Kind == store.KindSong || h.title.Kind == store.KindUnknown) {
				titles = append(titles, h)
			}
		}
		if h.places = append(h.places, i); i > 0 {
			h.lengths = append(h.lengths, plays[i-1].First.Sub(p.First))
		}
	}
	return titles
}

// reread keeps the titles that are still songs.
func reread(titles []*heard, st title.Station) []*heard {
	return slices.DeleteFunc(titles, func(h *heard) bool {
		h.title = title.Parse(h.title.Raw, false, st)
		h.text = st.Bare(h.title.Text)
		return h.title.Kind != store.KindSong
	})
}

func holds(list []string, text string) bool {
	return slices.ContainsFunc(list, func(entry string) bool { return fold.Key(entry) == fold.Key(text) })
}

// extend leaves list as it is, since Parse may be reading it.
func extend(list []string, more ...string) []string {
	for _, text := range more {
		if len(list) < mostKept && !holds(list, text) {
			list = append(slices.Clip(list), text)
		}
	}
	return list
}

// playedElsewhere counts the other stations among a song's latest plays.
func (r *Reader) playedElsewhere(st *store.Station, t store.Title) int {
	const latest = 24
	num, _ := r.store.SongTrack(t.ArtistKey, t.NameKey)
	page, _ := r.store.TrackPlays(num, store.Window{Limit: latest}) // what cannot be read is no evidence
	others := map[store.StationNum]bool{}
	for _, p := range page.Plays {
		others[p.Station.Num] = true
	}
	delete(others, st.Num)
	return len(others)
}
